#pragma once

#include "binding/alignment.hpp"

namespace kiln::detail {

/// Ties to a humanoid's limbs the nodes that its hierarchy does not: paired ones, such as a foot under the root, and
/// skinned ones that nothing would move, such as a face under a control bone.
void add_anchors(const Rig& model, const Rig& set, const Pairing& pairing, const Bones& bones, Retargeting& how);

} // namespace kiln::detail
