#pragma once

#include "cook/mesh/indexed_mesh.hpp"
#include "cook/mesh/morph_rows.hpp"
#include "cook/mesh/skin_weights.hpp"
#include "cook/mesh/triangulate.hpp"

namespace kiln::pipeline {

/// Makes one vertex of all corners that are equal in every attribute. Normals and tangents are first rounded to
/// multiples of 1 / `direction_steps`, so that those which would be stored alike are joined. A corner that lacks a UV
/// gets the bottom left, and one that lacks a colour white.
[[nodiscard]] IndexedMesh weld(const SourceMesh& mesh, const Triangles& triangles, const SkinWeights& weights,
                               MorphRows morphs, float direction_steps);

} // namespace kiln::pipeline
