#include "build/plan.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "import/import.hpp"

namespace kiln::pipeline {

namespace fs = std::filesystem;

namespace {

Config read_config(const fs::path& root, std::vector<Diagnostic>& errors) {
    const std::vector<SourceFile> found = SourceTree({.root = root}).files_like(root, "kiln.toml");
    std::error_code ignored;
    if (found.empty()) {
        if (fs::exists(fs::symlink_status(root / "kiln.toml", ignored))) {
            errors.push_back({Severity::Error,
                              Code::Config,
                              {(root / "kiln.toml").string()},
                              "it is not a plain file inside the source folder; make it one"});
        }
        return {};
    }
    // In byte order, lower case comes last.
    Diagnostics diagnostics(found.back().path.string());
    Config config;
    diagnostics.guard([&] { config = parse_config(as_text(read_source(found.back().path, {}).bytes()), diagnostics); });
    errors = diagnostics.all();
    return config;
}

void warn_of_unused_rules(const Config& config, const SourceTree::Listing& listing, Diagnostics& diagnostics) {
    const auto any_file = [&listing](const auto& fits) {
        return std::any_of(listing.files.begin(), listing.files.end(), fits);
    };
    const bool has_images = any_file([](const SourceFile& file) { return is_image_name(file.name); });
    for (const Rule& rule : config.rules) {
        const auto matches = [&rule](const SourceFile& file) { return any_matches(rule.match, file.name); };
        const auto warn = [&](std::string_view why) {
            diagnostics.warn(Code::RuleUnused, fmt::format("the rule at line {} {}", rule.line, why),
                             {config.file, rule.line});
        };
        if (!any_file(matches)) {
            warn("matches no file; a pattern starts at the source folder, and '**/' reaches into any folder");
        } else if (rule.has_image_settings && has_images &&
                   !any_file([&](const SourceFile& file) { return is_image_name(file.name) && matches(file); })) {
            warn(
                "has settings for images and matches none, so only embedded ones follow it; match the image's own "
                "path");
        }
    }
    for (const SourceFile& file : listing.files) {
        if (fold(file.name).ends_with("/kiln.toml")) {
            diagnostics.warn(Code::RuleUnused,
                             fmt::format("'{}' is ignored; move its rules into the kiln.toml at the top", file.name),
                             {file.path.string()});
        }
    }
}

void report_what_was_skipped(const SourceTree::Listing& listing, Diagnostics& diagnostics) {
    for (const SourceFile& link : listing.stray_links) {
        std::error_code ignored;
        if (is_model_name(link.name) || is_image_name(link.name) || fs::is_directory(link.path, ignored)) {
            diagnostics.warn(Code::OutsideRoot,
                             fmt::format("the link '{}' leads out of the source folder or nowhere, and is skipped; "
                                         "copy the files in",
                                         link.name),
                             {link.path.string()});
        }
    }
    for (const auto& [folder, error] : listing.unreadable_folders) {
        diagnostics.error(Code::FileUnreadable, "cannot read the folder: " + error.message(), {folder.string()});
    }
}

bool is_named_like_textures(const fs::path& folder) {
    const std::string name = fold(folder.filename().string());
    const std::set<std::string_view> names = {"tex",    "map",          "maps",     "image",
                                              "images", "sourceimages", "material", "materials"};
    return names.contains(name) || name.find("textur") != std::string::npos;
}

std::shared_ptr<const FileSearch> search_around(const fs::path& folder, const PlanOptions& options) {
    const fs::path own = normal_path(folder);
    TreeSettings tree{.root = (folder / "..").lexically_normal(),
                      .searched = {own.filename()},
                      .texture_paths = options.texture_paths};
    std::error_code error;
    for (fs::directory_iterator entry(own.parent_path(), error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        std::error_code ignored;
        if (entry->path() != own && is_named_like_textures(entry->path()) &&
            fs::is_directory(entry->symlink_status(ignored))) {
            tree.searched.push_back(entry->path().filename());
        }
    }
    return std::make_shared<const FileSearch>(std::move(tree));
}

} // namespace

Plan plan_tree(const fs::path& root, const fs::path& output, const PlanOptions& options) {
    Plan plan;
    const auto config = std::make_shared<Config>(read_config(root, plan.diagnostics));
    config->flags = options.flags;
    plan.config = config;
    if (!plan.diagnostics.empty()) {
        return plan;
    }
    const std::string own_output =
        to_utf8(path_under(normal_path(root), normal_path(output)).value_or("").generic_string());
    const auto search = std::make_shared<const FileSearch>(TreeSettings{
        .root = root, .texture_paths = options.texture_paths, .excludes = [config, own_output](std::string_view name) {
            return name == own_output || config->excludes(name);
        }});
    const SourceTree::Listing& listing = search->tree().listing();
    for (const SourceFile& file : listing.files) {
        if (search->tree().in_texture_path(file.name)) {
            continue;
        }
        if (is_model_name(file.name)) {
            plan.models.push_back({file, search});
        } else if (const auto use =
                       is_image_name(file.name) ? config->settings_for(file.name).texture.use : std::nullopt) {
            plan.images.push_back({file, *use});
        }
    }
    Diagnostics noticed(root.string(),
                        Config{.general = config->general, .flags = config->flags}.settings_for("").severities);
    warn_of_unused_rules(*config, listing, noticed);
    report_what_was_skipped(listing, noticed);
    plan.diagnostics = noticed.all();
    return plan;
}

Plan plan_files(const std::vector<fs::path>& files, const PlanOptions& options) {
    Plan plan{.placement = Placement::Flat, .config = std::make_shared<const Config>(Config{.flags = options.flags})};
    std::map<fs::path, std::shared_ptr<const FileSearch>> searches;
    std::set<fs::path> seen;
    for (const fs::path& path : files) {
        const fs::path normal = normal_path(path);
        if (!seen.insert(normal).second) {
            continue;
        }
        const SourceFile file{path, to_utf8((normal.parent_path().filename() / normal.filename()).generic_string())};
        if (is_image_name(file.name)) {
            plan.images.push_back({file, plan.config->settings_for(file.name).texture.use.value_or(TextureUse::Color)});
            continue;
        }
        std::shared_ptr<const FileSearch>& search = searches[normal.parent_path()];
        search = search ? search : search_around(path.parent_path(), options);
        plan.models.push_back({file, search});
    }
    return plan;
}

} // namespace kiln::pipeline
