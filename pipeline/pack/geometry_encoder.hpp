#pragma once

#include "base/bytes.hpp"
#include "format/vertex_prediction.hpp"
#include "kiln/mesh.hpp"

namespace kiln::pipeline {

/// Codes a mesh's vertices by what its triangles predict, for `format::GeometryDecoder`. Each result is a list of
/// pieces that hold bytes of different sorts.
class GeometryEncoder {
public:
    /// `neighbours` are those of the mesh's indices.
    explicit GeometryEncoder(std::vector<format::Neighbours> neighbours) : neighbours_(std::move(neighbours)) {}

    /// The stream must be tightly packed, and the positions must come first.
    [[nodiscard]] std::vector<Bytes> encode_vertices(const VertexStream& stream);

    /// It keeps the shape of the tree, and none of its boxes.
    [[nodiscard]] static std::vector<Bytes> encode_bvh(const Mesh& mesh);

private:
    /// Returns them component after component.
    [[nodiscard]] std::vector<std::uint32_t> residuals_of(std::span<const format::Wholes> values,
                                                          const format::PredictedHead& head, std::size_t stride) const;
    [[nodiscard]] std::vector<std::uint32_t> find_twins(std::span<const format::Wholes> positions);

    /// These count vertices from 1. A vertex with no twin has 0.
    std::vector<format::Neighbours> neighbours_;
    std::vector<std::uint32_t> twins_;
};

} // namespace kiln::pipeline
