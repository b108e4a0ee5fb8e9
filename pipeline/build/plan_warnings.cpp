#include "build/plan_warnings.hpp"

#include <algorithm>
#include <set>

#include "base/cooked_names.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "build/output_folder.hpp"
#include "files/source_kinds.hpp"
#include "image/image.hpp"
#include "import/import.hpp"
#include "os/filesystem.hpp"

namespace kiln::pipeline {
namespace {

constexpr std::string_view pattern_advice = "a pattern starts at the source folder, and '**/' reaches into any folder";

void warn_of_unused_matches(const Config& config, const SourceTree::Listing& listing, Diagnostics& diagnostics) {
    const std::vector<GlobIndex::Match>& patterns = config.rule_patterns.entries();
    std::vector<bool> pattern_used(patterns.size());
    std::vector<bool> rule_used(config.rules.size());
    std::vector<bool> matches_image(config.rules.size());
    bool has_images = false;
    for (const SourceFile& file : patterns.empty() ? std::span<const SourceFile>() : listing.files) {
        const bool is_image = is_image_name(file.name) || is_unread_image_name(file.name);
        has_images = has_images || is_image;
        for (const std::size_t pattern : config.rule_patterns.matching_entries(file.name)) {
            const std::size_t rule = patterns[pattern].item;
            pattern_used[pattern] = rule_used[rule] = true;
            matches_image[rule] = matches_image[rule] || is_image;
        }
    }
    std::size_t pattern = 0;
    for (std::size_t number = 0; number < config.rules.size(); ++number) {
        const Rule& rule = config.rules[number];
        const auto warn = [&](const std::string& why) {
            diagnostics.warn(Code::RuleUnused, fmt::format("the rule at line {} {}", rule.line, why),
                             {config.file, rule.line});
        };
        if (!rule.by_name && !rule_used[number]) {
            warn(fmt::format("matches no file; {}", pattern_advice));
        } else if (rule.has_image_settings && has_images && !matches_image[number]) {
            warn(
                "has settings for images and matches none, so only embedded ones follow it; match the image's own "
                "path");
        }
        for (const Glob& glob : rule.match) {
            if (!pattern_used[pattern++] && rule_used[number]) {
                warn(fmt::format("has the pattern '{}', which matches no file; {}", glob.pattern(), pattern_advice));
            }
        }
    }
}

void warn_of_unused_excludes(const Plan& plan, std::span<const std::string> written, Diagnostics& diagnostics) {
    const Config& config = *plan.config;
    std::map<std::size_t, const Glob*> unused;
    for (const GlobIndex::Match& pattern : config.exclude.entries()) {
        // What is hidden is never listed, so a pattern for it cannot be judged.
        if (const std::string& text = pattern.glob.pattern();
            !text.starts_with('.') && text.find("/.") == std::string::npos) {
            unused.emplace(pattern.item, &pattern.glob);
        }
    }
    const auto note = [&](std::string_view name) {
        for (const std::size_t pattern : config.exclude.matching_items(name)) {
            unused.erase(pattern);
        }
    };
    for (const std::string& name : written) {
        note(name);
        note(name + "/");
    }
    // This listing has what the other leaves out, and stops as soon as every pattern has matched.
    const SourceTree whole({.root = plan.root, .excludes = [&](std::string_view name) {
                                note(name);
                                note(std::string(name) + "/");
                                return unused.empty();
                            }});
    if (!unused.empty()) {
        std::ignore = whole.listing();
    }
    for (const auto& [number, glob] : unused) {
        diagnostics.warn(
            Code::RuleUnused,
            fmt::format("the pattern '{}' of 'exclude' matches nothing; {}", glob->pattern(), pattern_advice),
            {config.file, glob->line});
    }
}

bool could_be_source(const SourceFile& file, const Config& config) {
    return is_model_name(file.name) || is_level_name(file.name) || is_image_name(file.name) ||
           extension_of(file.name) == "mtl" || config.settings_for(file.name).copy;
}

void report_skipped_entry(const SourceFile& entry, const Plan& plan, Diagnostics& diagnostics) {
    std::error_code error;
    const Path target = os::real_path(entry.path, error);
    const bool is_folder = !error && os::is_folder(target);
    const std::optional<Path> inside = path_under(os::resolved_path(normal_path(plan.root)), target);
    const auto warn = [&](Code code, std::string_view why) {
        diagnostics.warn(code, fmt::format("'{}' is skipped, as it is {}", entry.name, why), {entry.path});
    };
    if (error) {
        warn(Code::OutsideRoot, "a link that leads nowhere; mend or remove it");
    } else if (!inside && (is_folder || could_be_source(entry, *plan.config))) {
        warn(Code::OutsideRoot, "a link that leads out of the source folder; copy the files in");
    } else if (is_folder && *inside != ".") {
        // The files of any other folder are built under that folder's own name.
        const std::string name = to_utf8(inside->string());
        if (name.starts_with('.') || name.find("/.") != std::string::npos || plan.config->excludes(name + "/")) {
            warn(Code::SourceSkipped, "a link to a folder that is hidden or excluded; move the files here");
        }
    } else if (!is_folder && could_be_source(entry, *plan.config)) {
        warn(Code::SourceSkipped, "a pipe or a device; make it a plain file");
    }
}

void report_sources_in(const std::string& name, const Plan& plan, Diagnostics& diagnostics) {
    const Path folder = plan.root / name;
    if (name == "." || !os::is_folder(folder)) {
        return;
    }
    const SourceTree tree(
        {.root = folder, .excludes = [](std::string_view file) { return kind_by_name(file).has_value(); }});
    std::optional<std::set<std::string>> copies;
    for (const SourceFile& file : tree.listing().files) {
        if ((!is_model_name(file.name) && !is_level_name(file.name)) || plan.config->excludes(name + "/" + file.name)) {
            continue;
        }
        if (!copies) {
            const std::vector<std::string> outputs = recorded_outputs(folder);
            copies.emplace(outputs.begin(), outputs.end());
        }
        if (!copies->contains(file.name)) {
            diagnostics.warn(Code::SourceSkipped,
                             fmt::format("'{}' is not built, as this build writes into '{}'; write into a folder that "
                                         "holds no sources, or exclude the file",
                                         file.name, name),
                             {file.path});
        }
    }
}

} // namespace

void warn_of_unused_rules(const Plan& plan, std::span<const std::string> written, Diagnostics& diagnostics) {
    const SourceTree::Listing& listing = plan.search->tree().listing();
    warn_of_unused_matches(*plan.config, listing, diagnostics);
    warn_of_unused_excludes(plan, written, diagnostics);
    for (const SourceFile& file : listing.files) {
        if (equal_ignoring_ascii_case(file_name_of(file.name), "kiln.toml") && !folder_of(file.name).empty()) {
            diagnostics.warn(Code::RuleUnused,
                             fmt::format("'{}' is ignored; move its rules into the kiln.toml at the top", file.name),
                             {file.path});
        }
    }
}

std::vector<Diagnostic> rules_for_uncooked_images(const Plan& plan, const std::set<std::string_view>& cooked) {
    const Config& config = *plan.config;
    Diagnostics diagnostics(config.file, config.settings_by({}).severities);
    if (!plan.search || std::ranges::none_of(config.rules, &Rule::has_image_settings)) {
        return {};
    }
    const std::vector<GlobIndex::Match>& patterns = config.rule_patterns.entries();
    std::vector<const SourceFile*> examples(patterns.size());
    std::vector<bool> has_effect(patterns.size());
    for (const SourceFile& file : plan.search->tree().listing().files) {
        const bool is_image = is_image_name(file.name) || is_unread_image_name(file.name);
        for (const std::size_t pattern : config.rule_patterns.matching_entries(file.name)) {
            // A model may have images embedded.
            has_effect[pattern] = has_effect[pattern] || cooked.contains(file.name) || is_model_name(file.name);
            examples[pattern] = examples[pattern] == nullptr && is_image ? &file : examples[pattern];
        }
    }
    for (std::size_t pattern = 0; pattern < patterns.size(); ++pattern) {
        const Rule& rule = config.rules[patterns[pattern].item];
        // An image that has a use and is not cooked has a message of its own.
        if (const SourceFile* image = examples[pattern]; rule.has_image_settings && image != nullptr &&
                                                         !has_effect[pattern] &&
                                                         !config.settings_for(image->name).texture.use) {
            diagnostics.warn(
                Code::RuleUnused,
                fmt::format("the pattern '{}' matches only images that are not cooked, such as '{}'; no "
                            "model uses them, so give the rule a 'use', or set a cube's format in its [[cube]]",
                            patterns[pattern].glob.pattern(), image->name),
                {config.file, rule.line});
        }
    }
    return diagnostics.all();
}

void report_skipped_sources(const Plan& plan, std::span<const std::string> written, Diagnostics& diagnostics) {
    const SourceTree::Listing& listing = plan.search->tree().listing();
    for (const SourceFile& entry : listing.skipped) {
        report_skipped_entry(entry, plan, diagnostics);
    }
    for (const std::string& name : written) {
        report_sources_in(name, plan, diagnostics);
    }
    for (const auto& [folder, error] : listing.unreadable_folders) {
        diagnostics.error(Code::FileUnreadable, "cannot read the folder: " + error.message(), {folder.string()});
    }
}

} // namespace kiln::pipeline
