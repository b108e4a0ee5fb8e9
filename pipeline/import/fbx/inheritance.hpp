#pragma once

#include <vector>

#include "source/source_scene.hpp"

namespace kiln::pipeline::fbx {

/// How a node takes on its parent's scale, by the format's numbers.
enum class Inheritance {
    /// RrSs: along the node's own axes, so there is never shear. The default of 3ds Max and MotionBuilder.
    AlongOwnAxes = 0,
    /// RSrs: as matrices do.
    Plain = 1,
    /// Rrs: not the parent's own scale, only that above it. Maya's segment scale compensation.
    IgnoreParent = 2,
};

/// Rewrites the rest pose and the clips so that plain matrix products give what `modes`, one a node, ask for. Where a
/// parent's scale is uneven and its child turns, that takes a helper node between the two, which undoes the scale.
void resolve_inheritance(SourceScene& scene, const std::vector<Inheritance>& modes, const Limits& limits);

} // namespace kiln::pipeline::fbx
