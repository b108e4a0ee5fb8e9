#pragma once

// The arguments and results of collision queries on a `World` or a `Terrain`. Triangles are hit from both sides. A mesh
// is only a surface, so a box that is wholly inside a mesh does not touch it.

#include <cmath>
#include <cstdint>

#include "kiln/draw_list.hpp"
#include "kiln/math.hpp"

namespace kiln {

/// An oriented box.
struct Cuboid {
    /// The middle of the box, in the world.
    glm::vec3 centre{0.0F};
    /// Half the length of each side.
    glm::vec3 half{0.0F};
    /// The box's orientation.
    glm::quat rotation{1.0F, 0.0F, 0.0F, 0.0F};

    /// Makes a cuboid of no size at the origin.
    Cuboid() = default;
    /// Converts an axis-aligned box, so that a `Box` can be passed wherever a `Cuboid` is expected. An empty box gives
    /// a cuboid that touches nothing.
    Cuboid(const Box& box) : centre(box.empty() ? glm::vec3(NAN) : box.centre()), half(box.size() / 2.0F) {}
    /// Makes the cuboid of `box` transformed by `matrix`, such as a tag's. The matrix must have no shear.
    Cuboid(const Box& box, const glm::mat4& matrix);

    /// Returns the axis-aligned box around the cuboid.
    [[nodiscard]] Box bounds() const;
};

/// The result of a ray cast or a sweep.
struct Hit {
    /// The instance that was hit, or an empty id for the terrain.
    InstanceId instance;
    /// The distance in metres along the ray, or that the cuboid moved before it touched.
    float distance = 0.0F;
    /// For a ray, the point that was hit. For a sweep, the cuboid's centre at the moment of contact, which is not the
    /// point of contact.
    glm::vec3 point{0.0F};
    /// The unit normal of the surface, facing against the ray or the motion.
    glm::vec3 normal{0.0F, 1.0F, 0.0F};
    /// Set if a mesh of the instance could not be loaded, so that its bounding box was hit in its place.
    bool is_bounding_box = false;
};

/// Collision layers. Each instance belongs to some of 32 layers, given as the bits of a mask.
namespace layers {
/// The layer that an instance starts in.
inline constexpr std::uint32_t solid = 1;
/// The layer of the placements whose objects are not solid.
inline constexpr std::uint32_t decoration = 2;
/// The layer of the terrain.
inline constexpr std::uint32_t terrain = 4;
/// The lowest bit that a game may use for layers of its own. All higher bits are free too.
inline constexpr std::uint32_t game = 256;
/// The mask of all layers.
inline constexpr std::uint32_t all = UINT32_MAX;
} // namespace layers

/// Limits what a collision query can hit. Hidden instances are never hit.
struct Filter {
    /// The layers to test.
    std::uint32_t layers = layers::solid | layers::terrain;
    /// An instance to skip together with its descendants, such as the character that asks and the weapon that it holds.
    InstanceId ignored;
};

} // namespace kiln
