#pragma once

#include "import/gltf/document.hpp"

namespace kiln::pipeline::gltf {

/// Reads a mesh with a slot for each of its primitives, whose blend shapes are saved at these weights. With no
/// joints it is rigid, whatever attributes it has.
[[nodiscard]] SourceMesh read_mesh(Document& document, const Value& mesh, std::string name,
                                   std::span<const double> weights, std::size_t joint_count);

} // namespace kiln::pipeline::gltf
