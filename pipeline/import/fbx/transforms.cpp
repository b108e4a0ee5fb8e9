#include "import/fbx/transforms.hpp"

namespace kiln::pipeline::fbx {
namespace {

constexpr std::array<std::array<int, 3>, 6> orders = {
    {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};

glm::dquat euler_turn(const glm::dvec3& degrees, const std::array<int, 3>& order = orders[0]) {
    glm::dquat turn(1.0, 0.0, 0.0, 0.0);
    for (const int axis : order) {
        turn = degrees[axis] == 0.0 ? turn : axis_rotation(axis, degrees[axis]) * turn;
    }
    return turn;
}

} // namespace

NodeTransform NodeTransform::of(const Properties& node) {
    NodeTransform transform;
    for (std::size_t channel = 0; channel < channel_names.size(); ++channel) {
        transform.channels[channel] = node.vector(channel_names[channel], glm::dvec3(channel == Scaling ? 1.0 : 0.0));
    }
    transform.rotation_active =
        node.integer("RotationActive", 1) != 0 && node.integer("RotationSpaceForLimitOnly", 0) == 0;
    // The seventh order, spheric, is XYZ with another way of interpolating.
    if (const auto order = static_cast<std::size_t>(node.integer("RotationOrder", 0));
        transform.rotation_active && order < orders.size()) {
        transform.order = orders[order];
    }
    return transform;
}

glm::dquat NodeTransform::turn(const glm::dvec3& degrees) const {
    return euler_turn(degrees, order);
}

/// The format's chain is T * Roff * Rp * Rpre * R * Rpost^-1 * Rp^-1 * Soff * Sp * S * Sp^-1.
SourceTransform NodeTransform::fold(const glm::dquat& rotation) const {
    const glm::dquat whole = rotation_active ? euler_turn(channels[PreRotation]) * rotation *
                                                   glm::conjugate(euler_turn(channels[PostRotation]))
                                             : rotation;
    const glm::dvec3 before_turn =
        channels[ScalingOffset] + channels[ScalingPivot] * (1.0 - channels[Scaling]) - channels[RotationPivot];
    return {channels[Translation] + channels[RotationOffset] + channels[RotationPivot] + whole * before_turn, whole,
            channels[Scaling]};
}

glm::dmat4 geometric_matrix(const Properties& node) {
    return to_matrix(SourceTransform{node.vector("GeometricTranslation", glm::dvec3(0.0)),
                                     euler_turn(node.vector("GeometricRotation", glm::dvec3(0.0))),
                                     node.vector("GeometricScaling", glm::dvec3(1.0))});
}

} // namespace kiln::pipeline::fbx
