#include "cook/animation/set_file.hpp"

#include "cook/sealing.hpp"
#include "schemas/animation_generated.h"

namespace kiln::pipeline {
namespace {

using format::group_size;

std::uint16_t target_of(std::size_t curve) {
    return static_cast<std::uint16_t>(
        format::target_of(curve / format::components_per_joint, curve % format::components_per_joint));
}

/// A curve that is narrower than its group keeps its own step, and so exactly the error that was measured.
void pack_frame(const ClipCurves& clip, std::span<const std::size_t> lanes, std::size_t frame, PackedClip& packed) {
    std::uint32_t pending = 0;
    unsigned pending_bits = 0;
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
        pending |= clip.curves[lanes[lane]].number(frame) << pending_bits;
        for (pending_bits += packed.group_widths[lane / group_size]; pending_bits >= 8;
             pending_bits -= 8, pending >>= 8U) {
            packed.packed_frames.push_back(static_cast<std::uint8_t>(pending));
        }
    }
}

flatbuffers::Offset<schema::Clip> add_clip(flatbuffers::FlatBufferBuilder& builder, const PackedClip& clip) {
    std::vector<flatbuffers::Offset<schema::Event>> events(clip.events.size());
    // As the runtime finds a clip's duration, so that an event on the last frame is not past it.
    std::transform(clip.events.begin(), clip.events.end(), events.begin(), [&](const SourceEvent& event) {
        return schema::CreateEventDirect(builder, event.name.c_str(),
                                         static_cast<float>(event.frame) / clip.frame_rate);
    });
    std::vector<schema::Vec4> travel(clip.travel.size());
    std::transform(clip.travel.begin(), clip.travel.end(), travel.begin(),
                   [](const glm::vec4& step) { return std::bit_cast<schema::Vec4>(step); });
    const PackedCurves& curves = clip.curves;
    std::vector<schema::CurveTrack> tracks(curves.tracks.size());
    std::ranges::transform(curves.tracks, tracks.begin(),
                           [](const CurveTrack& track) { return std::bit_cast<schema::CurveTrack>(track); });
    const auto if_any = [](const auto& list) { return list.empty() ? nullptr : &list; };
    return schema::CreateClipDirect(builder, clip.name.c_str(), clip.first_frame, clip.last_frame, clip.frame_rate,
                                    clip.error, &clip.constant_targets, &clip.constant_values, &clip.packed_targets,
                                    &clip.packed_minimums, &clip.packed_steps, &clip.group_widths, &clip.packed_frames,
                                    &clip.float_targets, &clip.float_frames, clip.loop, if_any(events), if_any(travel),
                                    if_any(clip.key_times), if_any(tracks), if_any(curves.values), if_any(curves.times),
                                    curves.error, clip.only_curves);
}

auto add_curve(flatbuffers::FlatBufferBuilder& builder, const SetCurve& curve) {
    const auto node = builder.CreateSharedString(curve.node.data(), curve.node.size());
    const auto name = builder.CreateSharedString(curve.name.data(), curve.name.size());
    return schema::CreateCurve(builder, static_cast<schema::CurveKind>(curve.kind), node, name);
}

} // namespace

void pack_curves(const ClipCurves& clip, PackedClip& packed) {
    std::vector<std::size_t> lanes;
    std::vector<std::size_t> floats;
    for (std::size_t index = 0; index < clip.curves.size(); ++index) {
        if (const Curve& curve = clip.curves[index]; curve.width == constant_width) {
            packed.constant_targets.push_back(target_of(index));
            packed.constant_values.push_back(curve.decoded(0));
        } else if (curve.width != rest_width) {
            (curve.width == float_width ? floats : lanes).push_back(index);
        }
    }
    std::sort(lanes.begin(), lanes.end(), [&](std::size_t a, std::size_t b) {
        return std::pair(clip.curves[b].width, a) < std::pair(clip.curves[a].width, b);
    });
    while (lanes.size() % group_size != 0) {
        lanes.push_back(lanes.back());
    }
    for (const std::size_t index : lanes) {
        const Curve& curve = clip.curves[index];
        if (packed.packed_steps.size() % group_size == 0) {
            packed.group_widths.push_back(static_cast<std::uint8_t>(curve.width));
        }
        packed.packed_targets.push_back(target_of(index));
        packed.packed_minimums.push_back(curve.minimum());
        packed.packed_steps.push_back(curve.stored_step());
    }
    std::transform(floats.begin(), floats.end(), std::back_inserter(packed.float_targets), target_of);
    for (std::size_t frame = 0; frame < clip.frame_count; ++frame) {
        pack_frame(clip, lanes, frame, packed);
        for (const std::size_t index : floats) {
            packed.float_frames.push_back(clip.curves[index].value(frame));
        }
    }
    packed.packed_frames.resize(packed.packed_frames.size() + format::packed_frames_padding);
}

Bytes write_set(const Rig& rig, std::span<const SetCurve> curves, const std::vector<PackedClip>& clips,
                const Limits& limits) {
    constexpr std::size_t most_per_joint = 10 * format::components_per_joint;
    std::size_t payload = 0;
    for (const PackedClip& clip : clips) {
        payload += clip.packed_frames.size() + (clip.float_frames.size() + clip.key_times.size()) * sizeof(float) +
                   clip.curves.values.size() * sizeof(std::uint16_t) + clip.curves.times.size() * sizeof(float) +
                   clip.curves.tracks.size() * sizeof(CurveTrack) + clip.travel.size() * sizeof(glm::vec4) +
                   rig.size() * most_per_joint;
    }
    flatbuffers::FlatBufferBuilder builder = start_file(payload, limits);
    std::vector<flatbuffers::Offset<schema::Clip>> tables;
    tables.reserve(clips.size());
    for (const PackedClip& clip : clips) {
        tables.push_back(add_clip(builder, clip));
    }
    const auto clip_list = builder.CreateVector(tables);
    std::string names;
    std::vector<float> rest;
    std::vector<schema::JointScale> scales;
    for (std::uint32_t joint = 0; joint < rig.size(); ++joint) {
        std::ranges::replace_copy(rig.names[joint], std::back_inserter(names), '\0', ' ');
        names += '\0';
        const auto components = format::to_components(rig.rest_pose[joint]);
        rest.insert(rest.end(), components.begin(), components.begin() + format::first_scale_component);
        if (rig.rest_pose[joint].scale != glm::vec3(1.0F)) {
            scales.emplace_back(joint, std::bit_cast<schema::Vec3>(rig.rest_pose[joint].scale));
        }
    }
    const auto name_list = builder.CreateString(names);
    const auto parents = builder.CreateVector(rig.parents);
    const auto rest_list = builder.CreateVector(rest);
    const auto scale_list = add_structs<schema::JointScale>(builder, scales);
    const auto curve_list = curves.empty() ? 0 : add_tables(builder, curves, add_curve);
    schema::FinishAnimationSetBuffer(builder, schema::CreateAnimationSet(builder, 0, parents, 0, 0, clip_list,
                                                                         name_list, rest_list, scale_list, curve_list));
    return seal(builder, format::compact_set_version);
}

} // namespace kiln::pipeline
