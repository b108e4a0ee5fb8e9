#pragma once

#include "source/source_mesh.hpp"

namespace kiln::pipeline {

/// Gives every corner a normal of unit length: the file's if it has a usable one, else one from the smoothing groups,
/// else one that is shared across edges where faces meet at no more than `crease` degrees.
void complete_normals(SourceMesh& mesh, double crease);

} // namespace kiln::pipeline
