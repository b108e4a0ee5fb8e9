#pragma once

#include "binding/alignment.hpp"

namespace kiln::detail {

/// Returns for each node the rotation from its own axes to its joint's. In any pose, a node's rotation in model space
/// is its joint's times that. Those of the nodes above the hips are for the caller to replace.
[[nodiscard]] std::vector<glm::quat> find_axis_changes(const Rig& model, const Rig& set, const Pairing& pairing,
                                                       const Bones& bones);

} // namespace kiln::detail
