#include "settings/config.hpp"

namespace kiln::pipeline {

std::vector<std::size_t> Config::rules_for(std::string_view path) const {
    return rule_patterns.matching_items(path);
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

std::vector<std::size_t> Config::excludes_for(std::string_view path) const {
    std::vector<std::size_t> numbers;
    for (std::size_t end = path.size(); end != std::string_view::npos && end > 0; end = path.rfind('/', end - 1)) {
        const std::vector<std::size_t> matches = exclude.matching_items(path.substr(0, end));
        numbers.insert(numbers.end(), matches.begin(), matches.end());
    }
    return numbers;
}

bool Config::excludes(std::string_view path) const {
    return !excludes_for(path).empty();
}

} // namespace kiln::pipeline
