#pragma once

#include <vector>

#include "kiln/model.hpp"

namespace kiln::format {

/// Returns for each node whether its mesh is hidden. `parent_of` gives an earlier node, or a number that is no node's.
template <class ParentOf, class VisibilityOf>
[[nodiscard]] std::vector<bool> hidden_nodes(std::size_t count, ParentOf parent_of, VisibilityOf visibility_of) {
    std::vector<bool> hidden(count);
    std::vector<bool> hides_children(count);
    for (std::size_t node = 0; node < count; ++node) {
        const auto parent = static_cast<std::size_t>(parent_of(node));
        const Visibility own = visibility_of(node);
        hides_children[node] = own == Visibility::Hidden || (parent < count && hides_children[parent]);
        hidden[node] = hides_children[node] || own == Visibility::HiddenAlone;
    }
    return hidden;
}

} // namespace kiln::format
