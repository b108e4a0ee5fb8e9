#pragma once

// The inner loops, each in a portable form and in one for SIMD, which the public functions choose between.
// The two round differently, so what cooks uses only the portable ones.

#include <array>
#include <span>

#include "kiln/animation_set.hpp"
#include "kiln/skinning.hpp"

namespace kiln {

/// Arrays of one length, a multiple of eight.
struct Spheres {
    std::span<const float> x;
    std::span<const float> y;
    std::span<const float> z;
    std::span<const float> radius;
};

/// Where a time falls in a clip.
struct FramePair {
    std::size_t before = 0;
    std::size_t after = 0;
    float share = 0.0F;
};

[[nodiscard]] FramePair frames_at(const Clip& clip, float seconds);

/// What skinning reads of a mesh. A stream that it lacks has no data.
struct SkinStreams {
    explicit SkinStreams(const Mesh& mesh);

    VertexStream positions;
    VertexStream normals;
    VertexStream tangents;
    /// For the first four influences, and if there are two halves for the others.
    std::array<VertexStream, 2> joints;
    std::array<VertexStream, 2> weights;
    std::size_t halves = 1;
    VertexStream dual_quaternion;
};

/// Makes a node's transform from a joint's. Each of its three parts is an affine function of the joint's.
struct alignas(32) JointMap {
    /// Four columns. The first half of each is for (translation, 1), and the second for the rotation's xyzw.
    std::array<std::array<glm::vec4, 2>, 4> columns{};
    /// In the last three places: which of the joint's scales, counted from 1, is multiplied by what, and what is added.
    glm::ivec4 scale_axes{0, 1, 2, 3};
    glm::vec4 scale_factors{0.0F};
    glm::vec4 scale_offsets{0.0F};
    std::uint32_t joint = 0;
    std::uint32_t node = 0;
};

struct Kernels {
    /// Writes the indices of the spheres that no plane has wholly outside, and returns how many. `inside` has room for
    /// all.
    std::size_t (*cull)(const Spheres& spheres, const std::array<glm::vec4, 6>& planes, std::uint32_t* inside);
    void (*sample)(const Clip& clip, const FramePair& frames, std::span<float> scratch, std::span<Transform> pose);
    void (*model_matrices)(std::span<const std::int32_t> parents, std::span<const Transform> pose,
                           std::span<glm::mat4> matrices);
    void (*blend)(std::span<Transform> pose, std::span<const Transform> target, float weight,
                  std::span<const float> mask);
    void (*map_joints)(std::span<const JointMap> maps, const Transform* joints, Transform* nodes);
    /// Returns the box around the boxes, each grown by `margin` and then moved by its matrix.
    Box (*bounds)(std::span<const Box> boxes, std::span<const glm::mat4> matrices, float margin);
    /// Of unsigned numbers of 1, 2 or 4 bytes each.
    std::uint32_t (*largest)(std::span<const std::byte> numbers, std::size_t size);
    /// Skins linearly, from vertex `first` on.
    void (*skin)(const SkinStreams& streams, std::span<const glm::mat4> bones, const SkinnedVertices& output,
                 std::size_t first);
};

/// Writes one vertex of `output`: that of the streams, moved by its blended matrix.
void move_vertex(const SkinStreams& streams, const glm::mat4& matrix, std::size_t vertex,
                 const SkinnedVertices& output);

extern const Kernels portable_kernels;
/// Those for AVX2, NEON or WebAssembly SIMD where the CPU has that, unless the environment says KILN_CPU=portable.
[[nodiscard]] const Kernels& best_kernels();

} // namespace kiln
