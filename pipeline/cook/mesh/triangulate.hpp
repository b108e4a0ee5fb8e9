#pragma once

#include <cstdint>
#include <vector>

#include "source/source_mesh.hpp"

namespace kiln::pipeline {

struct Triangles {
    /// The mesh's corners, three a triangle.
    std::vector<std::uint32_t> corners;
    /// One a triangle.
    std::vector<std::uint32_t> slots;
};

/// Splits the faces, concave ones too, and leaves out triangles that have no area, unless a blend shape may give them
/// one.
[[nodiscard]] Triangles triangulate(const SourceMesh& mesh);

} // namespace kiln::pipeline
