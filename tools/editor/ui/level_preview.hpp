#pragma once

#include <future>
#include <mutex>
#include <stop_token>

#include "cli/picture_options.hpp"
#include "editor/document/document.hpp"
#include "kiln-gl/preview/watcher.hpp"
#include "kiln/world.hpp"

namespace kiln::tool {

/// A level that is being edited, as a game would load it. The source folder around it is cooked, and watched. What is
/// missing is left out, and is in `troubles`.
class LevelPreview {
public:
    LevelPreview(const PictureOptions& options, const std::filesystem::path& root, const editing::Document& document);
    ~LevelPreview() { stop_.request_stop(); }

    [[nodiscard]] World& world() { return world_; }
    [[nodiscard]] OpenAssets& assets() { return assets_; }
    [[nodiscard]] const Watcher::Listing& listing() const { return watcher_.listing(); }
    [[nodiscard]] const std::vector<std::string>& errors() const { return errors_; }

    /// Of an object in the manifest; empty if it has none that is cooked.
    [[nodiscard]] Handle<Model> model_of(const std::string& object) const;

    /// Makes the world anew.
    void show(const editing::SourceLevel& level);
    /// The same for a level in which only these differ, which is quicker.
    void show_moved(const editing::SourceLevel& level, const editing::Selection& ids);
    /// Call it each frame. Returns whether art has been cooked or shadows baked, so that `show` is due.
    [[nodiscard]] bool poll();

    /// Starts to bake the document's shadows on other threads, unless it has none or that is under way.
    void bake();
    [[nodiscard]] bool is_baking() const { return baking_.valid(); }
    /// Whether the shadows are of the document as it is.
    [[nodiscard]] bool is_baked() const { return !is_baking() && baked_revision_ == document_.revision(); }

private:
    class Made;

    /// With its files found; and its images are cooked from then on.
    [[nodiscard]] editing::SourceLevel linked(editing::SourceLevel level);
    void leave_out_what_fails(editing::SourceLevel& level);
    [[nodiscard]] std::string open(const PictureOptions& options, const std::filesystem::path& root);

    const editing::Document& document_;
    pipeline::FileSearch search_;
    std::vector<std::string> errors_;
    /// The watcher's thread reads the images.
    std::mutex mutex_;
    std::map<std::pair<std::string, pipeline::TextureUse>, std::string> images_;
    bool has_new_images_ = false;
    OpenAssets assets_;
    std::shared_ptr<Made> made_;
    /// Of the source folder's files in the library.
    std::string folder_;
    Watcher watcher_{assets_};
    World world_{assets_.cache()};
    std::map<std::string, Handle<Model>> models_;
    std::optional<std::uint64_t> baked_revision_;
    bool has_shadows_ = false;
    std::stop_source stop_;
    std::future<pipeline::Bytes> baking_;
};

} // namespace kiln::tool
