#pragma once

#include <future>
#include <mutex>
#include <stop_token>

#include "cli/picture_options.hpp"
#include "editor/document/document.hpp"
#include "kiln-gl/preview/memory_files.hpp"
#include "kiln-gl/preview/watcher.hpp"
#include "kiln/world.hpp"

namespace kiln::tool {

/// A level that is being edited, as a game would load it. The source folder around it is cooked, and watched. What is
/// missing is left out, and is in `errors`.
class LevelPreview {
public:
    LevelPreview(const PictureOptions& options, const pipeline::Path& root, const editing::Document& document);
    ~LevelPreview() { stop_.request_stop(); }

    [[nodiscard]] World& world() { return world_; }
    [[nodiscard]] OpenAssets& assets() { return assets_; }
    [[nodiscard]] const Watcher::Listing& listing() const { return watcher_.listing(); }
    [[nodiscard]] const std::vector<std::string>& errors() const { return errors_; }

    /// Returns the model of an object in the manifest, or an empty handle if it has not been cooked.
    [[nodiscard]] Handle<Model> model_of(const std::string& object) const;

    /// Rebuilds the world from a level.
    void show(const editing::SourceLevel& level);
    /// The same as `show`, but quicker, for a level in which only the entries `ids` have changed.
    void show_moved(const editing::SourceLevel& level, const editing::Selection& ids);
    /// Shows a change that a brush has made to the document's heights or splat map.
    void show_part(editing::RasterKind kind, const editing::RasterPart& part);
    /// Call it each frame. Returns whether art has been cooked or shadows baked, so that `show` must be called.
    [[nodiscard]] bool poll();

    /// Starts to bake the document's shadows on other threads, unless it has none or that is under way.
    void bake();
    [[nodiscard]] bool is_baking() const { return baking_.valid(); }
    /// Returns whether the baked shadows match the document's current state.
    [[nodiscard]] bool is_baked() const { return !is_baking() && baked_revision_ == document_.revision(); }

private:
    /// Returns the level with its file references resolved, and asks for its images to be cooked.
    [[nodiscard]] editing::SourceLevel linked(editing::SourceLevel level);
    void leave_out_what_fails(editing::SourceLevel& level);
    /// Returns the world's ground with the document's splat map, or null if there is none.
    [[nodiscard]] std::shared_ptr<const Surface> painted_ground(const editing::Raster* splat);
    [[nodiscard]] std::string open(const PictureOptions& options, const pipeline::Path& root);

    const editing::Document& document_;
    pipeline::FileSearch search_;
    std::vector<std::string> errors_;
    /// The watcher's thread reads the images, and the names of the sources that the level uses.
    std::mutex mutex_;
    std::map<std::pair<std::string, pipeline::TextureUse>, std::string> images_;
    std::set<std::string> used_;
    bool needs_cooking_ = false;
    OpenAssets assets_;
    std::shared_ptr<MemoryFiles> made_;
    /// The prefix of the source folder's files among the open assets.
    std::string folder_;
    Watcher watcher_{assets_};
    World world_{assets_.cache()};
    std::map<std::string, Handle<Model>> models_;
    std::optional<DynamicTexture> splat_;
    /// What `splat_` was last filled from. Unset once a brush has changed it.
    std::optional<editing::Raster> shown_splat_;
    std::optional<std::uint64_t> baked_revision_;
    bool has_shadows_ = false;
    std::stop_source stop_;
    std::future<pipeline::Bytes> baking_;
};

} // namespace kiln::tool
