#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/results.hpp"
#include "cli/scratch.hpp"
#include "kiln-gl/preview/source_cooker.hpp"
#include "kiln/resource_cache.hpp"

namespace kiln::tool {

struct LevelPlace {
    /// The source folder that it is in, and its name there.
    pipeline::Path root;
    std::string name;
};

[[nodiscard]] LevelPlace place_of_level(const pipeline::Path& typed);

/// The files that a command's arguments name, in one resource cache. Each argument is mounted under a folder of its
/// own, so that none hides another.
class OpenAssets {
public:
    struct Opened {
        /// The folder of the argument's files, with its slash.
        std::string folder;
        /// Empty unless the argument was one file.
        std::string name;
    };

    /// With `outlasts_errors`, a source file that fails to cook is opened all the same, so that it shows once it is
    /// mended.
    explicit OpenAssets(CookOptions options, bool outlasts_errors = false)
        : options_(std::move(options)), outlasts_errors_(outlasts_errors) {}

    /// A cooked file, a folder of them, a pack or one of its entries; or a source file or a folder of them, which is
    /// cooked. For a source file, the name is that of its output with this suffix.
    Opened open(const std::string& argument, std::string_view suffix);
    /// The same, and it fails unless that is one file, or a pack or folder with only one that has the suffix.
    std::string open_one(const std::string& argument, std::string_view suffix);

    /// A source folder, cooked into `output`, or with none into a temporary one.
    Opened open_tree(const pipeline::Path& root, SourceCooker::Scope scope, const pipeline::Path& output = {});

    [[nodiscard]] Mounts& mounts() { return mounts_; }
    [[nodiscard]] ResourceCache& cache() { return cache_; }
    /// Returns the names of the files that have this suffix, in byte order.
    [[nodiscard]] std::vector<std::string> names(std::string_view suffix) const;
    [[nodiscard]] bool is_of_first_argument(std::string_view name) const;
    /// A name without its argument's folder.
    [[nodiscard]] static std::string_view title_of(std::string_view name) { return name.substr(name.find('/') + 1); }
    /// Returns the error with its file named as the user knows it.
    [[nodiscard]] Error in_users_terms(Error error) const;

    template <class Value>
    Value require(Result<Value> result) const {
        return pipeline::require(
            std::move(result).map_error([this](Error error) { return in_users_terms(std::move(error)); }));
    }

    template <class Resource>
    [[nodiscard]] Handle<Resource> load(const std::string& name) {
        return require(cache_.load<Resource>(name));
    }

    /// The paths of the source files that have been read for cooking.
    [[nodiscard]] std::vector<pipeline::Path> inputs() const;
    [[nodiscard]] bool has_sources() const { return !cookers_.empty(); }
    /// Warns of any flags for cooking, if all that has been opened was cooked already.
    void warn_of_unused_settings() const;

    /// What was said when sources were last cooked.
    [[nodiscard]] const std::vector<pipeline::Diagnostic>& diagnostics() const { return diagnostics_; }
    /// Cooks those that have changed, or all. Meanwhile another thread may use the cache.
    void cook_again(bool all);

private:
    class MountedArgument;

    /// `name` is of one file there, or of a folder with its slash.
    Opened mount(const std::string& path, std::string shown, const std::string& name, bool lists_all = true);
    /// Mounts the file at `inner`, whose references lead to files under `root`.
    Opened mount_under(const pipeline::Path& root, const pipeline::Path& inner, bool lists_all);
    Opened open_cooked_file(const pipeline::Path& path);
    SourceCooker& cook(const pipeline::Path& source, SourceCooker::Scope scope = {}, const pipeline::Path& output = {});
    Opened open_level_source(const pipeline::Path& path);
    Opened open_source(const pipeline::Path& path, std::string_view suffix);

    CookOptions options_;
    bool outlasts_errors_;
    std::optional<Scratch> scratch_;
    std::vector<std::unique_ptr<SourceCooker>> cookers_;
    std::vector<pipeline::Diagnostic> diagnostics_;
    std::vector<std::shared_ptr<MountedArgument>> arguments_;
    Mounts mounts_;
    ResourceCache cache_{mounts_};
};

/// Returns an error for each of the model's meshes and textures that cannot be loaded or does not fit it.
[[nodiscard]] std::vector<Error> load_errors_of(OpenAssets& assets, const Handle<Model>& model);
/// Throws the first of those errors, if there is one.
void check_whole(OpenAssets& assets, const Handle<Model>& model);

} // namespace kiln::tool
