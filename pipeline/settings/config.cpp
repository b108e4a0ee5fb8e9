#include "settings/config.hpp"

namespace kiln::pipeline {

Settings Config::settings_for(std::string_view path) const {
    Settings settings;
    const auto apply = [&settings](const std::vector<Change>& changes) {
        for (const Change& change : changes) {
            change(settings);
        }
    };
    apply(general);
    for (const Rule& rule : rules) {
        if (any_matches(rule.match, path)) {
            apply(rule.changes);
        }
    }
    apply(flags);
    return settings;
}

bool Config::excludes(std::string_view path) const {
    for (std::size_t end = path.size(); end != std::string_view::npos && end > 0; end = path.rfind('/', end - 1)) {
        if (any_matches(exclude, path.substr(0, end))) {
            return true;
        }
    }
    return false;
}

} // namespace kiln::pipeline
