#include "kiln/animation_set.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "format/components.hpp"
#include "opening.hpp"
#include "schemas/animation_generated.h"

namespace kiln {
namespace {

using EventList = flatbuffers::Vector<flatbuffers::Offset<schema::Event>>;

Fault check_timing(const Clip& clip) {
    return clip.last_frame >= clip.first_frame && std::isnormal(clip.frame_rate) && clip.frame_rate > 0.0F
               ? nullptr
               : "a clip's frames or frame rate are out of range";
}

bool are_in_order(std::span<const float> times) {
    const auto is_out_of_order = [](float earlier, float later) { return !(earlier <= later); };
    return times.empty() || (times.front() == 0.0F && std::isfinite(times.back()) &&
                             std::adjacent_find(times.begin(), times.end(), is_out_of_order) == times.end());
}

Fault check_key_times(const Clip& clip) {
    return are_in_order(clip.key_times) ? nullptr : "a clip's key times are out of order";
}

Fault check_curves(const Clip& clip) {
    const FloatCurves& curves = clip.curves;
    // Runs that overlap would let a small file take long to check.
    std::uint64_t keys = 0;
    for (const CurveTrack& track : curves.tracks) {
        const bool has_times = track.first_time != CurveTrack::no_times;
        keys += track.key_count;
        if (track.curve >= curves.set_count || track.key_count == 0 || keys > curves.values.size() ||
            std::uint64_t{track.first_value} + track.key_count > curves.values.size() ||
            !(has_times ? std::uint64_t{track.first_time} + track.key_count <= curves.times.size() &&
                              are_in_order(curves.times.subspan(track.first_time, track.key_count))
                        : track.key_count == 1 || track.key_count == clip.frame_count())) {
            return "a curve's keys do not fit its clip";
        }
    }
    return nullptr;
}

void check_enums(const schema::AnimationSet& set, UnknownValue& unknown) {
    for (std::size_t index = 0; set.curves() != nullptr && index < set.curves()->size(); ++index) {
        unknown.check("curve kind", element(set.curves(), index)->kind());
    }
}

Fault check_targets(const Clip& clip) {
    const std::size_t components = clip.rest_components.size();
    for (const auto targets : {clip.data.constant_targets, clip.data.packed_targets, clip.data.float_targets}) {
        if (std::any_of(targets.begin(), targets.end(), [=](std::uint16_t target) { return target >= components; })) {
            return "a clip moves a joint that is not there";
        }
    }
    return nullptr;
}

Fault check_lengths(const Clip& clip) {
    const ClipData& data = clip.data;
    const std::size_t packed = data.packed_targets.size();
    const bool widths_valid = std::all_of(data.group_widths.begin(), data.group_widths.end(),
                                          [](int width) { return width >= 1 && width <= format::max_group_width; });

    const bool fits = widths_valid && data.constant_values.size() == data.constant_targets.size() &&
                      data.packed_minimums.size() == packed && data.packed_steps.size() == packed &&
                      data.group_widths.size() * format::group_size == packed &&
                      (clip.travel.empty() || clip.travel.size() == clip.key_count()) &&
                      data.packed_frames.size() == data.frame_size * clip.key_count() + format::packed_frames_padding &&
                      data.float_frames.size() == data.float_targets.size() * clip.key_count();
    return fits ? nullptr : "a clip's lists do not fit one another";
}

/// Returns `ClipData::targeted_blocks` and `moved_blocks`.
std::array<std::uint64_t, 2> blocks_of(const ClipData& data) {
    constexpr std::size_t block_size = format::target_count(1);
    std::array<std::uint64_t, 2> blocks{};
    for (const auto targets : {data.constant_targets, data.packed_targets, data.float_targets}) {
        for (const std::size_t target : targets) {
            const std::size_t component = target % block_size / format::group_size;
            const bool turns =
                component >= format::first_rotation_component && component < format::first_scale_component;
            const std::uint64_t bit = std::uint64_t{1} << (target / block_size % 64);
            blocks[0] |= bit;
            blocks[1] |= turns ? 0 : bit;
        }
    }
    return blocks;
}

} // namespace

struct AnimationSet::Joints {
    /// For each clip, the result of `blocks_of`.
    std::vector<std::array<std::uint64_t, 2>> clip_blocks;
    std::vector<std::string_view> names;
    std::vector<Transform> rest_pose;
    std::vector<float> rest_components;

    void read_first_version(const schema::AnimationSet& set) {
        for (const flatbuffers::String* name : *set.joint_names()) {
            names.push_back(view(name));
        }
        std::ranges::copy(view<Transform>(set.rest_pose()), std::back_inserter(rest_pose));
        std::ranges::copy(view<float>(set.rest_components()), std::back_inserter(rest_components));
    }

