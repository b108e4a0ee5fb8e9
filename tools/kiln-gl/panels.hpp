#pragma once

#include <array>

#include "guides.hpp"
#include "kiln/renderer.hpp"
#include "watcher.hpp"

namespace kiln::tool {

/// The viewer's two side panels, in Dear ImGui. Call them within an overlay's frame.
class Panels {
public:
    Panels(Exhibit& exhibit, Renderer& renderer, Guides& guides, const ResourceCache& cache)
        : exhibit_(exhibit), renderer_(renderer), guides_(guides), cache_(cache) {}

    /// The size of what they leave free of a window. In a narrow one they start folded up, and leave all of it.
    [[nodiscard]] static glm::uvec2 room_between(glm::uvec2 window);

    /// Returns the model that was picked, by the list or by the keys for up and down.
    [[nodiscard]] std::optional<std::string> list_models(const Watcher::Listing& listing, const Input& input);
    void show_model(const Watcher::Listing& listing, const Input& input);

private:
    using Filter = std::array<char, 128>;

    void begin_panel(const char* title, bool on_right, const Input& input);
    void show_lods();
    void show_switches();
    void show_sets(const std::vector<std::string>& sets);
    void show_clips();
    void show_playback();
    void show_figures(float seconds);

    Exhibit& exhibit_;
    Renderer& renderer_;
    Guides& guides_;
    const ResourceCache& cache_;
    Filter model_filter_{};
    Filter clip_filter_{};
    /// For each side, whether the window was too narrow in the frame before.
    std::array<bool, 2> narrow_{};
    bool scroll_to_model_ = true;
    float frame_seconds_ = 0.0F;
};

} // namespace kiln::tool
