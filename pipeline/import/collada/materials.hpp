#pragma once

#include "import/collada/document.hpp"

namespace kiln::pipeline::collada {

/// From the name that an effect gives a set of UVs to the number of the mesh's set.
using UvBindings = std::map<std::string_view, std::string_view>;

/// Reads a `<material>` by its effect's common profile.
[[nodiscard]] SourceMaterial read_material(const Document& document, Element element, const UvBindings& bindings);

} // namespace kiln::pipeline::collada
