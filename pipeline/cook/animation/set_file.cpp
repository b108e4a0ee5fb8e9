#include "cook/animation/set_file.hpp"

#include "cook/sealing.hpp"
#include "schemas/animation_generated.h"

namespace kiln::pipeline {
namespace {

using format::group_size;

/// A curve that is narrower than its group keeps its own step, and so exactly the error that was measured.
void pack_frame(const ClipCurves& clip, std::size_t frame, PackedClip& packed) {
    std::uint32_t pending = 0;
    unsigned pending_bits = 0;
    for (std::size_t lane = 0; lane < packed.group_widths.size() * group_size; ++lane) {
        pending |= (lane < packed.packed_targets.size() ? clip.curves[packed.packed_targets[lane]].number(frame) : 0)
                   << pending_bits;
        for (pending_bits += packed.group_widths[lane / group_size]; pending_bits >= 8;
             pending_bits -= 8, pending >>= 8U) {
            packed.packed_frames.push_back(static_cast<std::uint8_t>(pending));
        }
    }
    for (const std::uint16_t target : packed.float_targets) {
        packed.float_frames.push_back(clip.curves[target].value(frame));
    }
}

flatbuffers::Offset<schema::Clip> add_clip(flatbuffers::FlatBufferBuilder& builder, const PackedClip& clip) {
    return schema::CreateClipDirect(builder, clip.name.c_str(), clip.first_frame, clip.last_frame, clip.frame_rate,
                                    clip.error, &clip.constant_targets, &clip.constant_values, &clip.packed_targets,
                                    &clip.packed_minimums, &clip.packed_steps, &clip.group_widths, &clip.packed_frames,
                                    &clip.float_targets, &clip.float_frames);
}

} // namespace

void pack_curves(const ClipCurves& clip, PackedClip& packed) {
    for (std::size_t index = 0; index < clip.curves.size(); ++index) {
        const auto target = static_cast<std::uint16_t>(index);
        if (const Curve& curve = clip.curves[index]; curve.width == constant_width) {
            packed.constant_targets.push_back(target);
            packed.constant_values.push_back(curve.decoded(0));
        } else if (curve.width != rest_width) {
            (curve.width == float_width ? packed.float_targets : packed.packed_targets).push_back(target);
        }
    }
    std::sort(packed.packed_targets.begin(), packed.packed_targets.end(), [&](std::uint16_t a, std::uint16_t b) {
        return std::pair(clip.curves[b].width, a) < std::pair(clip.curves[a].width, b);
    });
    for (const std::uint16_t target : packed.packed_targets) {
        const Curve& curve = clip.curves[target];
        if (packed.packed_steps.size() % group_size == 0) {
            packed.group_widths.push_back(static_cast<std::uint8_t>(curve.width));
        }
        packed.packed_minimums.push_back(curve.minimum());
        packed.packed_steps.push_back(curve.step());
    }
    for (std::size_t frame = 0; frame < clip.frame_count; ++frame) {
        pack_frame(clip, frame, packed);
    }
    packed.packed_frames.resize(packed.packed_frames.size() + format::packed_frames_padding);
}

Bytes write_set(const Rig& rig, const std::vector<PackedClip>& clips, const Limits& limits) {
    constexpr std::size_t most_per_joint = 10 * format::components_per_joint;
    std::size_t payload = 0;
    for (const PackedClip& clip : clips) {
        payload += clip.packed_frames.size() + clip.float_frames.size() * sizeof(float) + rig.size() * most_per_joint;
    }
    flatbuffers::FlatBufferBuilder builder = start_file(payload, limits);
    std::vector<flatbuffers::Offset<schema::Clip>> tables;
    tables.reserve(clips.size());
    for (const PackedClip& clip : clips) {
        tables.push_back(add_clip(builder, clip));
    }
    const auto clip_list = builder.CreateVector(tables);
    const auto names = builder.CreateVectorOfStrings(rig.names);
    const auto parents = builder.CreateVector(rig.parents);
    const auto rest_pose = add_structs<schema::Transform>(builder, rig.rest_pose);
    schema::FinishAnimationSetBuffer(builder,
                                     schema::CreateAnimationSet(builder, names, parents, rest_pose, clip_list));
    return seal(builder);
}

} // namespace kiln::pipeline
