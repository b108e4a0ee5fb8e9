#include "settings/config.hpp"

#include "base/text.hpp"
#include "settings/built_in_profiles.hpp"

namespace kiln::pipeline {

void Config::choose_profile(const std::string& name) {
    std::vector<std::string_view> names;
    for (const auto& [known, change] : built_in_profiles) {
        names.push_back(known);
        if (known == name) {
            profile_general.emplace_back(change);
        }
    }
    first_profile_rule = rules.size();
    if (const auto own = profiles.find(name); own != profiles.end()) {
        profile_general.insert(profile_general.end(), own->second.general.begin(), own->second.general.end());
        rules.insert(rules.end(), own->second.rules.begin(), own->second.rules.end());
        rule_patterns = GlobIndex(rules, &Rule::match);
    } else if (profile_general.empty()) {
        std::ranges::for_each(profiles, [&names](const auto& profile) { names.push_back(profile.first); });
        fail(Code::Config, "there is no profile '{}'; did you mean '{}'?{}", name, nearest(name, names),
             file.empty() ? " Only 'kiln build' reads the profiles of a kiln.toml" : "");
    }
}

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
    const std::uint32_t general_size = settings.texture.max_size;
    const auto of_profile = std::ranges::lower_bound(rule_numbers, first_profile_rule);
    std::for_each(rule_numbers.begin(), of_profile, [&](std::size_t number) { apply(rules[number].changes); });
    const std::uint32_t rule_size = settings.texture.max_size;
    apply(profile_general);
    // A bound for a whole profile never enlarges what a rule has made smaller.
    if (std::uint32_t& size = settings.texture.max_size; rule_size != general_size && rule_size != 0) {
        size = size == 0 ? rule_size : std::min(size, rule_size);
    }
    std::for_each(of_profile, rule_numbers.end(), [&](std::size_t number) { apply(rules[number].changes); });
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
