#pragma once

#include "kiln-gl/preview/watcher.hpp"
#include "kiln-gl/preview/widgets.hpp"
#include "kiln-gl/view/guides.hpp"
#include "kiln-gl/view/look.hpp"
#include "kiln-gl/view/texture_view.hpp"
#include "kiln/renderer.hpp"

namespace kiln::tool {

/// The viewer's two side panels, in Dear ImGui. Call them within an overlay's frame.
class Panels {
public:
    Panels(ModelPreview& preview, Renderer& renderer, Guides& guides, Look& look, ResourceCache& cache)
        : preview_(preview), renderer_(renderer), guides_(guides), look_(look), cache_(cache) {}

    /// Returns the model that was picked, by the list or by the keys for up and down.
    [[nodiscard]] std::optional<std::string> list_models(const Watcher::Listing& listing, const Input& input);
    void show_model(const Watcher::Listing& listing, const Input& input);

    /// The texture that was picked from a material, which is shown in the model's place until this is emptied.
    Handle<Texture> texture;
    TextureView texture_view;

private:
    void show_parts();
    void show_lods();
    void show_switches();
    void show_sets(const std::vector<std::string>& sets);
    void show_clips();
    void show_playback();

    ModelPreview& preview_;
    Renderer& renderer_;
    Guides& guides_;
    Look& look_;
    ResourceCache& cache_;
    SidePanels sides_;
    FrameStatistics statistics_;
    FilterText model_filter_{};
    FilterText clip_filter_{};
    bool scroll_to_model_ = true;
};

} // namespace kiln::tool
