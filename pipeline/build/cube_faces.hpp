#pragma once

#include <span>
#include <vector>

#include "files/source_tree.hpp"
#include "settings/config.hpp"

namespace kiln::pipeline {

/// Returns a cube's panorama among `files`, or else its six images in the order of its faces. Fails unless there is
/// just one for each.
[[nodiscard]] std::vector<SourceFile> find_faces(const CubeRule& cube, std::span<const SourceFile> files);

} // namespace kiln::pipeline
