#pragma once

#include "import/gltf/document.hpp"

namespace kiln::pipeline::gltf {

/// Adds a clip for each animation. `nodes` has the scene's node for each of the file's, or `no_index`.
void read_animations(Document& document, std::span<const std::uint32_t> nodes, SourceScene& scene);

} // namespace kiln::pipeline::gltf
