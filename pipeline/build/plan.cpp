#include "build/plan.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/cooked_names.hpp"
#include "base/hashing.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "build/cube_faces.hpp"
#include "build/output_folder.hpp"
#include "build/plan_warnings.hpp"
#include "files/source_kinds.hpp"
#include "image/image.hpp"
#include "import/import.hpp"
#include "os/filesystem.hpp"
#include "os/whole_files.hpp"

namespace kiln::pipeline {

namespace {

Config read_config(const Path& root, std::vector<Diagnostic>& errors) {
    const std::vector<SourceFile> found = SourceTree({.root = root}).files_like(root, "kiln.toml");
    if (found.empty()) {
        if (os::type_at(root / "kiln.toml") != os::EntryType::Missing) {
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

/// What the models in all subfolders of `root` search: the subfolders that are named like textures, and the texture
/// paths.
std::shared_ptr<const FileSearch> search_beside(const Path& root, const PlanOptions& options) {
    TreeSettings tree{.root = root, .searched = {}, .texture_paths = options.texture_paths};
    std::error_code ignored;
    for (const os::FolderEntry& entry : os::list_folder(normal_path(root).string(), ignored)) {
        if (entry.type == os::EntryType::Folder && is_texture_folder_name(entry.name)) {
            tree.searched.emplace_back(entry.name);
        }
    }
    return std::make_shared<const FileSearch>(std::move(tree));
}

/// Through any links, since either folder may be reached by one.
std::vector<std::string> names_inside(const Path& root, const std::vector<Path>& paths) {
    std::vector<std::string> names;
    for (const Path& path : paths) {
        const Path real = normal_path(os::resolved_path(normal_path(path)));
        if (const auto inside = path_under(os::resolved_path(normal_path(root)), real)) {
            names.push_back(to_utf8(inside->string()));
        }
    }
    return names;
}

TreeSettings tree_settings(const Path& root, std::shared_ptr<const Config> config, const PlanOptions& options) {
    return {.root = root,
            .texture_paths = options.texture_paths,
            .outputs_in =
                [own = options.written.empty() ? Path() : options.written.front()](const std::string& folder) {
                    return os::is_same_file(folder, own) ? std::vector<std::string>() : recorded_outputs(folder);
                },
            .excludes =
                [config = std::move(config), written = names_inside(root, options.written)](std::string_view name) {
                    const auto holds = [name](const std::string& folder) {
                        return name.starts_with(folder) && (name.size() == folder.size() || name[folder.size()] == '/');
                    };
                    return std::any_of(written.begin(), written.end(), holds) || name.ends_with(recovery_suffix) ||
                           config->excludes(name);
                }};
}

std::vector<Change> flags_of(const PlanOptions& options) {
    std::vector<Change> flags = options.flags;
    if (options.strict) {
        flags.emplace_back(make_strict);
    }
    return flags;
}

/// Returns the configuration with the options' flags and profile. If that cannot be used, the plan covers nothing.
std::shared_ptr<const Config> with_options(Config config, const PlanOptions& options, Plan& plan) {
    config.flags = flags_of(options);
    if (!options.profile.empty() && plan.diagnostics.empty()) {
        Diagnostics diagnostics(config.file.empty() ? "kiln" : config.file);
        diagnostics.guard([&] { config.choose_profile(options.profile); });
        plan.diagnostics = diagnostics.all();
    }
    plan.coverage = plan.diagnostics.empty() ? plan.coverage : Coverage::None;
    return std::make_shared<const Config>(std::move(config));
}

bool is_in(const std::optional<Shard>& shard, std::string_view name) {
    return !shard || hash_text(name).low % shard->count == shard->number - 1;
}

/// Returns the names of the files that are cooked only as parts of sets.
std::set<std::string_view> add_sets(const std::shared_ptr<const FileSearch>& search, const PlanOptions& options,
                                    Plan& plan, Diagnostics& diagnostics) {
    const Config& config = *plan.config;
    std::set<std::string_view> taken;
    const GlobIndex patterns(config.sets, &SetRule::match);
    std::vector<bool> pattern_used(patterns.entries().size());
    std::vector<std::vector<SourceFile>> members(config.sets.size());
    for (const SourceFile& file :
         config.sets.empty() ? std::span<const SourceFile>() : search->tree().listing().files) {
        if (!is_model_name(file.name) || search->tree().in_texture_path(file.name)) {
            continue;
        }
        for (const std::size_t pattern : patterns.matching_entries(file.name)) {
            const std::size_t set = patterns.entries()[pattern].item;
            pattern_used[pattern] = true;
            if (members[set].empty() || members[set].back().path != file.path) {
                members[set].push_back(file);
            }
            taken.insert(config.sets[set].only ? std::string_view(file.name) : "");
        }
    }
    std::size_t pattern = 0;
    for (std::size_t number = 0; number < config.sets.size(); ++number) {
        const SetRule& rule = config.sets[number];
        Source set{{config.file, rule.name}, search, ActionKind::Set, std::move(members[number])};
        for (const Glob& glob : rule.match) {
            if (!pattern_used[pattern++] && !set.members.empty()) {
                diagnostics.warn(
                    Code::RuleUnused,
                    fmt::format("the pattern '{}' of the set '{}' matches no model file", glob.pattern(), rule.name),
                    {config.file, glob.line});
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
    std::vector<std::vector<SourceFile>> matched(config.cubes.size());
    for (const GlobIndex& patterns :
         {GlobIndex(config.cubes, &CubeRule::match), GlobIndex(config.cubes, &CubeRule::faces)}) {
        for (const SourceFile& file : search->tree().listing().files) {
            for (const std::size_t cube : patterns.matching_items(file.name)) {
                matched[cube].push_back(file);
            }
        }
    }
    bool whole = true;
    for (std::size_t number = 0; number < config.cubes.size(); ++number) {
        const CubeRule& cube = config.cubes[number];
        try {
            if (is_in(options.shard, cube.name)) {
                plan.sources.push_back(
                    {{config.file, cube.name}, search, ActionKind::Cube, find_faces(cube, matched[number])});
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
    // Whether the files of those rules are copied, and the use that they give an image.
    std::map<std::vector<std::size_t>, std::pair<bool, std::optional<TextureUse>>> by_rules;
    const SourceFile* previous = nullptr;
    for (const SourceFile& file : search->tree().listing().files) {
        const SourceFile* twin = std::exchange(previous, &file);
        if (search->tree().in_texture_path(file.name) || !is_in(options.shard, file.name) ||
            file.path == plan.config->file) {
            continue;
        }
        const auto [entry, is_new] = by_rules.try_emplace(plan.config->rules_for(file.name));
        if (is_new) {
            const Settings settings = plan.config->settings_by(entry->first);
            entry->second = {settings.copy, settings.texture.use};
        }
        const auto& [is_copy, use] = entry->second;
        const bool is_level = is_level_name(file.name);
        const bool is_source = is_copy || is_level || (is_model_name(file.name) && !in_sets.contains(file.name));
        const bool is_texture = use && is_image_name(file.name);
        if (use && !is_copy && is_unread_image_name(file.name)) {
            diagnostics.warn(
                Code::TextureUnusable,
                fmt::format("'{}' is not cooked, as kiln does not read this kind of image; save it as PNG, "
                            "or as OpenEXR if it is HDR",
                            file.name),
                {file.path});
        }
        if ((is_source || is_texture) && twin != nullptr && twin->name == file.name) {
            diagnostics.error(Code::NameCollision, "another file has this name in another encoding; rename one",
                              {file.path});
            continue;
        }
        if (is_source) {
            plan.sources.push_back({file, search,
                                    is_copy    ? ActionKind::Copy
                                    : is_level ? ActionKind::Level
                                               : ActionKind::Model});
        }
        if (is_texture) {
            plan.images.push_back({file, *use});
        }
    }
}

/// A copy could otherwise replace a source, and be removed later as kiln's own.
void refuse_copies_onto_sources(const Path& root, const PlanOptions& options, Plan& plan, Diagnostics& diagnostics) {
    const auto is_copy = [](const Source& source) { return source.kind == ActionKind::Copy; };
    if (!options.written.empty() && !names_inside(options.written.front(), {root}).empty() &&
        std::erase_if(plan.sources, is_copy) > 0) {
        diagnostics.error(
            Code::WriteFailed,
            "nothing is copied, since the output folder is the source folder or holds it; give -o another");
    }
}

} // namespace

Plan plan_tree(const Path& root, const PlanOptions& options) {
    Plan plan;
    const auto config = plan.config = with_options(read_config(root, plan.diagnostics), options, plan);
    if (plan.coverage == Coverage::None) {
        return plan;
    }
    const auto search = std::make_shared<const FileSearch>(tree_settings(root, config, options));
    const SourceTree::Listing& listing = search->tree().listing();
    plan.root = root;
    plan.search = search;
    Diagnostics noticed(root.string(), config->settings_by({}).severities);
    add_sources(search, options, plan, noticed);
    const bool has_cubes = add_cubes(search, options, plan, noticed);
    refuse_copies_onto_sources(root, options, plan, noticed);
    const std::vector<std::string> written = names_inside(root, options.written);
    warn_of_unused_rules(plan, written, noticed);
    report_skipped_sources(plan, written, noticed);
    plan.diagnostics = noticed.all();
    plan.is_shard = options.shard.has_value();
    plan.coverage =
        options.shard || !has_cubes || !listing.unreadable_folders.empty() ? Coverage::Part : Coverage::Whole;
    return plan;
}

std::map<std::string, os::Stamp> snapshot_of(const Path& root, const PlanOptions& options) {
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
    return id.kind == ActionKind::Set    ? std::vector{config.set_rules.at(id.source)}
           : id.kind == ActionKind::Cube ? std::vector{config.cube_rules.at(id.source)}
                                         : config.rules_for(id.source);
}

Plan plan_files(const std::vector<Path>& files, const PlanOptions& options) {
    Plan plan{.arrangement = Arrangement::Flat};
    plan.config = with_options({}, options, plan);
    if (plan.coverage == Coverage::None) {
        return plan;
    }
    std::map<Path, std::shared_ptr<const FileSearch>> searches;
    std::map<Path, std::shared_ptr<const FileSearch>> searches_beside;
    std::set<Path> seen;
    for (const Path& typed : files) {
        const Path path = os::spelled_as_on_disk(typed);
        const Path normal = normal_path(path);
        if (!seen.insert(normal).second) {
            continue;
        }
        const SourceFile file{path.string(), to_utf8((normal.parent_path().filename() / normal.filename()).string())};
        if (is_image_name(file.name) || is_unread_image_name(file.name)) {
            plan.images.push_back({file, plan.config->settings_for(file.name).texture.use.value_or(TextureUse::Color)});
            continue;
        }
        std::shared_ptr<const FileSearch>& search = searches[normal.parent_path()];
        if (!search) {
            const Path root = (path.parent_path() / "..").lexically_normal();
            std::shared_ptr<const FileSearch>& beside = searches_beside[normal_path(root)];
            beside = beside ? beside : search_beside(root, options);
            search = std::make_shared<const FileSearch>(TreeSettings{.root = root,
                                                                     .searched = {normal.parent_path().filename()},
                                                                     .texture_paths = options.texture_paths,
                                                                     .lists_texture_paths = false},
                                                        beside);
        }
        plan.sources.push_back({file, search});
    }
    return plan;
}

} // namespace kiln::pipeline
