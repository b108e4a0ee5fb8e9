#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "kiln/cooked_file.hpp"
#include "kiln/math.hpp"

namespace kiln {

namespace schema {
struct AnimationSet;
}

/// A clip's compressed components, as `schemas/animation.fbs` describes them. `sample_clip` reads these.
struct ClipData {
    std::span<const std::uint16_t> constant_targets;
    std::span<const float> constant_values;
    std::span<const std::uint16_t> packed_targets;
    std::span<const float> packed_minimums;
    std::span<const std::uint16_t> packed_steps;
    std::span<const std::uint8_t> group_widths;
    std::span<const std::uint8_t> packed_frames;
    std::span<const std::uint16_t> float_targets;
    std::span<const float> float_frames;
    /// The sum of the groups' widths.
    std::size_t frame_size = 0;

    [[nodiscard]] std::size_t size_bytes() const;
};

struct ClipEvent {
    std::string_view name;
    /// Seconds from the clip's start.
    float time = 0.0F;
};

/// A view of a clip's events in a set's bytes, in order of time.
class ClipEvents {
public:
    ClipEvents() = default;

    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] ClipEvent operator[](std::size_t index) const;

private:
    friend class AnimationSet;
    explicit ClipEvents(const void* list) : list_(list) {}

    const void* list_ = nullptr;
};

/// A view of one clip in a set's bytes.
struct Clip {
    std::string_view name;
    /// Both inclusive, on the source's timeline.
    std::int32_t first_frame = 0;
    std::int32_t last_frame = 0;
    float frame_rate = 0.0F;
    /// The largest error measured when the clip was cooked, in metres in model space.
    float error = 0.0F;
    /// Whether it is marked as a loop.
    bool loop = false;
    ClipEvents events;
    /// Empty unless the root's travel was taken out of it; `sample_travel` reads it.
    std::span<const glm::vec4> travel;
    /// The set's.
    std::size_t joint_count = 0;
    std::span<const float> rest_components;
    ClipData data;

    [[nodiscard]] std::size_t frame_count() const {
        return static_cast<std::size_t>(std::int64_t{last_frame} - first_frame + 1);
    }
    /// In seconds.
    [[nodiscard]] float duration() const { return static_cast<float>(frame_count() - 1) / frame_rate; }
};

/// A view of a `.kanim`: clips over named joints, for any model that has those joints.
/// Copies share the bytes, and the spans and names that it returns point into them.
class AnimationSet {
public:
    static constexpr bool shared_by_content = true;

    [[nodiscard]] static Result<AnimationSet> open(const Blob& file, Trust trust = Trust::Checked);

    [[nodiscard]] const Blob& file() const { return file_; }

    [[nodiscard]] std::size_t joint_count() const { return parents().size(); }
    [[nodiscard]] std::string_view joint_name(std::size_t joint) const;
    /// For each joint an earlier joint, or -1.
    [[nodiscard]] std::span<const std::int32_t> parents() const;
    [[nodiscard]] std::span<const Transform> rest_pose() const;

    [[nodiscard]] std::size_t clip_count() const;
    [[nodiscard]] Clip clip(std::size_t index) const;
    [[nodiscard]] std::optional<Clip> find_clip(std::string_view name) const;

private:
    AnimationSet(Blob file, const schema::AnimationSet* root) : file_(std::move(file)), root_(root) {}

    Blob file_;
    const schema::AnimationSet* root_;
};

} // namespace kiln
