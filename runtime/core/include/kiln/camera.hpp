#pragma once

#include <array>
#include <optional>
#include <span>

#include "kiln/math.hpp"

namespace kiln {

/// It looks along its own -Z, with +Y up.
struct Camera {
    glm::vec3 position{0.0F};
    glm::quat rotation{1.0F, 0.0F, 0.0F, 0.0F};
    /// In degrees, from the bottom of the picture to its top.
    float field_of_view = 50.0F;
    /// If it is not 0, the view is parallel, and this many metres high.
    float parallel_height = 0.0F;
    float near_distance = 0.1F;
    float far_distance = 2000.0F;
    /// Of the picture, in pixels.
    glm::uvec2 size{1280, 720};

    void look_at(const glm::vec3& target);

    [[nodiscard]] glm::mat4 view_matrix() const;
    /// With depth from -1 at the near plane to 1 at the far one.
    [[nodiscard]] glm::mat4 projection_matrix() const;

    /// Where a point of the world is seen, in pixels from the top left. Nothing if it is behind the camera.
    [[nodiscard]] std::optional<glm::vec2> project(const glm::vec3& point) const;
    /// What is seen at such a pixel, from the near plane to the far one.
    [[nodiscard]] Ray ray_through(const glm::vec2& pixel) const;
};

/// What a scene needs to know of a camera.
struct View {
    /// Each has a unit normal that points inwards. A point is inside where dot(plane, (point, 1)) >= 0 for all.
    std::array<glm::vec4, 6> planes{};
    glm::vec3 eye{0.0F};
    /// A pixel is `pixel_size + pixel_growth * distance` metres wide at that distance from the eye.
    float pixel_size = 0.0F;
    float pixel_growth = 0.0F;

    /// Off, it draws the LODs that were last chosen, as a map or a mirror may, and changes none.
    bool chooses_lods = true;

    View() = default;
    /// A camera can be given wherever a view is asked for.
    View(const Camera& camera);

    /// From a game's own matrices, with depth from -1 or from 0 to 1, and the picture's height in pixels.
    View(const glm::mat4& view, const glm::mat4& projection, float height);

    /// Whether no plane has the box wholly outside.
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

    /// Culls by another matrix from the world to clip space, such as a light's, and still chooses the same LODs.
    [[nodiscard]] View culled_by(const glm::mat4& to_clip) const;
};

/// The LOD for one whose error may be `allowed`, given the rising errors of all. It leaves `current` for a finer one at
/// once, and for a coarser one only when that is within `allowed * (1 - hysteresis)`, so that nothing flickers.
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
