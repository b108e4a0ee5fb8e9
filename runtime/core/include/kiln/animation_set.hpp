#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "kiln/cooked_file.hpp"
#include "kiln/math.hpp"

namespace kiln {

namespace schema {
struct AnimationSet;
}

/// The compressed data of one clip, which `sample_clip` reads. `schemas/animation.fbs` describes the encoding. A
/// component is one float of a joint's transform, and a target is the index of a component in the pose.
struct ClipData {
    /// The components that keep one value through the clip, and those values.
    std::span<const std::uint16_t> constant_targets;
    std::span<const float> constant_values;
    /// The components that are quantised, with the minimum and the step size of each.
    std::span<const std::uint16_t> packed_targets;
    std::span<const float> packed_minimums;
    std::span<const std::uint16_t> packed_steps;
    /// Bits per value, for each group of eight quantised components.
    std::span<const std::uint8_t> group_widths;
    /// The quantised values, frame after frame.
    std::span<const std::uint8_t> packed_frames;
    /// The components that are stored as floats, and their values, frame after frame.
    std::span<const std::uint16_t> float_targets;
    std::span<const float> float_frames;
    /// Bytes per frame in `packed_frames`: the sum of `group_widths`.
    std::size_t frame_size = 0;
    /// Joints go in blocks of eight, and block B has the bit B % 64. It is clear in the first if no component of the
    /// block is listed above, and in the second if none but rotations are.
    std::uint64_t targeted_blocks = ~std::uint64_t{0};
    std::uint64_t moved_blocks = ~std::uint64_t{0};

    /// Returns the total size of all the spans in bytes.
    [[nodiscard]] std::size_t size_bytes() const;
};

/// What a float curve animates.
enum class CurveKind : std::uint8_t {
    Shape,         ///< The weight of a blend shape.
    Visibility,    ///< Whether a node and its descendants are shown, which they are from 0.5 up.
    OwnVisibility, ///< The same for only the node's own mesh.
    Property,      ///< A user property of a node, for a game to read.
};

/// Returns whether a curve of this kind shows and hides something.
[[nodiscard]] inline bool is_visibility(CurveKind kind) {
    return kind == CurveKind::Visibility || kind == CurveKind::OwnVisibility;
}

/// Returns the kind's name as `kiln inspect` prints it.
[[nodiscard]] std::string_view to_string(CurveKind kind);

/// A number that clips of a set animate. Like a joint, it is bound to a model by its names.
struct SetCurve {
    /// What it animates.
    CurveKind kind = CurveKind::Shape;
    /// The name of the node.
    std::string_view node;
    /// The name of the blend shape or the property. Empty for visibility.
    std::string_view name;
};

/// The keys of one float curve in one clip. `schemas/animation.fbs` describes the encoding.
struct CurveTrack {
    /// The value of `first_time` for a track with a key at each frame, or only one key.
    static constexpr std::uint32_t no_times = 0xFFFFFFFF;

    /// The index of the curve in its set.
    std::uint32_t curve = 0;
    /// Its runs of `FloatCurves::values` and `FloatCurves::times`.
    std::uint32_t first_value = 0;
    std::uint32_t key_count = 0;
    std::uint32_t first_time = no_times;
    /// A value is `minimum + step * ` its stored number.
    float minimum = 0.0F;
    float step = 0.0F;
};

/// The compressed float curves of one clip, which `sample_curves` reads.
struct FloatCurves {
    /// One for each curve that the clip animates.
    std::span<const CurveTrack> tracks;
    /// The keys' quantised values, and their times in frames from the first.
    std::span<const std::uint16_t> values;
    std::span<const float> times;
    /// The number of curves in the clip's animation set.
    std::size_t set_count = 0;
    /// The largest error that compression caused, as a share of a curve's range in the clip.
    float error = 0.0F;

    /// Returns the total size of the spans in bytes.
    [[nodiscard]] std::size_t size_bytes() const {
        return tracks.size_bytes() + values.size_bytes() + times.size_bytes();
    }
};

/// A named moment in a clip, such as a footstep.
struct ClipEvent {
    /// The name that `kiln.toml` gave the event.
    std::string_view name;
    /// Seconds from the start of the clip.
    float time = 0.0F;
};

/// A view of a clip's events, sorted by time. It points into the animation set's bytes.
class ClipEvents {
public:
    /// Makes an empty list.
    ClipEvents() = default;

    /// Returns the number of events.
    [[nodiscard]] std::size_t size() const;
    /// Returns the event at `index`, which must be less than `size()`.
    [[nodiscard]] ClipEvent operator[](std::size_t index) const;

private:
    friend class AnimationSet;
    explicit ClipEvents(const void* list) : list_(list) {}

