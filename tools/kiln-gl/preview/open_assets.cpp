#include "kiln-gl/preview/open_assets.hpp"

#include <algorithm>

#include "base/cooked_names.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "build/level_plan.hpp"
#include "build/output_folder.hpp"
#include "files/cooked_tree.hpp"
#include "files/source_kinds.hpp"
#include "import/import.hpp"
#include "os/filesystem.hpp"
#include "verify/references.hpp"

namespace kiln::tool {

using pipeline::build_around;
using pipeline::Code;

namespace {

void widen_to_references(pipeline::Path& root, const pipeline::Path& file, const Blob& bytes) {
    const FileKind kind = pipeline::require(identify(bytes)).kind;
    for (const pipeline::Reference& reference : pipeline::check_cooked(bytes, kind)) {
        const pipeline::Path target = (file.parent_path() / reference.path).lexically_normal();
        while (!pipeline::path_under(root, target) && root.has_relative_path()) {
            root = root.parent_path();
        }
        if (const Result<Blob> model = kind == FileKind::Level ? Blob::from_file(target.string()) : Blob();
            model && Model::open(*model)) {
            widen_to_references(root, target, *model);
        }
    }
}

} // namespace

/// One argument's folder or pack.
class OpenAssets::MountedArgument : public ByteSource {
public:
    std::string folder;
    /// Its path for messages, with what comes before a file's name.
    std::string shown;
    Mounts mounts;
    /// Unless it is empty, only the files beside this one are listed, from `path`.
    std::string beside;
    pipeline::Path path;
    /// What the names that are listed start with.
    std::vector<std::string> listed;

    Result<Blob> open(std::string_view name) const override {
        if (!name.starts_with(folder)) {
            return tl::unexpected(Error{ErrorCode::NotFound});
        }
        return mounts.open(name.substr(folder.size())).map([](const MountedFile& file) { return file.blob; });
    }

    std::uint64_t version(std::string_view name) const override {
        return name.starts_with(folder) ? mounts.version(name.substr(folder.size())) : 0;
    }

    Result<void> refresh() override {
        const std::vector<Error> errors = mounts.refresh();
        return errors.empty() ? Result<void>() : tl::unexpected(errors.front());
    }

