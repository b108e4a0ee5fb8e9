#include "build/level_plan.hpp"

#include <set>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "cook/level/linking.hpp"
#include "cook/texture/cook_texture.hpp"
#include "files/source_kinds.hpp"
#include "os/filesystem.hpp"
#include "os/whole_files.hpp"

namespace kiln::pipeline {

namespace {

/// What is wrong with it is said when it is cooked.
Links links_of(const Path& path, const FindPath& find) {
    Diagnostics unsaid("");
    Links links;
    unsaid.guard([&] {
        SourceLevel level = parse_level(as_text(read_source(path, {}).bytes()), unsaid);
        links = link_level(level, find, unsaid);
    });
    return links;
}

std::optional<Path> configured_folder_of(const Path& file) {
    for (Path folder = normal_path(file).parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        if (os::exists(folder / "kiln.toml")) {
            return folder;
        }
    }
    return std::nullopt;
}

SinglePlan plan_alone(const Path& file, const PlanOptions& options) {
    const bool is_level = is_level_name(file.string());
    if (const std::optional<Path> root = is_level ? source_folder_of(file) : configured_folder_of(file)) {
        const Path way = root->lexically_relative(normal_path("."));
        SinglePlan single{plan_tree(file.is_absolute() || way.empty() ? *root : way, options),
                          to_utf8(normal_path(file).lexically_relative(*root).string())};
        std::vector<PlannedImage> images = single.plan.images;
        std::erase_if(images, [&single](const PlannedImage& image) { return image.file.name != single.name; });
        keep_level(single.plan, single.name);
        single.plan.images = std::move(images);
        if (single.plan.images.empty() && is_image_name(single.name) && single.plan.coverage != Coverage::None) {
            single.plan.images.push_back({{file.string(), single.name}, TextureUse::Color});
        }
        const bool is_cooked = std::ranges::any_of(
            single.plan.sources, [](const Source& source) { return source.kind != ActionKind::Copy; });
        if (is_cooked || is_level || !single.plan.images.empty() || single.plan.coverage == Coverage::None) {
            return single;
        }
    }
    return {plan_files({file}, options), to_utf8(file.filename().string())};
}

} // namespace

SinglePlan plan_single(const Path& typed, const PlanOptions& options) {
    SinglePlan single = plan_alone(os::spelled_as_on_disk(typed), options);
    if (!single.plan.images.empty()) {
        const PlannedImage& image = single.plan.images.front();
        single.texture_suffix = suffix_for(image.use);
        single.assumes_color = !single.plan.config->settings_for(image.file.name).texture.use;
    }
    return single;
}

Path source_folder_of(const Path& level) {
    if (const std::optional<Path> configured = configured_folder_of(level)) {
        return *configured;
    }
    const Path own = normal_path(level).parent_path();
    Path root = own;
    std::ignore = links_of(level, [&](std::string path) {
        std::replace(path.begin(), path.end(), '\\', '/');
        const Path file = (own / path).lexically_normal();
        while (!path.starts_with('/') && os::exists(file) && !path_under(root, file) && root.has_relative_path()) {
            root = root.parent_path();
        }
        return std::vector<std::string>();
    });
    return root;
}

void keep_level(Plan& plan, const std::string& name) {
    std::set<std::string> kept = {name};
    for (const Source& source : plan.sources) {
        if (source.kind == ActionKind::Level && source.file.name == name) {
            for (const Need& need : links_of(source.file.path, [&source](const std::string& path) {
                                        return names_of(source.search->find_at(path, source.file));
                                    }).needs) {
                kept.insert(need.source);
            }
        }
    }
    std::erase_if(plan.sources, [&kept](const Source& source) { return !kept.contains(source.file.name); });
    std::erase_if(plan.diagnostics, [](const Diagnostic& one) { return one.severity != Severity::Error; });
    plan.images.clear();
    plan.coverage = plan.coverage == Coverage::None ? Coverage::None : Coverage::Part;
}

void drop_levels(Plan& plan) {
    if (std::erase_if(plan.sources, [](const Source& source) { return source.kind == ActionKind::Level; }) > 0) {
        plan.coverage = Coverage::Part;
    }
}

} // namespace kiln::pipeline
