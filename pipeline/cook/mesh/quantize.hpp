#pragma once

#include <vector>

#include "base/bytes.hpp"
#include "cook/mesh/indexed_mesh.hpp"
#include "kiln/vertex_stream.hpp"
#include "settings/settings.hpp"

namespace kiln::pipeline {

/// A VertexStream that owns its bytes, which are tightly packed.
struct Stream {
    Attribute attribute = Attribute::Position;
    VertexFormat format = VertexFormat::Float32x3;
    glm::vec4 scale{1.0F};
    glm::vec4 offset{0.0F};
    Bytes data;
    /// In the file. A stride of 0 is the size of the format.
    std::uint32_t stride = 0;
    std::uint32_t offset_in_vertex = 0;

    [[nodiscard]] VertexStream view() const { return {attribute, format, size_of(format), scale, offset, data}; }
};

/// Into how many steps the layout divides a normal's components between 0 and 1.
[[nodiscard]] float direction_steps(VertexLayout layout);

/// Returns a bound on how far the compact layout moves a position: no more than `max_move`.
[[nodiscard]] double position_rounding(const IndexedMesh& mesh, double max_move);

/// Returns whether the interleaved layout rounds the second UV set by more than a texel of a 4096 x 4096 texture.
[[nodiscard]] bool has_coarse_second_uvs(const IndexedMesh& mesh);

/// Encodes the vertices, positions first. In the compact layout each attribute gets the smallest format that is true
/// enough; for positions that is within `max_move`, in the mesh's space.
[[nodiscard]] std::vector<Stream> quantize(const IndexedMesh& mesh, const MeshSettings& settings, double max_move);

} // namespace kiln::pipeline
