#pragma once

#include "import/collada/document.hpp"

namespace kiln::pipeline::collada {

struct Geometry {
    SourceMesh mesh;
    /// For each slot, the symbol to which an instance binds a material.
    std::vector<std::string_view> symbols;
    /// For a skin, what each joint is called in the file, and its inverse bind matrix.
    std::vector<std::string_view> joints;
    std::vector<glm::dmat4> inverse_binds;
};

/// Reads a `<geometry>`, or the geometry of a `<controller>` with its skin. Each UV set is named by its `set` number.
[[nodiscard]] Geometry read_geometry(Document& document, Element element);

} // namespace kiln::pipeline::collada
