#pragma once

#include "base/bytes.hpp"
#include "format/vertex_prediction.hpp"
#include "kiln/mesh.hpp"

namespace kiln::pipeline {

/// Codes a mesh's vertices by what its triangles predict, for `format::GeometryDecoder`. Each result is a list of
/// pieces that hold bytes of different sorts.
class GeometryEncoder {
public:
    /// `vertices` have their neighbours.
    explicit GeometryEncoder(std::vector<format::PredictedVertex> vertices) : vertices_(std::move(vertices)) {}

    /// The positions must come first.
    [[nodiscard]] std::vector<Bytes> encode_vertices(const VertexStream& stream);

    /// It keeps the shape of the tree, and none of its boxes.
    [[nodiscard]] static std::vector<Bytes> encode_bvh(const Mesh& mesh);

private:
    /// Returns them component after component.
    [[nodiscard]] std::vector<std::uint32_t> residuals_of(const format::PredictedHead& head, std::size_t stride) const;
    /// Returns how far back each vertex's twin is. The values must be the positions.
    [[nodiscard]] std::vector<std::uint32_t> find_twins();

    std::vector<format::PredictedVertex> vertices_;
    bool has_twins_ = false;
};

} // namespace kiln::pipeline
