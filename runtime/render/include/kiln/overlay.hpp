#pragma once

// Text and sprites over the picture. Colours here are sRGB and not premultiplied, as in a paint program.

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "kiln/camera.hpp"
#include "kiln/dynamic_texture.hpp"
#include "kiln/handle.hpp"
#include "kiln/input.hpp"

namespace kiln {

/// Settings for `Overlay::create`.
struct OverlaySettings {
    /// Sizes and offsets are given for a picture of this height in pixels, and scale with the real height. With 0 they
    /// are plain pixels.
    float reference_height = 720.0F;
    /// A TrueType or OpenType font. It is parsed without checks, so use only one that the game ships. If it is empty,
    /// Dear ImGui's built-in font is used, which has only Latin-1.
    Blob font;
    /// Further characters to load from the font, beyond Latin and Cyrillic, in UTF-8.
    std::string characters;
    /// Enlarges the font and the spacing of Dear ImGui's own widgets, from 0.5 to 4. See `Window::content_scale`.
    float widget_scale = 1.0F;
};

/// A corner, the middle of an edge, or the centre of a rectangle.
enum class Anchor : std::uint8_t { TopLeft, Top, TopRight, Left, Centre, Right, BottomLeft, Bottom, BottomRight };

/// Where an overlay item goes. The item's anchor point is put on the same anchor point of the picture, and then moved
/// by `offset`.
struct Place {
    /// The anchor point, on both the item and the picture.
    Anchor anchor = Anchor::TopLeft;
    /// A shift, with x to the right and y down.
    glm::vec2 offset{0.0F};
    /// If set, the item's anchor point goes on this pixel instead. Use `Camera::project` to put a label over an object.
    std::optional<glm::vec2> pixel;
};

/// How text is drawn.
struct TextStyle {
    /// The height of a line.
    float size = 24.0F;
    /// The text's colour.
    glm::vec4 color{1.0F};
    /// Adds a drop shadow, which keeps the text readable on any background.
    bool shadow = true;
};

/// How an image is drawn.
struct ImageStyle {
    /// A colour that multiplies the image.
    glm::vec4 tint{1.0F};
    /// The part of the texture to show, as UV coordinates.
    glm::vec2 top_left{0.0F};
    glm::vec2 bottom_right{1.0F};
};

/// How a box, bar or button is drawn.
struct BoxStyle {
    /// The background colour.
    glm::vec4 color{0.08F, 0.09F, 0.12F, 0.8F};
    /// The colour of a bar's filled part, or of a button under the pointer.
    glm::vec4 accent{0.85F, 0.4F, 0.15F, 1.0F};
    /// The radius of the corners.
    float rounding = 5.0F;
};

/// An immediate-mode layer of text and sprites. Each frame, call `begin`, add items from back to front, and pass the
/// overlay to `Renderer::draw`. Items that are added at any other time are ignored.
///
/// Between those two calls the overlay's Dear ImGui context is current, so a game that links `kiln::imgui` can add
/// ImGui windows. The previous context is restored afterwards.
class Overlay {
public:
    /// Creates an overlay. Fails if the font cannot be used.
    [[nodiscard]] static Result<Overlay> create(const OverlaySettings& settings = {});
    /// An overlay can be moved but not copied.
    Overlay(Overlay&& other) noexcept;
    Overlay& operator=(Overlay&& other) noexcept;
    ~Overlay();

    /// Starts a frame with this input and picture size.
    void begin(const Input& input);

    /// Adds UTF-8 text, which may have several lines.
    void label(const Place& place, std::string_view text, const TextStyle& style = {});
    /// Adds an image. An empty handle or a cube map shows nothing.
    void image(const Place& place, glm::vec2 size, const Handle<Texture>& texture, const ImageStyle& style = {});
    /// Adds an image of a dynamic texture.
    void image(const Place& place, glm::vec2 size, const DynamicTexture& texture, const ImageStyle& style = {});
    /// Adds a dynamic texture to the current Dear ImGui window, as `ImGui::Image` would. `size` is in pixels.
    void widget_image(glm::vec2 size, const DynamicTexture& texture);
    /// Adds a filled rectangle.
    void box(const Place& place, glm::vec2 size, const BoxStyle& style = {});
    /// Adds a progress bar, filled from the left by `share`, from 0 to 1.
    void bar(const Place& place, glm::vec2 size, float share, const BoxStyle& style = {});
    /// Adds a button. Returns true in the frame in which the left mouse button is released on it, if it was also
    /// pressed on it.
    bool button(const Place& place, glm::vec2 size, std::string_view text, const BoxStyle& style = {},
                const TextStyle& text_style = {});
    /// Adds a line between two points of the world. It is drawn in front of the scene.
    void line(const Camera& camera, glm::vec3 from, glm::vec3 to, const glm::vec4& color, float width = 1.5F);

    /// Returns whether the pointer is over one of this frame's buttons or an ImGui window, so that the game should
    /// ignore it.
    [[nodiscard]] bool wants_pointer() const;
    /// Returns whether an ImGui window takes the keyboard, so that the game should ignore it.
    [[nodiscard]] bool wants_keys() const;

    /// Internal to kiln.
    struct State;

private:
    friend class Renderer;
    explicit Overlay(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace kiln
