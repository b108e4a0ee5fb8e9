#pragma once

#include <vector>

#include "cook/model/cook_mesh.hpp"

namespace kiln::pipeline {

/// Returns the least and the most weight for which a model's bounds hold a shape: 0, 1, its saved weight and its
/// targets'.
[[nodiscard]] std::pair<float, float> weight_range(const SourceBlendShape& shape);

/// Returns for each vertex a box around all that any mix of the shapes in those ranges makes of it.
[[nodiscard]] std::vector<Box> vertex_boxes(const CookedMesh& mesh);

/// Returns for each shape how far it can move a vertex for each unit of weight outside its range.
[[nodiscard]] std::vector<float> shape_reaches(const CookedMesh& mesh);

} // namespace kiln::pipeline
