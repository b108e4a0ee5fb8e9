#pragma once

#include <map>
#include <vector>

#include "import/fbx/inheritance.hpp"
#include "import/fbx/shapes.hpp"
#include "import/fbx/transforms.hpp"

namespace kiln::pipeline::fbx {

/// The document's models as nodes, each after its parent.
struct Hierarchy {
    // For each node:
    std::vector<const Object*> models;
    std::vector<NodeTransform> transforms;
    std::vector<Inheritance> inheritance;

    /// For each object its node, or `no_index`.
    std::vector<std::uint32_t> nodes;
    /// For each property that animates a blend shape: a node, and the index of the shape in that node's mesh.
    std::multimap<PropertyKey, std::pair<std::uint32_t, std::size_t>> shapes;
};

/// Returns whether a model is hidden when its parent is.
[[nodiscard]] inline bool inherits_visibility(const Object* model) {
    return model->properties.integer("Visibility Inheritance", 1) != 0;
}

/// Adds the nodes to the scene, with the file's own local transforms. Fails if models are their own ancestors.
[[nodiscard]] Hierarchy read_hierarchy(const Document& document, const Limits& limits, SourceScene& scene);

} // namespace kiln::pipeline::fbx
