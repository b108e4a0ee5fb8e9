#include "cook/animation/cook_set.hpp"

#include "base/parallel.hpp"
#include "cook/animation/error_meter.hpp"
#include "cook/animation/set_file.hpp"
#include "cook/animation/widths.hpp"
#include "cook/scene/prepare.hpp"

namespace kiln::pipeline {
namespace {

constexpr double usual_tolerance = 0.001;

/// For each node its joint, or -1.
std::vector<std::int32_t> number_joints(const SourceScene& scene) {
    std::vector<std::int32_t> numbers;
    std::int32_t count = 0;
    for (const bool is_joint : set_joints(scene)) {
        numbers.push_back(is_joint ? count++ : -1);
    }
    Limit{"joints in a set", format::max_set_joints}.check(static_cast<std::uint64_t>(count), "moving nodes");
    return numbers;
}

/// A node that is not a joint moves with the joint above it, so that joint must reach its vertices too.
std::vector<double> radii_with_passengers(const SourceScene& scene, const std::vector<std::int32_t>& joints,
                                          std::span<const float> own) {
    std::vector<double> radii(own.begin(), own.end());
    for (std::size_t index = scene.nodes.size(); index-- > 0;) {
        const SourceNode& node = scene.nodes[index];
        if (joints[index] < 0 && radii[index] > 0.0 && node.parent != no_index) {
            const double reach =
                glm::length(node.transform.translation) + radii[index] * largest_scale(to_matrix(node.transform));
            radii[node.parent] = std::max(radii[node.parent], reach);
        }
    }
    return radii;
}

Rig make_rig(const SourceScene& scene, const std::vector<std::int32_t>& joints, std::span<const float> own_radii,
             double reach) {
    constexpr double least_scale = 1e-9;
    const std::vector<glm::dmat4> matrices = rest_matrices(scene);
    const std::vector<double> radii = radii_with_passengers(scene, joints, own_radii);
    Rig rig;
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        if (const SourceNode& node = scene.nodes[index]; joints[index] >= 0) {
            const double scale = largest_scale(matrices[index]);
            rig.names.push_back(node.name);
            rig.parents.push_back(node.parent == no_index ? -1 : joints[node.parent]);
            rig.rest_pose.push_back(to_float(node.transform));
            rig.radii.push_back(
                static_cast<float>(radii[index] > 0.0 ? radii[index] : reach / (scale > least_scale ? scale : 1.0)));
        }
    }
    return rig;
}

ClipCurves to_curves(const SourceClip& clip, const Rig& rig, const std::vector<std::int32_t>& joints) {
    std::vector<const SourceTrack*> tracks(rig.size());
    for (const SourceTrack& track : clip.tracks) {
        tracks[joints[track.node]] = &track;
    }
    ClipCurves curves{clip.frame_count, {}};
    for (std::size_t joint = 0; joint < rig.size(); ++joint) {
        std::vector<Transform> frames = {rig.rest_pose[joint]};
        if (tracks[joint] != nullptr) {
            frames.resize(tracks[joint]->frames.size());
            std::transform(tracks[joint]->frames.begin(), tracks[joint]->frames.end(), frames.begin(), to_float);
        }
        curves.add_joint(frames, rig.rest_pose[joint]);
    }
    return curves;
}

} // namespace

Bytes cook_set(const SourceScene& scene, std::span<const float> radii, float model_size,
               const AnimationSettings& settings, const Limits& limits, Diagnostics& diagnostics) {
    const std::vector<std::int32_t> joints = number_joints(scene);
    const Rig rig = make_rig(scene, joints, radii, settings.reach);
    const double usual = usual_tolerance * (model_size > 0.0F ? std::min(model_size, 1.0F) : 1.0F);
    const auto tolerance = static_cast<float>(settings.tolerance.value_or(usual));
    for (const SourceClip& clip : scene.clips) {
        limits.memory_bytes.check(clip.frame_count * rig.size() * ErrorMeter::bytes_per_joint_and_frame,
                                  fmt::format("bytes to compress clip '{}'", clip.name));
    }

    std::vector<PackedClip> clips(scene.clips.size());
    parallel_for(clips.size(), [&](std::size_t index) {
        const SourceClip& source = scene.clips[index];
        ClipCurves curves = to_curves(source, rig, joints);
        clips[index] = {.name = source.name,
                        .first_frame = source.first_frame,
                        .last_frame = source.first_frame + static_cast<std::int32_t>(source.frame_count - 1),
                        .frame_rate = static_cast<float>(source.frame_rate),
                        .error = choose_widths(curves, rig, tolerance)};
        pack_curves(curves, clips[index]);
    });
    for (const PackedClip& clip : clips) {
        if (clip.error > tolerance) {
            diagnostics.warn(
                Code::ClipTolerance,
                fmt::format("clip '{}' errs by {:.3g} m even uncompressed, which is past the tolerance of {:.3g} m; "
                            "keep it nearer the origin, or raise 'tolerance'",
                            clip.name, clip.error, tolerance));
        }
    }
    return write_set(rig, clips, limits);
}

} // namespace kiln::pipeline
