#pragma once

#include "kernels.hpp"

namespace kiln {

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
};

namespace avx2 {

std::size_t cull(const Spheres& spheres, const std::array<glm::vec4, 6>& planes, std::uint32_t* inside);
void sample(const Clip& clip, const FramePair& frames, std::span<float> scratch, std::span<Transform> pose);
void model_matrices(std::span<const std::int32_t> parents, std::span<const Transform> pose,
                    std::span<glm::mat4> matrices);
std::uint32_t largest(std::span<const std::byte> numbers, std::size_t size);
void skin(const Mesh& mesh, std::span<const glm::mat4> bones, const SkinnedVertices& output, std::size_t first);

} // namespace avx2
} // namespace kiln
