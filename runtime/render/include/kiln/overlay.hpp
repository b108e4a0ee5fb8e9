#pragma once

// Text and sprites over the picture. Colours here are sRGB with plain alpha, as a paint program shows them.

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "kiln/camera.hpp"
#include "kiln/dynamic_texture.hpp"
#include "kiln/handle.hpp"
#include "kiln/input.hpp"

namespace kiln {

struct OverlaySettings {
    /// Sizes and offsets are those for a picture of this height, and grow with it. With 0 they are pixels.
    float reference_height = 720.0F;
    /// A TrueType or OpenType font that the game trusts. With none, it is Dear ImGui's own, which has only Latin-1.
    Blob font;
    /// In UTF-8, those that are needed beyond Latin and Cyrillic.
    std::string characters;
};

enum class Anchor : std::uint8_t { TopLeft, Top, TopRight, Left, Centre, Right, BottomLeft, Bottom, BottomRight };

/// An item's own anchor is put on the picture's, and then moved: x to the right, y down.
struct Place {
    Anchor anchor = Anchor::TopLeft;
    glm::vec2 offset{0.0F};
    /// In place of the picture's anchor, as from `Camera::project` for a name over a head.
    std::optional<glm::vec2> pixel;
};

struct TextStyle {
    /// The height of a line.
    float size = 24.0F;
    glm::vec4 color{1.0F};
    /// Keeps it readable on any ground.
    bool shadow = true;
};

struct ImageStyle {
    glm::vec4 tint{1.0F};
    /// The part of the texture that is shown.
    glm::vec2 top_left{0.0F};
    glm::vec2 bottom_right{1.0F};
};

struct BoxStyle {
    glm::vec4 color{0.08F, 0.09F, 0.12F, 0.8F};
    /// A bar's filled part, or a button under the pointer.
    glm::vec4 accent{0.85F, 0.4F, 0.15F, 1.0F};
    /// The radius of its corners.
    float rounding = 5.0F;
};

/// Call `begin`, add the frame's items from back to front, and pass it to `Renderer::draw`. At other times an item is
/// ignored. In between, its Dear ImGui context is the current one, so a game that links `kiln::imgui` can add ImGui's
/// own windows. Afterwards the context that was current before is so again.
class Overlay {
public:
    [[nodiscard]] static Result<Overlay> create(const OverlaySettings& settings = {});
    Overlay(Overlay&& other) noexcept;
    Overlay& operator=(Overlay&& other) noexcept;
    ~Overlay();

    void begin(const Input& input);

    /// UTF-8, of one line or more.
    void label(const Place& place, std::string_view text, const TextStyle& style = {});
    /// An empty handle, or a cube, shows nothing.
    void image(const Place& place, glm::vec2 size, const Handle<Texture>& texture, const ImageStyle& style = {});
    void image(const Place& place, glm::vec2 size, const DynamicTexture& texture, const ImageStyle& style = {});
    void box(const Place& place, glm::vec2 size, const BoxStyle& style = {});
    /// Filled from the left by `share`, from 0 to 1.
    void bar(const Place& place, glm::vec2 size, float share, const BoxStyle& style = {});
    /// Returns true in the frame in which the left button, having gone down on it, comes up on it.
    bool button(const Place& place, glm::vec2 size, std::string_view text, const BoxStyle& style = {},
                const TextStyle& text_style = {});
    /// Between two points of the world, in front of all that is there.
    void line(const Camera& camera, glm::vec3 from, glm::vec3 to, const glm::vec4& color, float width = 1.5F);

    /// Whether the pointer is on one of this frame's buttons or on an ImGui window, and whether that takes the keys.
    [[nodiscard]] bool wants_pointer() const;
    [[nodiscard]] bool wants_keys() const;

    struct State;

private:
    friend class Renderer;
    explicit Overlay(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace kiln
