#include "settings/config.hpp"

#include "base/text.hpp"

namespace kiln::pipeline {

std::vector<std::size_t> Config::rules_for(std::string_view path) const {
    std::vector<std::size_t> numbers;
    const std::string folded = rules.empty() ? "" : fold(trim(path));
    for (std::size_t number = 0; number < rules.size(); ++number) {
        if (any_matches_folded(rules[number].match, folded)) {
            numbers.push_back(number);
        }
    }
    return numbers;
}

Settings Config::settings_by(std::span<const std::size_t> rule_numbers) const {
    Settings settings;
    const auto apply = [&settings](const std::vector<Change>& changes) {
        for (const Change& change : changes) {
            change(settings);
        }
    };
    apply(general);
    for (const std::size_t number : rule_numbers) {
        apply(rules[number].changes);
    }
    apply(flags);
    return settings;
}

bool Config::excludes(std::string_view path) const {
    const std::string folded = exclude.empty() ? "" : fold(path);
    path = folded;
    for (std::size_t end = path.size(); end != std::string_view::npos && end > 0; end = path.rfind('/', end - 1)) {
        if (any_matches_folded(exclude, trim(path.substr(0, end)))) {
            return true;
        }
    }
    return false;
}

} // namespace kiln::pipeline