    void read(const schema::AnimationSet& set) {
        for (std::string_view rest = view(set.names()); !rest.empty();) {
            names.push_back(rest.substr(0, rest.find('\0')));
            rest.remove_prefix(std::min(names.back().size() + 1, rest.size()));
        }
        const std::span<const float> stored = view<float>(set.rest());
        rest_pose.resize(stored.size() / format::first_scale_component);
        for (std::size_t index = 0; set.rest_scales() != nullptr && index < set.rest_scales()->size(); ++index) {
            if (const schema::JointScale* own = element(set.rest_scales(), index); own->joint() < rest_pose.size()) {
                rest_pose[own->joint()].scale = std::bit_cast<glm::vec3>(own->scale());
            }
        }
        rest_components.resize(format::target_count(rest_pose.size()));
        for (std::size_t joint = 0; joint < rest_pose.size(); ++joint) {
            auto components = format::to_components(rest_pose[joint]);
            std::copy_n(&stored[joint * format::first_scale_component], format::first_scale_component,
                        components.begin());
            rest_pose[joint] = format::from_components(components.data());
            for (std::size_t component = 0; component < components.size(); ++component) {
                rest_components[format::target_of(joint, component)] = components[component];
            }
        }
    }
};

std::string_view to_string(CurveKind kind) {
    constexpr std::array<std::string_view, 4> names = {"shape", "visibility", "own_visibility", "property"};
    return names[static_cast<std::size_t>(kind)];
}

std::size_t ClipEvents::size() const {
    return list_ == nullptr ? 0 : static_cast<const EventList*>(list_)->size();
}

ClipEvent ClipEvents::operator[](std::size_t index) const {
    const schema::Event* event = element(static_cast<const EventList*>(list_), index);
    return {view(event->name()), event->time()};
}

std::size_t ClipData::size_bytes() const {
    return constant_targets.size_bytes() + constant_values.size_bytes() + packed_targets.size_bytes() +
           packed_minimums.size_bytes() + packed_steps.size_bytes() + group_widths.size_bytes() +
           packed_frames.size_bytes() + float_targets.size_bytes() + float_frames.size_bytes();
}

Result<AnimationSet> AnimationSet::open(const Blob& file, Trust trust) {
    const auto root = open_root<schema::AnimationSet>(file, FileKind::AnimationSet, trust, check_enums);
    if (!root) {
        return tl::unexpected(root.error());
    }
    AnimationSet set(file, *root);
    const auto joints = std::make_shared<Joints>();
    (*root)->joint_names() != nullptr ? joints->read_first_version(**root) : joints->read(**root);
    set.joints_ = joints;
    if (joints->names.size() != set.joint_count() || joints->rest_pose.size() != set.joint_count() ||
        joints->rest_components.size() != format::target_count(set.joint_count())) {
        return damaged(file, "its lists of joints differ in length");
    }
    Fault fault = check_parents(set.parents());
    joints->clip_blocks.resize(set.clip_count());
    for (std::size_t index = 0; fault == nullptr && index < set.clip_count(); ++index) {
        const Clip clip = set.clip(index);
        fault = first_fault(clip, {check_timing, check_key_times, check_targets, check_lengths, check_curves});
        joints->clip_blocks[index] = blocks_of(clip.data);
    }
    if (fault != nullptr) {
        return damaged(file, fault);
    }
    return set;
}

std::string_view AnimationSet::joint_name(std::size_t joint) const {
    return joints_->names[joint];
}

std::span<const std::int32_t> AnimationSet::parents() const {
    return view<std::int32_t>(root_->parents());
}

std::span<const Transform> AnimationSet::rest_pose() const {
    return joints_->rest_pose;
}

std::size_t AnimationSet::curve_count() const {
    return root_->curves() == nullptr ? 0 : root_->curves()->size();
}

SetCurve AnimationSet::curve(std::size_t index) const {
    const schema::Curve* curve = element(root_->curves(), index);
    return {static_cast<CurveKind>(curve->kind()), view(curve->node()), view(curve->name())};
}

std::size_t AnimationSet::clip_count() const {
    return root_->clips()->size();
}

Clip AnimationSet::clip(std::size_t index) const {
    const schema::Clip* clip = element(root_->clips(), index);
    return {.name = view(clip->name()),
            .first_frame = clip->first_frame(),
            .last_frame = clip->last_frame(),
            .frame_rate = clip->frame_rate(),
            .error = clip->error(),
            .loop = clip->loop(),
            .events = ClipEvents(clip->events()),
            .travel = view<glm::vec4>(clip->travel()),
            .joint_count = joint_count(),
            .rest_pose = joints_->rest_pose,
            .rest_components = joints_->rest_components,
            .data = {.constant_targets = view<std::uint16_t>(clip->constant_targets()),
                     .constant_values = view<float>(clip->constant_values()),
                     .packed_targets = view<std::uint16_t>(clip->packed_targets()),
                     .packed_minimums = view<float>(clip->packed_minimums()),
                     .packed_steps = view<std::uint16_t>(clip->packed_steps()),
                     .group_widths = view<std::uint8_t>(clip->group_widths()),
                     .packed_frames = view<std::uint8_t>(clip->packed_frames()),
                     .float_targets = view<std::uint16_t>(clip->float_targets()),
                     .float_frames = view<float>(clip->float_frames()),
                     .frame_size =
                         std::accumulate(clip->group_widths()->begin(), clip->group_widths()->end(), std::size_t{0}),
                     .targeted_blocks = joints_->clip_blocks[index][0],
                     .moved_blocks = joints_->clip_blocks[index][1]},
            .key_times = view<float>(clip->key_times()),
            .curves = {view<CurveTrack>(clip->curve_tracks()), view<std::uint16_t>(clip->curve_values()),
                       view<float>(clip->curve_times()), curve_count(), clip->curve_error()},
            .only_curves = clip->only_curves()};
}

std::optional<Clip> AnimationSet::find_clip(std::string_view name) const {
    const std::optional<std::size_t> index = clip_index(name);
    return index ? std::optional(clip(*index)) : std::nullopt;
}

std::optional<std::size_t> AnimationSet::clip_index(std::string_view name) const {
    for (std::size_t index = 0; index < clip_count(); ++index) {
        if (view(element(root_->clips(), index)->name()) == name) {
            return index;
        }
    }
    return std::nullopt;
}

} // namespace kiln