    const void* list_ = nullptr;
};

/// A view of one animation clip. It points into the animation set's bytes, so the set must outlive it.
struct Clip {
    /// The clip's name, which is unique in its set.
    std::string_view name;
    /// The clip's first and last frame on the source file's timeline. Both are part of the clip.
    std::int32_t first_frame = 0;
    std::int32_t last_frame = 0;
    /// Frames per second.
    float frame_rate = 0.0F;
    /// The largest error that compression caused, in metres in model space, as measured during cooking.
    float error = 0.0F;
    /// Whether `kiln.toml` marks the clip as a loop.
    bool loop = false;
    /// The clip's events, sorted by time.
    ClipEvents events;
    /// The root motion that was extracted from the clip, which `sample_travel` reads. Empty if none was extracted.
    std::span<const glm::vec4> travel;
    /// The number of joints in the clip's animation set.
    std::size_t joint_count = 0;
    /// The set's rest pose, and the same in the layout that sampling starts from.
    std::span<const Transform> rest_pose;
    std::span<const float> rest_components;
    /// The compressed motion.
    ClipData data;
    /// Empty if the clip stores one pose for each frame. A clip with steps, or with keys between frames, stores more:
    /// then this has the time of each stored pose, in frames from the first. Two equal times are a step.
    std::span<const float> key_times;
    /// Its float curves.
    FloatCurves curves;
    /// Whether the clip has only float curves. An animator then leaves the joints as the layers below have them.
    bool only_curves = false;

    /// Returns the number of poses that `data` and `travel` store.
    [[nodiscard]] std::size_t key_count() const { return key_times.empty() ? frame_count() : key_times.size(); }
    /// Returns the number of frames, which is at least 1.
    [[nodiscard]] std::size_t frame_count() const {
        return static_cast<std::size_t>(std::int64_t{last_frame} - first_frame + 1);
    }
    /// Returns the time from the first frame to the last, in seconds.
    [[nodiscard]] float duration() const { return static_cast<float>(frame_count() - 1) / frame_rate; }
};

/// A view of a `.kanim` file: clips that animate named joints. A set plays on any model that has those joints. Copies
/// share the file's bytes, and the spans and names that it returns point into them.
class AnimationSet {
public:
    /// Tells `ResourceCache` to keep one object for all files with equal content.
    static constexpr bool shared_by_content = true;

    /// Checks `file` as far as `trust` asks, and returns a view of it. Fails if it is damaged, of another kind, or from
    /// a newer kiln.
    [[nodiscard]] static Result<AnimationSet> open(const Blob& file, Trust trust = Trust::Checked);

    /// Returns the bytes that this set views.
    [[nodiscard]] const Blob& file() const { return file_; }

    /// Returns the number of joints.
    [[nodiscard]] std::size_t joint_count() const { return parents().size(); }
    /// Returns the name of a joint. `joint` must be less than `joint_count()`.
    [[nodiscard]] std::string_view joint_name(std::size_t joint) const;
    /// Returns the parent of each joint, or -1 for a root. A parent comes before its children.
    [[nodiscard]] std::span<const std::int32_t> parents() const;
    /// Returns the transform of each joint relative to its parent, when no clip moves it.
    [[nodiscard]] std::span<const Transform> rest_pose() const;

    /// Returns the number of float curves, over all clips.
    [[nodiscard]] std::size_t curve_count() const;
    /// Returns the float curve at `index`, which must be less than `curve_count()`.
    [[nodiscard]] SetCurve curve(std::size_t index) const;

    /// Returns the number of clips.
    [[nodiscard]] std::size_t clip_count() const;
    /// Returns the clip at `index`, which must be less than `clip_count()`.
    [[nodiscard]] Clip clip(std::size_t index) const;
    /// Returns the index of the clip with this name, or nothing if there is none.
    [[nodiscard]] std::optional<std::size_t> clip_index(std::string_view name) const;
    /// Returns the clip with this name, or nothing if there is none.
    [[nodiscard]] std::optional<Clip> find_clip(std::string_view name) const;

private:
    AnimationSet(Blob file, const schema::AnimationSet* root) : file_(std::move(file)), root_(root) {}

    Blob file_;
    const schema::AnimationSet* root_;
    /// The joints in the forms that sampling needs. The file has them only once, and more tightly.
    struct Joints;
    std::shared_ptr<const Joints> joints_;
};

} // namespace kiln
