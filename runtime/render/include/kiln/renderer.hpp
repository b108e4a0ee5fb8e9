#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "kiln/environment.hpp"
#include "kiln/scene.hpp"

namespace kiln {

class Overlay;
class World;

/// Where skinned meshes are deformed.
enum class Skinning : std::uint8_t { Gpu, Cpu };

/// What a renderer shows of each surface: its shaded colour, or one input of the shading. Numbers from 0 to 1 become
/// the bytes 0 to 255. In any but `Shaded`, transparent surfaces are drawn opaque.
enum class Channel : std::uint8_t {
    Shaded,
    /// The base colour, with its texture and the vertex colours.
    Albedo,
    /// The normal in the world, with the normal map. Each of x, y and z goes from -1 to 1.
    Normal,
    Roughness,
    Metallic,
    Occlusion,
    Emissive,
    VertexColor,
    /// The first UV set as red and green, with a check pattern of eighths in blue.
    Uv,
    /// Texels per metre, of the base colour texture or else another: blue at 32, cyan at 128, green at 512, yellow at
    /// 2,048 and red at 8,192. A surface with no texture is grey.
    TexelDensity,
    /// A hue for each joint of a mesh, mixed by the weights. A rigid mesh is grey.
    SkinWeights,
};

/// Settings for a `Renderer`. Any of them can be changed between frames.
struct RenderSettings {
    /// The number of bytes of meshes and textures to keep in video memory. A mesh that does not fit is uploaded again
    /// for each pass, and a texture that does not fit loses its largest mips. Only mips of up to 64 texels, and
    /// textures without mips, can exceed the budget while they are in use.
    std::uint64_t video_budget = 512 << 20;
    /// MSAA samples per pixel. 1 turns it off. It is clamped to what the driver supports.
    std::uint32_t samples = 4;
    /// Anisotropic filtering, from 1 to 16. Higher values keep textures sharp at shallow angles.
    float anisotropy = 8.0F;
    /// The distance from the camera, in metres, at which the sun's shadows end. A shorter distance makes them sharper.
    float shadow_distance = 80.0F;
    /// The number of shadow cascades, from 1 to 4.
    std::uint32_t shadow_maps = 3;
    /// The width of each shadow map in texels, from 16 to 4,096.
    std::uint32_t shadow_size = 2048;
    /// With `Skinning::Cpu`, each instance is a draw call of its own, and its vertices are uploaded in each pass.
    Skinning skinning = Skinning::Gpu;
    /// If set, BC7 textures are decoded before they are given to Mesa's software driver, which then draws ten times as
    /// fast. They count against the budget at their compressed size. A change affects only later uploads.
    bool decodes_for_software = true;
    /// Draws the triangles' edges on top of the surfaces.
    bool wireframe = false;
    /// Decodes a mip of an ASTC texture into four bytes per texel, for a driver that lacks ASTC, as most desktop ones
    /// do. Without it, such a texture is white there, and `Renderer::errors` names it.
    void (*decode_astc)(const Texture& texture, const Mip& mip, std::span<std::uint8_t> rgba) = nullptr;
    /// What to show of each surface.
    Channel channel = Channel::Shaded;
};

/// Counters for the last scene that was drawn, and any overlays after it.
struct FrameStats {
    /// The draw calls of all passes.
    std::uint64_t draw_calls = 0;
    /// The instances in the camera's view, and their triangles.
    std::uint64_t instances = 0;
    std::uint64_t triangles = 0;
    /// The triangles drawn into all shadow maps.
    std::uint64_t shadow_triangles = 0;
    /// The number of times that a mesh, or a part of one, was uploaded.
    std::uint64_t mesh_uploads = 0;
    /// The number of times that a texture, or a part of one, was uploaded.
    std::uint64_t texture_uploads = 0;
    /// The bytes of all those uploads.
    std::uint64_t bytes_uploaded = 0;
    /// Meshes in use that do not fit the budget, and are uploaded for each pass.
    std::uint64_t streamed_meshes = 0;
    /// Textures in use that lack their largest mips in video memory.
    std::uint64_t reduced_textures = 0;
    /// The bytes in video memory that count against the budget.
    std::uint64_t resident_bytes = 0;
    /// Meshes and textures that wait for `ResourceCache::pump`.
    std::uint64_t pending = 0;
};

/// An image that was read back from the renderer.
struct Picture {
    /// The size in pixels.
    glm::uvec2 size{0};
    /// Four bytes per pixel, in rows from the top. Colours are sRGB, and alpha is not premultiplied.
    std::vector<std::uint8_t> rgba;
};

/// Draws scenes with the current OpenGL 4.5 context, which may come from `Window`, from `Offscreen` or from the game.
/// It draws into a framebuffer of its own. Afterwards the OpenGL state that it changed is back at its defaults, except
/// for the viewport.
class Renderer {
public:
    /// Creates a renderer on the current context. Fails if that is not OpenGL 4.5 or later.
    [[nodiscard]] static Result<Renderer> create(const RenderSettings& settings = {});
    /// A renderer can be moved but not copied.
    Renderer(Renderer&& other) noexcept;
    Renderer& operator=(Renderer&& other) noexcept;
    ~Renderer();

    /// Returns the renderer's settings, to read or change.
    [[nodiscard]] RenderSettings& settings();

    /// Draws a scene into a new picture of the camera's size. Fails if that size is zero or too large, or if the sky's
    /// texture is not a cube map. A mesh or texture that fails to load is left out, and reported by `errors`.
    Result<void> draw(Scene& scene, const Camera& camera, const Environment& environment = {});
    /// Draws a world as for a scene, with its own environment, terrain and particles, and culled by its portals.
    Result<void> draw(World& world, const Camera& camera);
    /// Ends the overlay's frame and draws it over the last picture. If their sizes differ, it is drawn over black.
    Result<void> draw(Overlay& overlay);

    /// Returns the counters of the last frame.
    [[nodiscard]] const FrameStats& stats() const;
    /// Returns the load errors of the last scene that was drawn, and of the last overlay on it. See `DrawList::errors`.
    [[nodiscard]] std::span<const Error> errors() const;

    /// Waits for the GPU to finish, and returns a copy of the picture.
    [[nodiscard]] Picture read_picture();
    /// Copies the picture to an OpenGL framebuffer of this size, which must not be multisampled. Framebuffer 0 is the
    /// window's.
    void present(glm::uvec2 size, std::uint32_t framebuffer = 0);

private:
    struct State;
    explicit Renderer(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace kiln
