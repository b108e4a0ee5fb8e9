#include "cook/animation/error_meter.hpp"

#include <cmath>
#include <utility>

#include "kernels.hpp"

namespace kiln::pipeline {
namespace {

constexpr float unbounded = std::numeric_limits<float>::infinity();

/// An upper bound of the squared distance between where two matrices take any point within `radius` of zero.
float squared_error(const glm::mat4& exact, const glm::mat4& decoded, float radius) {
    const glm::vec3 shift = decoded[3] - exact[3];
    const glm::mat3 change = (glm::mat3(decoded) - glm::mat3(exact)) * radius;
    const glm::vec3 lengths(glm::dot(change[0], change[0]), glm::dot(change[1], change[1]),
                            glm::dot(change[2], change[2]));
    const glm::vec3 products(glm::dot(change[0], change[1]), glm::dot(change[1], change[2]),
                             glm::dot(change[2], change[0]));
    // No eigenvalue of a 3x3 matrix is more than sqrt(2) standard deviations above their mean.
    const float mean = (lengths.x + lengths.y + lengths.z) / 3;
    const float variance = (glm::dot(lengths - mean, lengths - mean) + 2 * glm::dot(products, products)) / 3;
    return glm::dot(shift, shift) + 2 * glm::length(shift * change) + mean + std::sqrt(2 * variance);
}

float largest_scale(const glm::mat4& matrix) {
    return std::sqrt(
        std::max({glm::dot(matrix[0], matrix[0]), glm::dot(matrix[1], matrix[1]), glm::dot(matrix[2], matrix[2])}));
}

} // namespace

float PoseMeter::measure() {
    portable_kernels.model_matrices(rig_.parents, exact_pose_, exact_);
    portable_kernels.model_matrices(rig_.parents, decoded_pose_, decoded_);
    float worst = 0.0F;
    for (std::size_t joint = 0; joint < rig_.size(); ++joint) {
        worst = std::max(worst, squared_error(exact_[joint], decoded_[joint], rig_.radii[joint]));
    }
    return std::sqrt(worst);
}

ErrorMeter::ErrorMeter(const Rig& rig, const ClipCurves& clip)
    : rig_(rig),
      clip_(clip),
      children_(rig.size()),
      exact_(clip.frame_count * rig.size()),
      local_(exact_.size()),
      decoded_(exact_.size()),
      trial_(rig.size()),
      strictest_frames_(rig.size()) {
    std::vector<Transform> pose(rig.size());
    for (std::size_t frame = 0; frame < clip.frame_count; ++frame) {
        for (std::size_t joint = 0; joint < rig.size(); ++joint) {
            pose[joint] = clip.exact(joint, frame);
        }
        portable_kernels.model_matrices(rig.parents, pose, std::span(exact_).subspan(at(frame, 0), rig.size()));
    }
    for (std::size_t joint = 0; joint < rig.size(); ++joint) {
        if (rig.parents[joint] >= 0) {
            children_[rig.parents[joint]].push_back(joint);
        }
    }
}

std::vector<float> ErrorMeter::gains() const {
    // A small turn is up to four times the change in xyz / (1 + w), in radians.
    constexpr float radians_per_unit = 4.0F;
    constexpr float least_scale = 1e-6F;
    std::vector<float> gains(clip_.curves.size());
    std::vector<float> levers;
    for (std::size_t frame = 0; frame < clip_.frame_count; ++frame) {
        levers.assign(rig_.size(), 0.0F);
        for (std::size_t joint = rig_.size(); joint-- > 0;) {
            const glm::mat4& matrix = exact_[at(frame, joint)];
            const float lever = std::max(levers[joint], rig_.radii[joint] * largest_scale(matrix));
            float parent_scale = 1.0F;
            if (const std::int32_t parent = rig_.parents[joint]; parent >= 0) {
                parent_scale = largest_scale(exact_[at(frame, parent)]);
                levers[parent] =
                    std::max(levers[parent], lever + glm::distance(matrix[3], exact_[at(frame, parent)][3]));
            }
            for (std::size_t component = 0; component < format::components_per_joint; ++component) {
                const std::size_t curve = joint * format::components_per_joint + component;
                const float of_scale =
                    std::max(lever / std::max(std::abs(clip_.curves[curve].value(frame)), least_scale),
                             rig_.radii[joint] * parent_scale);
                const std::array by_kind = {parent_scale, radians_per_unit * lever, of_scale};
                gains[curve] = std::max(gains[curve], by_kind[component / 3]);
            }
        }
    }
    return gains;
}

bool ErrorMeter::accept_all(float tolerance) {
    for (std::size_t frame = 0; frame < clip_.frame_count; ++frame) {
        for (std::size_t joint = 0; joint < rig_.size(); ++joint) {
            const std::size_t place = at(frame, joint);
            local_[place] = to_matrix(clip_.decoded(joint, frame));
            decoded_[place] =
                rig_.parents[joint] < 0 ? local_[place] : decoded_[at(frame, rig_.parents[joint])] * local_[place];
            if (!(squared_error(exact_[place], decoded_[place], rig_.radii[joint]) <= tolerance * tolerance)) {
                return false;
            }
        }
    }
    return true;
}

std::vector<std::size_t> ErrorMeter::subtree(std::size_t joint) const {
    std::vector<std::size_t> joints = {joint};
    for (std::size_t done = 0; done < joints.size(); ++done) {
        const std::vector<std::size_t>& children = children_[joints[done]];
        joints.insert(joints.end(), children.begin(), children.end());
    }
    return joints;
}

bool ErrorMeter::try_frame(std::size_t frame, const std::vector<std::size_t>& joints, float tolerance) {
    work_ += joints.size();
    for (const std::size_t joint : joints) {
        const std::int32_t parent = rig_.parents[joint];
        if (joint != joints.front()) {
            trial_[joint] = trial_[parent] * local_[at(frame, joint)];
        } else {
            const glm::mat4 local = to_matrix(clip_.decoded(joint, frame));
            trial_[joint] = parent < 0 ? local : decoded_[at(frame, parent)] * local;
        }
        if (std::isfinite(tolerance) &&
            squared_error(exact_[at(frame, joint)], trial_[joint], rig_.radii[joint]) > tolerance * tolerance) {
            return false;
        }
    }
    return true;
}

bool ErrorMeter::accept_joint(std::size_t joint, float tolerance) {
    const std::vector<std::size_t> joints = subtree(joint);
    for (std::size_t tried = 0; tried < clip_.frame_count; ++tried) {
        if (const std::size_t frame = (strictest_frames_[joint] + tried) % clip_.frame_count;
            !try_frame(frame, joints, tolerance)) {
            strictest_frames_[joint] = frame;
            return false;
        }
    }
    for (std::size_t frame = 0; frame < clip_.frame_count; ++frame) {
        accept_frame(frame, joints);
    }
    return true;
}

void ErrorMeter::accept_frame(std::size_t frame, const std::vector<std::size_t>& joints) {
    try_frame(frame, joints, unbounded);
    local_[at(frame, joints.front())] = to_matrix(clip_.decoded(joints.front(), frame));
    for (const std::size_t moved : joints) {
        decoded_[at(frame, moved)] = trial_[moved];
    }
}

float ErrorMeter::excess(std::size_t frame, const std::vector<std::size_t>& joints, float aim, bool of_trial) const {
    float sum = 0.0F;
    for (const std::size_t joint : joints) {
        const float over = squared_error(exact_[at(frame, joint)],
                                         of_trial ? trial_[joint] : decoded_[at(frame, joint)], rig_.radii[joint]) /
                               (aim * aim) -
                           1;
        sum += over > 0.0F ? over * over : 0.0F;
    }
    return sum;
}

bool ErrorMeter::nudge_above(ClipCurves& clip, std::size_t frame, std::size_t worst, float aim) {
    for (auto joint = static_cast<std::int32_t>(worst); joint >= 0; joint = rig_.parents[joint]) {
        const std::vector<std::size_t> joints = subtree(joint);
        const float before = excess(frame, joints, aim, false);
        for (Curve& curve :
             std::span(clip.curves).subspan(joint * format::components_per_joint, format::components_per_joint)) {
            for (int nudge = -1; nudge <= 1 && curve.width > constant_width && curve.width < float_width; ++nudge) {
                curve.nudges.resize(clip.frame_count);
                const std::int8_t old = std::exchange(curve.nudges[frame], static_cast<std::int8_t>(nudge));
                if (old != nudge && try_frame(frame, joints, unbounded) && excess(frame, joints, aim, true) < before) {
                    accept_frame(frame, joints);
                    return true;
                }
                curve.nudges[frame] = old;
            }
        }
    }
    return false;
}

bool ErrorMeter::widen_above(ClipCurves& clip, std::size_t frame, std::size_t worst,
                             std::span<const float> curve_gains) const {
    Curve* culprit = nullptr;
    float largest = 0.0F;
    for (auto joint = static_cast<std::int32_t>(worst); joint >= 0; joint = rig_.parents[joint]) {
        for (std::size_t component = 0; component < format::components_per_joint; ++component) {
            const std::size_t index = joint * format::components_per_joint + component;
            Curve& curve = clip.curves[index];
            if (const float error = curve_gains[index] * std::abs(curve.decoded(frame) - curve.value(frame));
                error > largest) {
                largest = error;
                culprit = &curve;
            }
        }
    }
    if (culprit != nullptr) {
        ++culprit->width;
        culprit->nudges.clear();
    }
    return culprit != nullptr;
}

bool ErrorMeter::nudge_frames(ClipCurves& clip, float tolerance) {
    // Aiming lower keeps a nudge from taking another joint to the very edge.
    constexpr float aim_share = 0.9F;
    const std::size_t most_work = work_ + most_work_for(clip);
    const std::vector<float> curve_gains = gains();
    std::vector<float> errors(rig_.size());
    bool within = accept_all(unbounded);
    for (std::size_t frame = 0; frame < clip.frame_count && within;) {
        for (std::size_t joint = 0; joint < rig_.size(); ++joint) {
            errors[joint] = squared_error(exact_[at(frame, joint)], decoded_[at(frame, joint)], rig_.radii[joint]);
        }
        const auto worst = std::max_element(errors.begin(), errors.end());
        if (*worst <= tolerance * tolerance) {
            ++frame;
        } else if (const auto joint = static_cast<std::size_t>(worst - errors.begin());
                   !nudge_above(clip, frame, joint, tolerance * aim_share)) {
            within = widen_above(clip, frame, joint, curve_gains) && accept_all(unbounded);
            work_ += exact_.size();
            frame = 0;
        }
        within = within && work_ < most_work;
    }
    return within;
}

float ErrorMeter::worst_error() const {
    constexpr std::size_t samples_per_frame = 4;
    PoseMeter meter(rig_);
    float worst = 0.0F;
    for (std::size_t sample = 0; sample <= (clip_.frame_count - 1) * samples_per_frame; ++sample) {
        const std::size_t frame = sample / samples_per_frame;
        const std::size_t next = std::min(frame + 1, clip_.frame_count - 1);
        const float share = static_cast<float>(sample % samples_per_frame) / samples_per_frame;
        const auto exact = [&](std::size_t joint) {
            return format::interpolate(clip_.exact(joint, frame), clip_.exact(joint, next), share);
        };
        const auto decoded = [&](std::size_t joint) {
            return format::interpolate(clip_.decoded(joint, frame), clip_.decoded(joint, next), share);
        };
        worst = std::max(worst, meter.distance(exact, decoded));
    }
    return worst;
}

} // namespace kiln::pipeline
