#include "handles.hpp"

using namespace kiln;
using namespace kiln::c;

namespace {

Clip clip_of(const AnimationSet& set, std::uint32_t index) {
    return set.clip(below(index, set.clip_count(), "the clip"));
}

} // namespace

kiln_status kiln_set_get_info(const kiln_set* set, kiln_set_info* info) {
    return guarded(__func__,
                   [&] { *given(info) = {number_of(viewed(set).joint_count()), number_of(viewed(set).clip_count())}; });
}

kiln_status kiln_set_get_joint(const kiln_set* set, uint32_t index, kiln_node* joint) {
    return guarded(__func__, [&] {
        const AnimationSet& own = viewed(set);
        below(index, own.joint_count(), "the joint");
        *given(joint) = {c_string(own.joint_name(index)), nullptr, own.parents()[index], KILN_SHOWN,
                         std::bit_cast<kiln_transform>(own.rest_pose()[index])};
    });
}

kiln_status kiln_set_get_clip(const kiln_set* set, uint32_t index, kiln_clip* clip) {
    return guarded(__func__, [&] {
        const Clip own = clip_of(viewed(set), index);
        *given(clip) = {c_string(own.name),   own.duration(), own.frame_rate,     own.error,
                        count_of(own.events), own.loop,       !own.travel.empty()};
    });
}

kiln_status kiln_set_get_event(const kiln_set* set, uint32_t clip, uint32_t index, kiln_clip_event* event) {
    return guarded(__func__, [&] {
        const ClipEvents events = clip_of(viewed(set), clip).events;
        const ClipEvent own = events[below(index, events.size(), "the event")];
        *given(event) = {c_string(own.name), own.time};
    });
}
