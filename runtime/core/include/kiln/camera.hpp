#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "kiln/math.hpp"

namespace kiln {

/// The conventions of a graphics API's clip space.
enum class ClipSpace : std::uint8_t {
    /// Depth runs from -1 at the near plane to 1 at the far plane, and +Y is up.
    OpenGl,
    /// Depth runs from 0 to 1, and +Y is up. Metal and WebGPU are the same.
    Direct3d,
    /// Depth runs from 0 to 1, and +Y is down.
    Vulkan,
};

/// A perspective or orthographic camera. It looks along its own -Z axis, with +Y up.
struct Camera {
    /// The camera's position and orientation in the world.
    glm::vec3 position{0.0F};
    glm::quat rotation{1.0F, 0.0F, 0.0F, 0.0F};
    /// The vertical field of view, in degrees.
    float field_of_view = 50.0F;
    /// If this is not 0, the projection is orthographic, and the view is this many metres high.
    float parallel_height = 0.0F;
    /// The distances to the near and far clip planes, in metres.
    float near_distance = 0.1F;
    float far_distance = 2000.0F;
    /// The size of the picture, in pixels.
    glm::uvec2 size{1280, 720};

    /// Turns the camera towards a point in the world, keeping +Y up.
    void look_at(const glm::vec3& target);

    /// Returns the matrix from world space to camera space.
    [[nodiscard]] glm::mat4 view_matrix() const;
    /// Returns the matrix from camera space to clip space.
    [[nodiscard]] glm::mat4 projection_matrix(ClipSpace space = ClipSpace::OpenGl) const;

    /// Returns where a world point appears, in pixels from the top left, or nothing if it is behind the camera.
    [[nodiscard]] std::optional<glm::vec2> project(const glm::vec3& point) const;
    /// Returns the ray through a pixel (counted from the top left), from the near plane to the far plane.
    [[nodiscard]] Ray ray_through(const glm::vec2& pixel) const;
};

/// A view frustum and a pixel scale: what a scene needs in order to cull and to select LODs.
struct View {
    /// The frustum's planes, each with a unit normal that points inwards. A point is inside if dot(plane, vec4(point,
    /// 1)) >= 0 for all six.
    std::array<glm::vec4, 6> planes{};
    /// The camera's position in the world.
    glm::vec3 eye{0.0F};
    /// At a given distance from the eye, one pixel is `pixel_size + pixel_growth * distance` metres wide.
    float pixel_size = 0.0F;
    float pixel_growth = 0.0F;

    /// If false, collecting this view reuses each instance's current LOD and changes none. Use it for a second view of
    /// the same scene, such as a map or a mirror.
    bool chooses_lods = true;

    /// Makes a view whose planes cull nothing.
    View() = default;
    /// Makes the view of a camera. It is implicit, so a `Camera` can be passed wherever a `View` is expected.
    View(const Camera& camera);

    /// Makes a view from a game's own matrices and the picture's height in pixels. Clip-space depth may run from -1 to
    /// 1 or from 0 to 1.
    View(const glm::mat4& view, const glm::mat4& projection, float height);

    /// Returns false if the box is empty or wholly outside one of the planes. The test is conservative: a box near a
    /// corner of the frustum may pass without being visible.
    [[nodiscard]] bool may_see(const Box& box) const {
        for (const glm::vec4& plane : planes) {
            const glm::vec3 innermost(plane.x < 0.0F ? box.min.x : box.max.x, plane.y < 0.0F ? box.min.y : box.max.y,
                                      plane.z < 0.0F ? box.min.z : box.max.z);
            if (glm::dot(glm::vec3(plane), innermost) + plane.w < 0.0F) {
                return false;
            }
        }
        return !box.empty();
    }

    /// Returns a copy that culls by another world-to-clip matrix, such as a light's, and still selects the same LODs.
    [[nodiscard]] View culled_by(const glm::mat4& to_clip) const;
};

/// Selects a LOD, given the errors of all LODs in rising order and the largest error that is `allowed`. To avoid
/// flicker, it switches from `current` to a finer LOD at once, but to a coarser one only when that one's error is
/// within `allowed * (1 - hysteresis)`.
[[nodiscard]] inline std::size_t choose_lod(std::span<const float> errors, float allowed, std::size_t current,
                                            float hysteresis) {
    std::size_t fitting = 0;
    std::size_t well_within = 0;
    for (std::size_t lod = 1; lod < errors.size(); ++lod) {
        fitting += errors[lod] <= allowed ? 1 : 0;
        well_within += errors[lod] <= allowed * (1 - hysteresis) ? 1 : 0;
    }
    return glm::min(glm::max(current, well_within), fitting);
}

} // namespace kiln
