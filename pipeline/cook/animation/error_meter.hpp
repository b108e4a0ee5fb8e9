#pragma once

#include <vector>

#include "cook/animation/curve.hpp"

namespace kiln::pipeline {

/// Measures how far two poses of a rig are apart, at any point within each joint's radius, in model space.
class PoseMeter {
public:
    explicit PoseMeter(const Rig& rig)
        : rig_(rig), exact_pose_(rig.size()), decoded_pose_(rig.size()), exact_(rig.size()), decoded_(rig.size()) {}

    /// Each argument gives a joint's transform.
    template <class Exact, class Decoded>
    [[nodiscard]] float distance(const Exact& exact, const Decoded& decoded) {
        for (std::size_t joint = 0; joint < rig_.size(); ++joint) {
            exact_pose_[joint] = exact(joint);
            decoded_pose_[joint] = decoded(joint);
        }
        return measure();
    }

private:
    [[nodiscard]] float measure();

    const Rig& rig_;
    std::vector<Transform> exact_pose_;
    std::vector<Transform> decoded_pose_;
    std::vector<glm::mat4> exact_;
    std::vector<glm::mat4> decoded_;
};

/// Measures how far a clip's present widths move any point within each joint's radius, in model space. It keeps each
/// frame's matrices, so that a change to one joint costs only the joints under it.
class ErrorMeter {
public:
    static constexpr std::size_t bytes_per_joint_and_frame = 3 * sizeof(glm::mat4);

    /// The clip's widths may change while the meter lives; `accept_all` or `accept_joint` must then follow.
    ErrorMeter(const Rig& rig, const ClipCurves& clip);

    /// For each curve, about how many metres the worst point moves when the curve changes by one.
    [[nodiscard]] std::vector<float> gains() const;

    /// Whether every frame is within `tolerance`. The meter is of use for `accept_joint` only if so.
    [[nodiscard]] bool accept_all(float tolerance);
    /// Whether that still holds after a change to one joint's widths. If not, the change must be taken back.
    [[nodiscard]] bool accept_joint(std::size_t joint, float tolerance);

    /// Brings the frames that are a little past `tolerance` within it, by nudging single values, or failing that by
    /// widening a curve. The worst frames are those in which many errors happen to add up, so this lets all the others
    /// do with fewer bits. Returns whether it could.
    [[nodiscard]] bool nudge_frames(ClipCurves& clip, float tolerance);

    /// The largest error at the frames and between them.
    [[nodiscard]] float worst_error() const;
    /// Far more work than a search needs for a character. It keeps the time for a long chain of joints in step with its
    /// size.
    [[nodiscard]] static std::size_t most_work_for(const ClipCurves& clip) {
        return 60 * clip.curves.size() * clip.frame_count;
    }
    /// Joints that `accept_joint` has posed so far.
    [[nodiscard]] std::size_t work() const { return work_; }

private:
    [[nodiscard]] std::size_t at(std::size_t frame, std::size_t joint) const { return frame * rig_.size() + joint; }
    [[nodiscard]] std::vector<std::size_t> subtree(std::size_t joint) const;
    /// Poses `joints` into `trial_`, the first of them from its curves. Stops at one that is past `tolerance`.
    bool try_frame(std::size_t frame, const std::vector<std::size_t>& joints, float tolerance);

    /// By how much the squares of the errors of `joints` in `trial_`, or else as they stand, are past that of `aim`.
    [[nodiscard]] float excess(std::size_t frame, const std::vector<std::size_t>& joints, float aim,
                               bool of_trial) const;
    bool nudge_above(ClipCurves& clip, std::size_t frame, std::size_t worst, float aim);
    /// Gives another bit to the curve that moves that joint most in that frame.
    bool widen_above(ClipCurves& clip, std::size_t frame, std::size_t worst, std::span<const float> curve_gains) const;
    void accept_frame(std::size_t frame, const std::vector<std::size_t>& joints);

    const Rig& rig_;
    const ClipCurves& clip_;
    std::vector<std::vector<std::size_t>> children_;
    std::vector<glm::mat4> exact_;
    std::vector<glm::mat4> local_;
    std::vector<glm::mat4> decoded_;
    std::vector<glm::mat4> trial_;
    /// For each joint the frame that last refused a change. It is tried first, as it will likely refuse again.
    std::vector<std::size_t> strictest_frames_;
    std::size_t work_ = 0;
};

} // namespace kiln::pipeline
