#pragma once

// What a `World` and a `Terrain` are asked about, and answer with. A triangle is hit from either side. A mesh is a
// surface, so what is wholly inside one does not touch it.

#include <cmath>
#include <cstdint>

#include "kiln/draw_list.hpp"
#include "kiln/math.hpp"

namespace kiln {

/// A box that may be turned.
struct Cuboid {
    glm::vec3 centre{0.0F};
    /// Half of each side.
    glm::vec3 half{0.0F};
    glm::quat rotation{1.0F, 0.0F, 0.0F, 0.0F};

    Cuboid() = default;
    /// A box can be given wherever a cuboid is asked for. An empty one is nowhere, and touches nothing.
    Cuboid(const Box& box) : centre(box.empty() ? glm::vec3(NAN) : box.centre()), half(box.size() / 2.0F) {}
    /// As a matrix with no shear places it, such as a tag's.
    Cuboid(const Box& box, const glm::mat4& matrix);

    [[nodiscard]] Box bounds() const;
};

struct Hit {
    /// None for the terrain.
    InstanceId instance;
    /// Metres along the ray, or that the cuboid moves before it touches.
    float distance = 0.0F;
    /// Where the ray ends. Of a sweep it is where the cuboid's centre then is, and not where they touch.
    glm::vec3 point{0.0F};
    /// Of unit length, and against what came.
    glm::vec3 normal{0.0F, 1.0F, 0.0F};
    /// Set if a mesh of the instance could not be loaded, so that its bounding box was hit in its place.
    bool is_bounding_box = false;
};

/// Each instance is in some of 32 layers, as bits. All from `layers::game` on are a game's to use.
namespace layers {
/// Where an instance is at first.
inline constexpr std::uint32_t solid = 1;
/// The placements of objects that are not solid.
inline constexpr std::uint32_t decoration = 2;
inline constexpr std::uint32_t terrain = 4;
inline constexpr std::uint32_t game = 256;
inline constexpr std::uint32_t all = UINT32_MAX;
} // namespace layers

/// What a query may find. It never finds what is hidden.
struct Filter {
    std::uint32_t layers = layers::solid | layers::terrain;
    /// With all under it: the one who asks, and what that one holds.
    InstanceId ignored;
};

} // namespace kiln
