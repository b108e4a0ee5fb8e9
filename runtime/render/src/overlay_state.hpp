#pragma once

#include <vector>

#include <imgui.h>

#include "kiln/draw_list.hpp"
#include "kiln/overlay.hpp"

namespace kiln {

namespace render {

/// A texture that an overlay's frame shows, kept in memory by one of the two.
struct OverlayImage {
    Handle<Texture> cached;
    std::optional<DynamicTexture> dynamic;

    [[nodiscard]] Drawn<Texture> drawn() const {
        return dynamic ? Drawn<Texture>{&dynamic->texture(), dynamic->id(), &dynamic->changes()}
                       : Drawn<Texture>{cached.get(), cached.hash()};
    }
};

} // namespace render

struct Overlay::State {
    struct Rectangle {
        glm::vec2 low;
        glm::vec2 high;
    };

    OverlaySettings settings;
    ImGuiContext* context = nullptr;
    /// The game's own, while a frame has taken its place.
    ImGuiContext* displaced = nullptr;
    /// The same font, ever larger.
    std::vector<ImFont*> fonts;
    ImVector<ImWchar> characters;
    /// By their numbers in ImGui's draw lists. The first has the fonts.
    std::vector<render::OverlayImage> images;
    Input input;
    /// Pixels in one of the caller's units.
    float scale = 1.0F;
    glm::vec2 pressed_at{-1.0F};
    bool in_frame = false;
    bool on_button = false;

    State();
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State();

    [[nodiscard]] Result<void> load_fonts();
    /// What items are added to. Null outside a frame.
    [[nodiscard]] ImDrawList* canvas() const;
    [[nodiscard]] Rectangle rectangle_at(const Place& place, glm::vec2 pixels) const;
    void add_image(const Place& place, glm::vec2 size, render::OverlayImage image, const ImageStyle& style);
    /// Makes the game's context the current one again.
    void give_way() const;
    /// Ends the frame. Null if none was begun.
    [[nodiscard]] const ImDrawData* finish();
};

} // namespace kiln
