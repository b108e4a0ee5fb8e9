#include "build/unused_patterns.hpp"

#include <algorithm>

namespace kiln::pipeline {
namespace {

/// Calls `visit` with the key of each setting that has patterns, what those match, and each pattern.
template <class Visit>
void each_pattern(const Settings& settings, const Visit& visit) {
    const auto each = [&visit](std::string_view key, std::string_view noun, std::span<const Glob> globs) {
        std::for_each(globs.begin(), globs.end(), [&](const Glob& glob) { visit(key, noun, glob); });
    };
    each("drop_nodes", "node", settings.scene.drop_nodes);
    for (const MaterialRule& rule : settings.scene.materials) {
        each("materials", "material", rule.match);
    }
    for (const ClipEdit& edit : settings.animation.edits) {
        // An entry for one file is reported by that file, with the names of its clips.
        if (!edit.must_match || edit.match.size() > 1) {
            each("clips", "clip", edit.match);
        }
    }
}

} // namespace

void UnusedPatterns::add(const Settings& settings, std::span<const std::string> matched) {
    uses_[&settings].matched.insert(matched.begin(), matched.end());
}

std::vector<Diagnostic> UnusedPatterns::diagnostics(const std::string& file) const {
    struct Finding {
        bool is_used = false;
        Severity severity = Severity::Off;
        std::string message;
    };
    std::map<std::pair<std::size_t, std::string>, Finding> findings;
    for (const auto& entry : uses_) {
        const Settings& settings = *entry.first;
        const Use& use = entry.second;
        const auto set = settings.severities.find(Code::RuleUnused);
        const Severity severity = set == settings.severities.end() ? Severity::Warning : set->second;
        each_pattern(settings, [&](std::string_view key, std::string_view noun, const Glob& glob) {
            const std::string name = pattern_key(key, glob);
            Finding& finding = findings[{glob.line, name}];
            finding.is_used = finding.is_used || use.is_unknown || use.matched.contains(name);
            finding.severity = std::max(finding.severity, severity);
            if (!finding.is_used && finding.message.empty()) {
                finding.message = fmt::format(
                    "the pattern '{}' of '{}' matches no {} in the files that it applies to; 'kiln inspect' lists the "
                    "names",
                    glob.pattern(), key, noun);
            }
        });
    }
    std::vector<Diagnostic> diagnostics;
    for (const auto& [where, finding] : findings) {
        if (!finding.is_used && finding.severity != Severity::Off) {
            diagnostics.push_back(
                {finding.severity, Code::RuleUnused, {where.first == 0 ? "kiln" : file, where.first}, finding.message});
        }
    }
    return diagnostics;
}

} // namespace kiln::pipeline
