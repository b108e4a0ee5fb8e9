#include "cook/animation/curve.hpp"

#include <glm/gtc/quaternion.hpp>

namespace kiln::pipeline {
namespace {

using format::components_per_joint;

/// A quaternion and its opposite are one rotation. Signs that keep the components continuous give them the shortest
/// ranges, unless the joint turns so far that w nears -1, where they grow without bound.
std::vector<Transform> with_signs_chosen(std::span<const Transform> frames) {
    constexpr float lowest_w = -0.3F;
    std::vector<Transform> result(frames.begin(), frames.end());
    float least = result[0].rotation.w;
    float most = least;
    for (std::size_t frame = 1; frame < result.size(); ++frame) {
        glm::quat& rotation = result[frame].rotation;
        rotation = glm::dot(rotation, result[frame - 1].rotation) < 0.0F ? -rotation : rotation;
        least = std::min(least, rotation.w);
        most = std::max(most, rotation.w);
    }
    const bool reversed = -most > least;
    const bool continuous = std::max(least, -most) >= lowest_w;
    for (Transform& frame : result) {
        frame.rotation = (continuous ? reversed : frame.rotation.w < 0.0F) ? -frame.rotation : frame.rotation;
    }
    return result;
}

template <class Read>
Transform gather(const ClipCurves& clip, std::size_t joint, Read read) {
    std::array<float, components_per_joint> components{};
    for (std::size_t component = 0; component < components_per_joint; ++component) {
        components[component] = read(clip.curves[joint * components_per_joint + component]);
    }
    return format::from_components(components.data());
}

} // namespace

void ClipCurves::add_joint(std::span<const Transform> frames, const Transform& rest) {
    std::array<Curve, components_per_joint> added;
    for (const Transform& frame : with_signs_chosen(frames)) {
        const auto components = format::to_components(frame);
        for (std::size_t component = 0; component < components_per_joint; ++component) {
            added[component].values.push_back(components[component] + 0.0F);
        }
    }
    for (std::size_t component = 0; component < components_per_joint; ++component) {
        Curve& curve = curves.emplace_back(std::move(added[component]));
        curve.rest = format::to_components(rest)[component];
        curve.low = *std::min_element(curve.values.begin(), curve.values.end());
        curve.high = *std::max_element(curve.values.begin(), curve.values.end());
    }
}

ClipCurves ClipCurves::at_frames(std::span<const std::size_t> frames) const {
    ClipCurves result{frames.size(), {}};
    for (const Curve& whole : curves) {
        Curve& curve = result.curves.emplace_back(
            Curve{.rest = whole.rest, .low = whole.low, .high = whole.high, .width = whole.width});
        for (const std::size_t frame : frames.first(std::min(frames.size(), whole.values.size()))) {
            curve.values.push_back(whole.value(frame));
        }
        for (const std::size_t frame : frames.first(std::min(frames.size(), whole.nudges.size()))) {
            curve.nudges.push_back(whole.nudges[frame]);
        }
    }
    return result;
}

Transform ClipCurves::exact(std::size_t joint, std::size_t frame) const {
    return gather(*this, joint, [frame](const Curve& curve) { return curve.value(frame); });
}

Transform ClipCurves::decoded(std::size_t joint, std::size_t frame) const {
    return gather(*this, joint, [frame](const Curve& curve) { return curve.decoded(frame); });
}

} // namespace kiln::pipeline
