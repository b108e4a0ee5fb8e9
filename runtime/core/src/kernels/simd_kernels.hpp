#pragma once

#include "kernels.hpp"

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
/// Whether the CPU can run them is known only when the program runs.
#define KILN_AVX2_KERNELS
#define KILN_SIMD_KERNELS
#elif (defined(__aarch64__) || defined(__wasm_simd128__)) && !defined(KILN_PLAIN_VECTORS)
#define KILN_SIMD_KERNELS
#endif

namespace kiln::lanes {

std::size_t cull(const Spheres& spheres, const std::array<glm::vec4, 6>& planes, std::uint32_t* inside);
void sample(const Clip& clip, const FramePair& frames, std::span<float> scratch, std::span<Transform> pose);
void model_matrices(std::span<const std::int32_t> parents, std::span<const Transform> pose,
                    std::span<glm::mat4> matrices);
void blend(std::span<Transform> pose, std::span<const Transform> target, float weight, std::span<const float> mask);
void map_joints(std::span<const JointMap> maps, const Transform* joints, Transform* nodes);
Box bounds(std::span<const Box> boxes, std::span<const glm::mat4> matrices, float margin);
std::uint32_t largest(std::span<const std::byte> numbers, std::size_t size);
void skin(const SkinStreams& streams, std::span<const glm::mat4> bones, const SkinnedVertices& output,
          std::size_t first);

} // namespace kiln::lanes
