#include "build/plan.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/files.hpp"
#include "base/hashing.hpp"
#include "base/os.hpp"
#include "base/text.hpp"
#include "build/cube_faces.hpp"
#include "import/images/image.hpp"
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
    Diagnostics diagnostics(found.back().path);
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
        if (rule.by_name) {
            continue;
        }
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
        if (equal_ignoring_ascii_case(file_name_of(file.name), "kiln.toml") && !folder_of(file.name).empty()) {
            diagnostics.warn(Code::RuleUnused,
                             fmt::format("'{}' is ignored; move its rules into the kiln.toml at the top", file.name),
                             {file.path});
        }
    }
}

void report_what_was_skipped(const SourceTree::Listing& listing, Diagnostics& diagnostics) {
    for (const SourceFile& link : listing.stray_links) {
        std::error_code ignored;
        if (is_model_name(link.name) || is_level_name(link.name) || is_image_name(link.name) ||
            fs::is_directory(link.path, ignored)) {
            diagnostics.warn(Code::OutsideRoot,
                             fmt::format("the link '{}' leads out of the source folder or nowhere, and is skipped; "
                                         "copy the files in",
                                         link.name),
                             {link.path});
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

/// Through any links, since either folder may be reached by one.
std::vector<std::string> names_inside(const fs::path& root, const std::vector<fs::path>& paths) {
    std::vector<std::string> names;
    std::error_code ignored;
    for (const fs::path& path : paths) {
        const fs::path real = normal_path(fs::weakly_canonical(normal_path(path), ignored));
        if (const auto inside = path_under(fs::weakly_canonical(normal_path(root), ignored), real)) {
            names.push_back(to_utf8(inside->generic_string()));
        }
    }
    return names;
}

TreeSettings tree_settings(const fs::path& root, std::shared_ptr<const Config> config, const PlanOptions& options) {
    return {
        .root = root,
        .texture_paths = options.texture_paths,
        .excludes = [config = std::move(config), written = names_inside(root, options.written)](std::string_view name) {
            const auto holds = [name](const std::string& folder) {
                return name.starts_with(folder) && (name.size() == folder.size() || name[folder.size()] == '/');
            };
            return std::any_of(written.begin(), written.end(), holds) || config->excludes(name);
        }};
}

std::vector<Change> flags_of(const PlanOptions& options) {
    std::vector<Change> flags = options.flags;
    if (options.strict) {
        flags.emplace_back(make_strict);
    }
    return flags;
}

bool is_in(const std::optional<Shard>& shard, std::string_view name) {
    return !shard || hash_text(name).low % shard->count == shard->number - 1;
}

/// Returns the names of the files that are cooked only as parts of sets.
std::set<std::string_view> add_sets(const std::shared_ptr<const FileSearch>& search, const PlanOptions& options,
                                    Plan& plan, Diagnostics& diagnostics) {
    const Config& config = *plan.config;
    std::set<std::string_view> taken;
    for (const SetRule& rule : config.sets) {
        Source set{{config.file, rule.name}, search, ActionKind::Set};
        for (const SourceFile& file : search->tree().listing().files) {
            if (is_model_name(file.name) && !search->tree().in_texture_path(file.name) &&
                any_matches(rule.match, file.name)) {
                set.members.push_back(file);
                taken.insert(rule.only ? std::string_view(file.name) : "");
            }
        }
        if (set.members.empty()) {
            diagnostics.warn(Code::RuleUnused, fmt::format("the set '{}' matches no model file", rule.name),
                             {config.file, config.rules[rule.rule].line});
        } else if (is_in(options.shard, rule.name)) {
            plan.sources.push_back(std::move(set));
        }
    }
    return taken;
}

/// Returns whether all have their faces.
bool add_cubes(const std::shared_ptr<const FileSearch>& search, const PlanOptions& options, Plan& plan,
               Diagnostics& diagnostics) {
    const Config& config = *plan.config;
    bool whole = true;
    for (const CubeRule& cube : config.cubes) {
        try {
            if (is_in(options.shard, cube.name)) {
                plan.sources.push_back({{config.file, cube.name},
                                        search,
                                        ActionKind::Cube,
                                        find_faces(cube, search->tree().listing().files)});
            }
        } catch (const Failure& failure) {
            diagnostics.error(failure.code(), failure.what(), {config.file, config.rules[cube.rule].line});
            whole = false;
        }
    }
    return whole;
}

void add_sources(const std::shared_ptr<const FileSearch>& search, const PlanOptions& options, Plan& plan,
                 Diagnostics& diagnostics) {
    const std::set<std::string_view> in_sets = add_sets(search, options, plan, diagnostics);
    std::map<std::vector<std::size_t>, Settings> by_rules;
    const SourceFile* previous = nullptr;
    for (const SourceFile& file : search->tree().listing().files) {
        const SourceFile* twin = std::exchange(previous, &file);
        if (search->tree().in_texture_path(file.name) || !is_in(options.shard, file.name) ||
            file.path == plan.config->file) {
            continue;
        }
        const auto [entry, is_new] = by_rules.try_emplace(plan.config->rules_for(file.name));
        const Settings& settings = is_new ? entry->second = plan.config->settings_by(entry->first) : entry->second;
        const bool is_level = is_level_name(file.name);
        const bool is_source = settings.copy || is_level || (is_model_name(file.name) && !in_sets.contains(file.name));
        const bool is_texture = settings.texture.use && is_image_name(file.name);
        if ((is_source || is_texture) && twin != nullptr && twin->name == file.name) {
            diagnostics.error(Code::NameCollision, "another file has this name in another encoding; rename one",
                              {file.path});
            continue;
        }
        if (is_source) {
            plan.sources.push_back({file, search,
                                    settings.copy ? ActionKind::Copy
                                    : is_level    ? ActionKind::Level
                                                  : ActionKind::Model});
        }
        if (is_texture) {
            plan.images.push_back({file, *settings.texture.use});
        }
    }
}

/// A copy could otherwise replace a source, and be removed later as kiln's own.
void refuse_copies_onto_sources(const fs::path& root, const PlanOptions& options, Plan& plan,
                                Diagnostics& diagnostics) {
    const auto is_copy = [](const Source& source) { return source.kind == ActionKind::Copy; };
    if (!options.written.empty() && !names_inside(options.written.front(), {root}).empty() &&
        std::erase_if(plan.sources, is_copy) > 0) {
        diagnostics.error(
            Code::WriteFailed,
            "nothing is copied, since the output folder is the source folder or holds it; give -o another");
    }
}

} // namespace

Plan plan_tree(const fs::path& root, const PlanOptions& options) {
    Plan plan;
    const auto config = std::make_shared<Config>(read_config(root, plan.diagnostics));
    config->flags = flags_of(options);
    plan.config = config;
    if (!plan.diagnostics.empty()) {
        plan.coverage = Coverage::None;
        return plan;
    }
    const auto search = std::make_shared<const FileSearch>(tree_settings(root, config, options));
    const SourceTree::Listing& listing = search->tree().listing();
    Diagnostics noticed(root.string(), config->settings_by({}).severities);
    add_sources(search, options, plan, noticed);
    const bool has_cubes = add_cubes(search, options, plan, noticed);
    refuse_copies_onto_sources(root, options, plan, noticed);
    warn_of_unused_rules(*config, listing, noticed);
    report_what_was_skipped(listing, noticed);
    plan.diagnostics = noticed.all();
    plan.is_shard = options.shard.has_value();
    plan.coverage =
        options.shard || !has_cubes || !listing.unreadable_folders.empty() ? Coverage::Part : Coverage::Whole;
    return plan;
}

std::map<std::string, os::Stamp> snapshot_of(const fs::path& root, const PlanOptions& options) {
    std::vector<Diagnostic> errors;
    const SourceTree tree(tree_settings(root, std::make_shared<const Config>(read_config(root, errors)), options));
    std::map<std::string, os::Stamp> files;
    for (const SourceFile& file : SourceTree({.root = root}).files_like(root, "kiln.toml")) {
        files[file.path] = os::stamp_of(file.path).value_or(os::Stamp());
    }
    for (const SourceFile& file : tree.listing().files) {
        // The output folder may be the source folder itself.
        if (!kind_by_name(file.name)) {
            files[file.path] = os::stamp_of(file.path).value_or(os::Stamp());
        }
    }
    return files;
}

std::vector<std::size_t> rules_for(const ActionId& id, const Config& config) {
    const auto rule_among = [&id](const auto& named) {
        return std::vector{
            std::find_if(named.begin(), named.end(), [&id](const auto& one) { return one.name == id.source; })->rule};
    };
    return id.kind == ActionKind::Set    ? rule_among(config.sets)
           : id.kind == ActionKind::Cube ? rule_among(config.cubes)
                                         : config.rules_for(id.source);
}

Plan plan_files(const std::vector<fs::path>& files, const PlanOptions& options) {
    Plan plan{.arrangement = Arrangement::Flat,
              .config = std::make_shared<const Config>(Config{.flags = flags_of(options)})};
    std::map<fs::path, std::shared_ptr<const FileSearch>> searches;
    std::set<fs::path> seen;
    for (const fs::path& path : files) {
        const fs::path normal = normal_path(path);
        if (!seen.insert(normal).second) {
            continue;
        }
        const SourceFile file{path.string(),
                              to_utf8((normal.parent_path().filename() / normal.filename()).generic_string())};
        if (is_image_name(file.name)) {
            plan.images.push_back({file, plan.config->settings_for(file.name).texture.use.value_or(TextureUse::Color)});
            continue;
        }
        std::shared_ptr<const FileSearch>& search = searches[normal.parent_path()];
        search = search ? search : search_around(path.parent_path(), options);
        plan.sources.push_back({file, search});
    }
    return plan;
}

} // namespace kiln::pipeline