    [[nodiscard]] std::vector<std::string> names() const {
        if (beside.empty()) {
            std::vector<std::string> all = mounts.names().value_or(std::vector<std::string>());
            std::erase_if(all, [this](const std::string& name) {
                return std::none_of(listed.begin(), listed.end(),
                                    [&name](const std::string& start) { return name.starts_with(start); });
            });
            return all;
        }
        std::vector<std::string> found;
        const std::string own(pipeline::folder_of(beside));
        std::error_code ignored;
        const auto entries = pipeline::os::list_folder((path / own).string(), ignored);
        std::transform(entries.begin(), entries.end(), std::back_inserter(found),
                       [&own](const pipeline::os::FolderEntry& entry) { return own + entry.name; });
        std::sort(found.begin(), found.end());
        return found;
    }
};

namespace {

bool has_errors(const std::vector<pipeline::Diagnostic>& diagnostics) {
    return std::ranges::count(diagnostics, pipeline::Severity::Error, &pipeline::Diagnostic::severity) > 0;
}

} // namespace

LevelPlace place_of_level(const pipeline::Path& typed) {
    const pipeline::Path file = pipeline::os::spelled_as_on_disk(typed);
    const pipeline::Path root = pipeline::source_folder_of(file);
    const pipeline::Path way = root.lexically_relative(pipeline::normal_path("."));
    return {file.is_absolute() || way.empty() ? root : way,
            pipeline::to_utf8(pipeline::normal_path(file).lexically_relative(root).string())};
}

OpenAssets::Opened OpenAssets::mount(const std::string& path, std::string shown, const std::string& name,
                                     bool lists_all) {
    const bool is_folder = name.empty() || name.ends_with('/');
    const auto opened = [&](const MountedArgument& mounted) {
        return is_folder ? Opened{mounted.folder + name, ""} : Opened{mounted.folder, mounted.folder + name};
    };
    for (const std::shared_ptr<MountedArgument>& known : arguments_) {
        if (known->beside.empty() && pipeline::os::is_same_file(known->path, path)) {
            known->listed.push_back(name);
            return opened(*known);
        }
    }
    const auto mounted = std::make_shared<MountedArgument>();
    mounted->folder = fmt::format("<{}>/", arguments_.size());
    mounted->shown = std::move(shown);
    mounted->beside = lists_all ? "" : name;
    mounted->path = path;
    mounted->listed = {is_folder ? name : ""};
    pipeline::require(mounted->mounts.add(path));
    mounts_.add(arguments_.emplace_back(mounted));
    return opened(*mounted);
}

OpenAssets::Opened OpenAssets::mount_under(const pipeline::Path& root, const pipeline::Path& inner, bool lists_all) {
    const pipeline::Path shown = inner.is_absolute() ? root : pipeline::os::relative_path(root, ".");
    const std::string name = pipeline::os::real_path(inner).lexically_relative(root).string();
    return mount(root.string(), shown == "." ? "" : (shown / "").string(),
                 name == "."                      ? ""
                 : pipeline::os::is_folder(inner) ? name + "/"
                                                  : name,
                 lists_all);
}

bool OpenAssets::is_of_first_argument(std::string_view name) const {
    return !arguments_.empty() && name.starts_with(arguments_.front()->folder);
}

/// Its root is that of the build which it is in, or else as far up as its references lead.
OpenAssets::Opened OpenAssets::open_cooked_file(const pipeline::Path& path) {
    const pipeline::Path file = pipeline::os::resolved_path(path);
    const Blob bytes = pipeline::require(Blob::from_file(path.string()));
    pipeline::Path root = file.parent_path();
    widen_to_references(root, file, bytes);
    const std::optional<pipeline::Path> build = build_around(root);
    return mount_under(build.value_or(root), path, build.has_value());
}

SourceCooker& OpenAssets::cook(const pipeline::Path& source, SourceCooker::Scope scope, const pipeline::Path& output) {
    const pipeline::Path folder =
        !output.empty() ? output : (scratch_ ? *scratch_ : scratch_.emplace()).path() / std::to_string(cookers_.size());
    SourceCooker& cooker =
        *cookers_.emplace_back(std::make_unique<SourceCooker>(source, folder, options_, std::move(scope)));
    const std::vector<pipeline::Diagnostic> diagnostics = cooker.cook();
    diagnostics_.insert(diagnostics_.end(), diagnostics.begin(), diagnostics.end());
    return cooker;
}

OpenAssets::Opened OpenAssets::open_tree(const pipeline::Path& root, SourceCooker::Scope scope,
                                         const pipeline::Path& output) {
    return mount(cook(root, std::move(scope), output).output().string(), (root / "").string(), "");
}

OpenAssets::Opened OpenAssets::open_level_source(const pipeline::Path& path) {
    const LevelPlace place = place_of_level(path);
    Opened opened = open_tree(place.root, {[name = place.name](pipeline::Plan& plan) { keep_level(plan, name); }});
    opened.name = opened.folder + place.name + std::string(pipeline::level_suffix);
    if (!mounts_.open(opened.name) && !(outlasts_errors_ && has_errors(diagnostics_))) {
        throw pipeline::Failure(Code::Level,
                                diagnostics_.empty()
                                    ? "it is not cooked, as it is hidden or kiln.toml excludes or copies it"
                                    : "it cannot be drawn until that is mended",
                                {path.string()});
    }
    return opened;
}

OpenAssets::Opened OpenAssets::open_source(const pipeline::Path& path, std::string_view suffix) {
    if (pipeline::os::is_folder(path)) {
        return open_tree(path, {[](pipeline::Plan& plan) { drop_levels(plan); }});
    }
    const SourceCooker& cooker = cook(path);
    const std::string name =
        cooker.name() + std::string(cooker.texture_suffix().empty() ? suffix : cooker.texture_suffix());
    const bool failed = has_errors(diagnostics_);
    if (!pipeline::os::exists(cooker.output() / name) && !(failed && outlasts_errors_)) {
        throw pipeline::Failure(Code::NoGeometry,
                                failed ? "it cannot be drawn until that is mended"
                                : suffix == pipeline::set_suffix
                                    ? "it has no clips"
                                    : "it has no mesh; name a model, and give this file as its --anim",
                                {path.string()});
    }
    return mount(cooker.output().string(), cooker.root() == "." ? "" : (cooker.root() / "").string(), name);
}

OpenAssets::Opened OpenAssets::open(const std::string& argument, std::string_view suffix) {
    if (pipeline::os::is_file(argument) && (pipeline::is_model_name(argument) || (suffix == pipeline::texture_suffix &&
                                                                                  pipeline::is_image_name(argument)))) {
        return open_source(argument, suffix);
    }
    if (pipeline::os::is_file(argument) && pipeline::is_level_name(argument)) {
        return open_level_source(argument);
    }
    const pipeline::CookedTree tree(argument);
    const std::vector<std::string>& names = tree.names();
    if (tree.pack() != nullptr) {
        const std::string path = argument.substr(0, tree.pack_path_size());
        return mount(path, path + ":", tree.is_single() ? names.front() : "");
    }
    if (tree.is_single()) {
        return open_cooked_file(argument);
    }
    const auto any = [&names](auto fits) { return std::any_of(names.begin(), names.end(), fits); };
    if (!any([](const std::string& name) { return pipeline::kind_by_name(name).has_value(); }) &&
        any([](const std::string& name) { return pipeline::is_model_name(name) || name == "kiln.toml"; })) {
        return open_source(argument, suffix);
    }
    return mount_under(build_around(argument).value_or(pipeline::os::real_path(argument)), argument, true);
}

std::string OpenAssets::open_one(const std::string& argument, std::string_view suffix) {
    const Opened opened = open(argument, suffix);
    std::vector<std::string> found = opened.name.empty() ? names(suffix) : std::vector{opened.name};
    std::erase_if(found, [&opened](const std::string& name) { return !name.starts_with(opened.folder); });
    if (found.size() != 1) {
        const std::string example = found.empty() ? "" : in_users_terms({ErrorCode::NotFound, found.front()}).file;
        throw pipeline::Failure(
            Code::CookedFile,
            found.empty() ? fmt::format("it holds no {} file", suffix)
                          : fmt::format("it holds {} {} files; name one, as in {}", found.size(), suffix, example),
            {argument});
    }
    return found.front();
}

std::vector<std::string> OpenAssets::names(std::string_view suffix) const {
    std::vector<std::string> found;
    for (const std::shared_ptr<MountedArgument>& mounted : arguments_) {
        for (const std::string& name : mounted->names()) {
            if (name.ends_with(suffix)) {
                found.push_back(mounted->folder + name);
            }
        }
    }
    return found;
}

Error OpenAssets::in_users_terms(Error error) const {
    for (const std::shared_ptr<MountedArgument>& mounted : arguments_) {
        if (error.file.starts_with(mounted->folder)) {
            error.file.replace(0, mounted->folder.size(), mounted->shown);
        } else if (const std::string path = (mounted->path / "").string(); error.file.starts_with(path)) {
            error.file.replace(0, path.size(), mounted->shown);
        }
    }
    return error;
}

std::vector<pipeline::Path> OpenAssets::inputs() const {
    std::vector<pipeline::Path> paths;
    for (const std::unique_ptr<SourceCooker>& cooker : cookers_) {
        paths.insert(paths.end(), cooker->inputs().begin(), cooker->inputs().end());
    }
    return paths;
}

void OpenAssets::warn_of_unused_settings() const {
    if (cookers_.empty()) {
        options_.warn_of_unused_settings("the file is cooked already; name its source");
    }
}

void OpenAssets::cook_again(bool all) {
    bool first = true;
    for (const std::unique_ptr<SourceCooker>& cooker : cookers_) {
        if (all || cooker->is_stale()) {
            const std::vector<pipeline::Diagnostic> diagnostics = cooker->cook();
            if (std::exchange(first, false)) {
                diagnostics_.clear();
            }
            diagnostics_.insert(diagnostics_.end(), diagnostics.begin(), diagnostics.end());
        }
    }
}

std::vector<Error> load_errors_of(OpenAssets& assets, const Handle<Model>& model) {
    ResourceCache& cache = assets.cache();
    std::vector<Error> faults;
    const auto note = [&faults](const auto& loaded) {
        if (!loaded) {
            faults.push_back(loaded.error());
        }
    };
    for (std::size_t index = 0; index < model->mesh_count(); ++index) {
        note(cache.load_mesh(model, index));
    }
    for (std::size_t index = 0; index < model->material_count(); ++index) {
        for (const std::optional<MaterialTexture>& texture : model->material(index).textures) {
            if (texture) {
                note(cache.load(cache.ref<Texture>(model, texture->path)));
            }
        }
    }
    return faults;
}

void check_whole(OpenAssets& assets, const Handle<Model>& model) {
    if (const std::vector<Error> faults = load_errors_of(assets, model); !faults.empty()) {
        pipeline::fail_with(assets.in_users_terms(faults.front()));
    }
}

} // namespace kiln::tool
