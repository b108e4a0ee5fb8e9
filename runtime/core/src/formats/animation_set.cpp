#include "kiln/animation_set.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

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

Fault check_key_times(const Clip& clip) {
    const std::span<const float> times = clip.key_times;
    const auto is_out_of_order = [](float earlier, float later) { return !(earlier <= later); };
    const bool sound =
        times.empty() || (times.front() == 0.0F && std::isfinite(times.back()) &&
                          std::adjacent_find(times.begin(), times.end(), is_out_of_order) == times.end());
    return sound ? nullptr : "a clip's key times are out of order";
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

} // namespace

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
    const auto root = open_root<schema::AnimationSet>(file, FileKind::AnimationSet, trust);
    if (!root) {
        return tl::unexpected(root.error());
    }
    AnimationSet set(file, *root);
    if ((*root)->joint_names()->size() != set.joint_count() || set.rest_pose().size() != set.joint_count() ||
        (*root)->rest_components()->size() != format::target_count(set.joint_count())) {
        return damaged(file, "its lists of joints differ in length");
    }
    Fault fault = check_parents(set.parents());
    for (std::size_t index = 0; fault == nullptr && index < set.clip_count(); ++index) {
        fault = first_fault(set.clip(index), {check_timing, check_key_times, check_targets, check_lengths});
    }
    if (fault != nullptr) {
        return damaged(file, fault);
    }
    return set;
}

std::string_view AnimationSet::joint_name(std::size_t joint) const {
    return view(element(root_->joint_names(), joint));
}

std::span<const std::int32_t> AnimationSet::parents() const {
    return view<std::int32_t>(root_->parents());
}

std::span<const Transform> AnimationSet::rest_pose() const {
    return view<Transform>(root_->rest_pose());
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
            .rest_components = view<float>(root_->rest_components()),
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
                         std::accumulate(clip->group_widths()->begin(), clip->group_widths()->end(), std::size_t{0})},
            .key_times = view<float>(clip->key_times())};
}

std::optional<Clip> AnimationSet::find_clip(std::string_view name) const {
    for (std::size_t index = 0; index < clip_count(); ++index) {
        if (view(element(root_->clips(), index)->name()) == name) {
            return clip(index);
        }
    }
    return std::nullopt;
}

} // namespace kiln
