#pragma once

#include "cook/mesh/triangulate.hpp"
#include "source/source_mesh.hpp"

namespace kiln::pipeline {

/// Gives every corner of `triangles` a tangent of unit length: the file's if it has a usable one, else one made from
/// that UV set by MikkTSpace's method, which is what normal maps are baked against. The normals must be complete.
void complete_tangents(SourceMesh& mesh, const Triangles& triangles, std::size_t uv_set);

} // namespace kiln::pipeline
