#pragma once

#include "kiln-gl/preview/watcher.hpp"
#include "kiln-gl/preview/widgets.hpp"
#include "kiln-gl/view/guides.hpp"
#include "kiln/renderer.hpp"

namespace kiln::tool {

/// The viewer's two side panels, in Dear ImGui. Call them within an overlay's frame.
class Panels {
public:
    Panels(ModelPreview& preview, Renderer& renderer, Guides& guides, const ResourceCache& cache)
        : preview_(preview), renderer_(renderer), guides_(guides), cache_(cache) {}

    /// Returns the model that was picked, by the list or by the keys for up and down.
    [[nodiscard]] std::optional<std::string> list_models(const Watcher::Listing& listing, const Input& input);
    void show_model(const Watcher::Listing& listing, const Input& input);

private:
    void show_lods();
    void show_switches();
    void show_sets(const std::vector<std::string>& sets);
    void show_clips();
    void show_playback();

    ModelPreview& preview_;
    Renderer& renderer_;
    Guides& guides_;
    const ResourceCache& cache_;
    SidePanels sides_;
    FrameStatistics statistics_;
    FilterText model_filter_{};
    FilterText clip_filter_{};
    bool scroll_to_model_ = true;
};

} // namespace kiln::tool
