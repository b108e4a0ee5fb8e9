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

/// Scales, then rotates, then translates. Space is right-handed, +Y up, in metres.
struct Transform {
    glm::vec3 translation{0.0F};
    glm::quat rotation{1.0F, 0.0F, 0.0F, 0.0F};
    glm::vec3 scale{1.0F};
};

/// An axis-aligned box; it starts empty.
struct Box {
    glm::vec3 min{std::numeric_limits<float>::max()};
    glm::vec3 max{std::numeric_limits<float>::lowest()};

    [[nodiscard]] bool empty() const { return min.x > max.x; }
    [[nodiscard]] glm::vec3 size() const { return empty() ? glm::vec3(0.0F) : max - min; }
    [[nodiscard]] glm::vec3 centre() const { return min / 2.0F + max / 2.0F; }
    /// From 0 to 7; the bits of x, y and z in turn choose the greater side.
    [[nodiscard]] glm::vec3 corner(unsigned number) const {
        return glm::mix(min, max, glm::bvec3(number & 1U, number & 2U, number & 4U));
    }
    [[nodiscard]] Box grown(const glm::vec3& margin) const { return {min - margin, max + margin}; }

    /// To touch is enough.
    [[nodiscard]] bool overlaps(const Box& other) const {
        return min.x <= other.max.x && other.min.x <= max.x && min.z <= other.max.z && other.min.z <= max.z &&
               min.y <= other.max.y && other.min.y <= max.y;
    }
    [[nodiscard]] bool contains(const Box& other) const {
        return min.x <= other.min.x && other.max.x <= max.x && min.z <= other.min.z && other.max.z <= max.z &&
               min.y <= other.min.y && other.max.y <= max.y;
    }
    [[nodiscard]] bool contains(const glm::vec3& point) const { return contains(Box{point, point}); }

    void add(const Box& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
    void add(const glm::vec3& point) {
        min = glm::min(min, point);
        max = glm::max(max, point);
    }
};

struct Ray {
    glm::vec3 origin{0.0F};
    /// Of unit length.
    glm::vec3 direction{0.0F, 0.0F, -1.0F};
    /// In metres.
    float length = std::numeric_limits<float>::max();

    [[nodiscard]] glm::vec3 at(float distance) const { return origin + direction * distance; }
};

[[nodiscard]] glm::mat4 to_matrix(const Transform& transform);

/// `inner`, then `outer`. It is exact unless `outer` scales unevenly and `inner` turns.
[[nodiscard]] Transform combined(const Transform& outer, const Transform& inner);

/// The box around `box` as `matrix` places it.
[[nodiscard]] Box transformed(const Box& box, const glm::mat4& matrix);

/// Takes normals through `matrix`, up to their length. It holds under uneven and mirroring scales.
[[nodiscard]] glm::mat3 normal_matrix(const glm::mat4& matrix);

/// Whether `matrix` turns space inside out. Under such a matrix a rigid part's front faces are the clockwise ones,
/// and its tangents' w changes sign.
[[nodiscard]] bool mirrors(const glm::mat4& matrix);

} // namespace kiln
