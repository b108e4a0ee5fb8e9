#pragma once

#include "import/fbx/document.hpp"
#include "source/source_mesh.hpp"

namespace kiln::pipeline::fbx {

/// A property of an object, by the object's index.
using PropertyKey = std::pair<std::uint32_t, std::string_view>;

/// Adds a geometry's blend shapes to its mesh. Returns the properties that animate them, in percent, each with the
/// index of its shape.
[[nodiscard]] std::vector<std::pair<PropertyKey, std::size_t>> read_blend_shapes(const Document& document,
                                                                                 const Object& geometry,
                                                                                 SourceMesh& mesh);

} // namespace kiln::pipeline::fbx
