#pragma once

#include <cstddef>
#include <limits>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

// kiln's types hold glm's, and the library is compiled with glm's default layout. A game that changed that layout would
// read other numbers than kiln wrote.
#if defined(GLM_FORCE_QUAT_DATA_WXYZ) || defined(GLM_FORCE_QUAT_DATA_XYZW) || defined(GLM_FORCE_QUAT_CTOR_XYZW)
#error "kiln needs glm's default quaternion: remove the GLM_FORCE_QUAT_... macro from the files that include kiln"
#endif
static_assert(glm::defaultp == glm::packed_highp && sizeof(glm::vec3) == 12 && alignof(glm::vec4) == 4,
              "kiln needs glm's default packed types: remove GLM_FORCE_DEFAULT_ALIGNED_GENTYPES, and name the aligned "
              "types (glm::aligned_vec4) where you want them");
static_assert(offsetof(glm::quat, x) == 0, "kiln needs a glm that stores quaternions as x, y, z, w");

namespace kiln {

/// A scale, then a rotation, then a translation. kiln's space is right-handed with +Y up, and is measured in metres.
struct Transform {
    /// The translation, in metres.
    glm::vec3 translation{0.0F};
    /// The rotation, as a unit quaternion.
    glm::quat rotation{1.0F, 0.0F, 0.0F, 0.0F};
    /// The scale along each axis. A negative value mirrors.
    glm::vec3 scale{1.0F};
};

/// An axis-aligned bounding box. A default one is empty.
struct Box {
    /// The corners with the smallest and the largest coordinates.
    glm::vec3 min{std::numeric_limits<float>::max()};
    glm::vec3 max{std::numeric_limits<float>::lowest()};

    /// Returns whether the box contains no point at all.
    [[nodiscard]] bool empty() const { return min.x > max.x; }
    /// Returns the length of each side, or zeros if the box is empty.
    [[nodiscard]] glm::vec3 size() const { return empty() ? glm::vec3(0.0F) : max - min; }
    /// Returns the middle of the box.
    [[nodiscard]] glm::vec3 centre() const { return min / 2.0F + max / 2.0F; }
    /// Returns one of the eight corners. Bits 0, 1 and 2 of `number` select the maximum of x, y and z.
    [[nodiscard]] glm::vec3 corner(unsigned number) const {
        return glm::mix(min, max, glm::bvec3(number & 1U, number & 2U, number & 4U));
    }
    /// Returns the box with each face moved outwards by `margin`.
    [[nodiscard]] Box grown(const glm::vec3& margin) const { return {min - margin, max + margin}; }

    /// Returns whether the two boxes overlap or touch.
    [[nodiscard]] bool overlaps(const Box& other) const {
        return min.x <= other.max.x && other.min.x <= max.x && min.z <= other.max.z && other.min.z <= max.z &&
               min.y <= other.max.y && other.min.y <= max.y;
    }
    /// Returns whether `other` lies wholly inside this box. The boundary counts as inside.
    [[nodiscard]] bool contains(const Box& other) const {
        return min.x <= other.min.x && other.max.x <= max.x && min.z <= other.min.z && other.max.z <= max.z &&
               min.y <= other.min.y && other.max.y <= max.y;
    }
    /// Returns whether the point is inside the box or on its boundary.
    [[nodiscard]] bool contains(const glm::vec3& point) const { return contains(Box{point, point}); }

    /// Enlarges the box to contain `other`.
    void add(const Box& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
    /// Enlarges the box to contain `point`.
    void add(const glm::vec3& point) {
        min = glm::min(min, point);
        max = glm::max(max, point);
    }
};

/// A half-line, or a segment of one.
struct Ray {
    /// The point where it starts.
    glm::vec3 origin{0.0F};
    /// The direction, which must have unit length.
    glm::vec3 direction{0.0F, 0.0F, -1.0F};
    /// How far it reaches, in metres.
    float length = std::numeric_limits<float>::max();

    /// Returns the point at `distance` metres from the origin.
    [[nodiscard]] glm::vec3 at(float distance) const { return origin + direction * distance; }
};

/// Returns the transform as a matrix: translation * rotation * scale.
[[nodiscard]] glm::mat4 to_matrix(const Transform& transform);

/// Returns the transform that applies `inner` and then `outer`. It is exact unless `outer` has a non-uniform scale and
/// `inner` a rotation, as the result would then need shear.
[[nodiscard]] Transform combined(const Transform& outer, const Transform& inner);

/// Returns the axis-aligned box around `box` after it is transformed by `matrix`.
[[nodiscard]] Box transformed(const Box& box, const glm::mat4& matrix);

/// Returns the matrix that transforms normals along with `matrix`, also under non-uniform or mirroring scale. Normalise
/// the results.
[[nodiscard]] glm::mat3 normal_matrix(const glm::mat4& matrix);

/// Returns whether `matrix` has a negative determinant. If so, a rigid part's front faces are clockwise, and the w of
/// its tangents changes sign.
[[nodiscard]] bool mirrors(const glm::mat4& matrix);

} // namespace kiln
