#pragma once

#include <span>
#include <vector>

#include "files/source_tree.hpp"
#include "settings/config.hpp"

namespace kiln::pipeline {

/// The six images of a cube among `files`, in the order of its faces. Fails unless there is just one for each.
[[nodiscard]] std::vector<SourceFile> find_faces(const CubeRule& cube, std::span<const SourceFile> files);

} // namespace kiln::pipeline
