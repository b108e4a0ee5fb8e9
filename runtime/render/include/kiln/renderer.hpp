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

enum class Skinning : std::uint8_t { Gpu, Cpu };

/// Any of these can be changed between frames.
struct RenderSettings {
    /// Bytes of meshes and textures that stay in video memory. Other meshes are sent again for each pass, and other
    /// textures lose their largest mips. Only the mips of 64 texels or fewer, and textures that have no others, can
    /// take it past this, while they are in use.
    std::uint64_t video_budget = 512 << 20;
    /// A pixel, for smooth edges: 1 for none, and no more than the driver has.
    std::uint32_t samples = 4;
    /// From 1 to 16. More keeps textures sharp that are seen at a slant.
    float anisotropy = 8.0F;
    /// Metres from the camera at which the sun's shadows end. Less makes them sharper.
    float shadow_distance = 80.0F;
    /// From 1 to 4 maps, each for a stretch of that distance, and each from 16 to 4,096 texels wide.
    std::uint32_t shadow_maps = 3;
    std::uint32_t shadow_size = 2048;
    /// On the CPU, each pose's vertices are sent in each pass and each instance is a draw of its own.
    Skinning skinning = Skinning::Gpu;
    /// Mesa's software driver is given BC7 textures decoded, as it then draws ten times as fast. They count against the
    /// budget as they were. A change holds for those that are sent after it.
    bool decodes_for_software = true;
    /// Draws the triangles' edges over them.
    bool wireframe = false;
};

/// Of the last scene that was drawn, and any overlays since.
struct FrameStats {
    /// Of all passes.
    std::uint64_t draw_calls = 0;
    /// Instances in the camera's view, and their triangles.
    std::uint64_t instances = 0;
    std::uint64_t triangles = 0;
    /// Of all the shadow maps.
    std::uint64_t shadow_triangles = 0;
    /// One for each time that any of a mesh, or of a texture, was sent; and the bytes of both.
    std::uint64_t mesh_uploads = 0;
    std::uint64_t texture_uploads = 0;
    std::uint64_t bytes_uploaded = 0;
    /// Meshes in use that do not stay in video memory, and textures in use that lack mips there.
    std::uint64_t streamed_meshes = 0;
    std::uint64_t reduced_textures = 0;
    /// What counts against the budget.
    std::uint64_t resident_bytes = 0;
    /// Meshes and textures that wait for the cache's `pump`.
    std::uint64_t pending = 0;
};

struct Picture {
    glm::uvec2 size{0};
    /// sRGB and plain alpha, four bytes a pixel, in rows from the top.
    std::vector<std::uint8_t> rgba;
};

/// Draws scenes with the OpenGL 4.5 context that is current: a `Window`'s, an `Offscreen`'s, or a game's own. It draws
/// into a picture of its own, and leaves the context's settings as a new one has them, apart from the viewport.
class Renderer {
public:
    [[nodiscard]] static Result<Renderer> create(const RenderSettings& settings = {});
    Renderer(Renderer&& other) noexcept;
    Renderer& operator=(Renderer&& other) noexcept;
    ~Renderer();

    [[nodiscard]] RenderSettings& settings();

    /// Makes a new picture of the camera's size. It fails for a camera that has no picture or too large a one, and for
    /// a sky that is no cube. A mesh or a texture that cannot be loaded is left out, and is in `errors`.
    Result<void> draw(Scene& scene, const Camera& camera, const Environment& environment = {});
    /// The same in the world's own environment, through its portals, with its terrain and its particles.
    Result<void> draw(World& world, const Camera& camera);
    /// Ends the overlay's frame and draws it over the picture, or over black if that has another size.
    Result<void> draw(Overlay& overlay);

    [[nodiscard]] const FrameStats& stats() const;
    /// Of the last scene, as `DrawList::errors`.
    [[nodiscard]] std::span<const Error> errors() const;

    /// Waits for the picture, and copies it.
    [[nodiscard]] Picture read_picture();
    /// Copies it to an OpenGL framebuffer of that size that has no multisampling; 0 is the window's.
    void present(glm::uvec2 size, std::uint32_t framebuffer = 0);

private:
    struct State;
    explicit Renderer(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace kiln
