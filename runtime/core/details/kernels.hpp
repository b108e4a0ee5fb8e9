#pragma once

// The inner loops, each in a portable form and in one for AVX2 and FMA, which the public functions choose between.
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

struct Kernels {
    /// Writes the indices of the spheres that no plane has wholly outside, and returns how many. `inside` has room for
    /// all.
    std::size_t (*cull)(const Spheres& spheres, const std::array<glm::vec4, 6>& planes, std::uint32_t* inside);
    void (*sample)(const Clip& clip, const FramePair& frames, std::span<float> scratch, std::span<Transform> pose);
    void (*model_matrices)(std::span<const std::int32_t> parents, std::span<const Transform> pose,
                           std::span<glm::mat4> matrices);
    /// Of unsigned numbers of 1, 2 or 4 bytes each.
    std::uint32_t (*largest)(std::span<const std::byte> numbers, std::size_t size);
    /// From vertex `first` on.
    void (*skin)(const Mesh& mesh, std::span<const glm::mat4> bones, const SkinnedVertices& output, std::size_t first);
};

extern const Kernels portable_kernels;
/// The AVX2 ones where the CPU has that, unless the environment says KILN_CPU=portable.
[[nodiscard]] const Kernels& best_kernels();

} // namespace kiln
