#include "cook/animation/cook_set.hpp"

#include <map>

#include "base/parallel.hpp"
#include "cook/animation/error_meter.hpp"
#include "cook/animation/key_reduction.hpp"
#include "cook/animation/set_file.hpp"
#include "cook/mesh/indexed_mesh.hpp"
#include "cook/scene/prepare.hpp"
#include "kernels.hpp"

namespace kiln::pipeline {
namespace {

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
            if (radii[index] > 0.0) {
                rig.with_vertices.push_back(rig.size());
            }
            rig.names.push_back(node.name);
            rig.parents.push_back(node.parent == no_index ? -1 : joints[node.parent]);
            Transform& rest = rig.rest_pose.emplace_back(to_float(node.transform));
            // Exporters leave rounding in scales, and the file stores only those that are not 1.
            rest.scale = glm::distance(rest.scale, glm::vec3(1.0F)) < 2e-6F ? glm::vec3(1.0F) : rest.scale;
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
    ClipCurves curves{clip.key_count(), {}};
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

/// The least that the vertices span at any frame, by the spheres around their joints. It is `rest_size` at most.
float smallest_size(const ClipCurves& clip, const Rig& rig, float rest_size) {
    // A model that is scaled away to nothing must not ask for endless precision.
    constexpr float least_share = 0.02F;
    std::vector<Transform> pose(rig.size());
    std::vector<glm::mat4> matrices(rig.size());
    float size = rest_size;
    for (std::size_t frame = 0; frame < clip.frame_count && !rig.with_vertices.empty(); ++frame) {
        for (std::size_t joint = 0; joint < rig.size(); ++joint) {
            pose[joint] = clip.exact(joint, frame);
        }
        portable_kernels.model_matrices(rig.parents, pose, matrices);
        Box box;
        for (const std::size_t joint : rig.with_vertices) {
            const auto radius = static_cast<float>(rig.radii[joint] * largest_scale(matrices[joint]));
            box.add(glm::vec3(matrices[joint][3]) - radius);
            box.add(glm::vec3(matrices[joint][3]) + radius);
        }
        size = std::min(size, longest_side(box));
    }
    return std::max(size, rest_size * least_share);
}

float usual_tolerance(const ClipCurves& clip, const Rig& rig, float model_size) {
    constexpr float thousandth = 0.001F;
    return thousandth * (model_size > 0.0F ? std::min(smallest_size(clip, rig, model_size), 1.0F) : 1.0F);
}

/// Packs each clip's float curves, and returns the set's list of them.
std::vector<SetCurve> pack_float_curves(const SourceScene& scene, double tolerance, std::span<PackedClip> clips) {
    std::vector<SetCurve> curves;
    std::map<std::tuple<CurveKind, std::string_view, std::string_view>, std::uint32_t> numbers;
    for (std::size_t index = 0; index < clips.size(); ++index) {
        const SourceClip& clip = scene.clips[index];
        for (const SourceCurve& curve : clip.curves) {
            const auto [entry, is_new] = numbers.try_emplace({curve.kind, curve.node_name, curve.name}, curves.size());
            if (is_new) {
                curves.push_back({curve.kind, curve.node_name, curve.name});
            }
            pack_float_curve(curve, entry->second, clip.frame_count, tolerance, clips[index].curves);
        }
        clips[index].only_curves = clip.tracks.empty();
    }
    return curves;
}

} // namespace

Bytes cook_set(const SourceScene& scene, std::span<const float> radii, float model_size,
               const AnimationSettings& settings, const Limits& limits, Diagnostics& diagnostics) {
    const std::vector<std::int32_t> joints = number_joints(scene);
    const Rig rig = make_rig(scene, joints, radii, settings.reach);
    for (const SourceClip& clip : scene.clips) {
        limits.memory_bytes.check(clip.key_count() * rig.size() * ErrorMeter::bytes_per_joint_and_frame,
                                  fmt::format("bytes to compress clip '{}'", clip.name));
    }

    std::vector<PackedClip> clips(scene.clips.size());
    std::vector<float> tolerances(clips.size());
    parallel_for(clips.size(), [&](std::size_t index) {
        const SourceClip& source = scene.clips[index];
        ClipCurves curves = to_curves(source, rig, joints);
        tolerances[index] =
            settings.tolerance ? static_cast<float>(*settings.tolerance) : usual_tolerance(curves, rig, model_size);
        const ReducedClip reduced =
            reduce_clip(std::move(curves), source.key_times, source.travel, rig, tolerances[index]);
        clips[index] = {.name = source.name,
                        .first_frame = source.first_frame,
                        .last_frame = source.first_frame + static_cast<std::int32_t>(source.frame_count - 1),
                        .frame_rate = static_cast<float>(source.frame_rate),
                        .error = reduced.error,
                        .loop = source.loop,
                        .events = source.events};
        for (const std::size_t key : reduced.keys) {
            if (!source.travel.empty()) {
                clips[index].travel.emplace_back(source.travel[key]);
            }
            if (!source.key_times.empty()) {
                clips[index].key_times.push_back(static_cast<float>(source.key_times[key]));
            }
        }
        pack_curves(reduced.curves, clips[index]);
    });
    for (std::size_t index = 0; index < clips.size(); ++index) {
        if (const PackedClip& clip = clips[index]; clip.error > tolerances[index]) {
            diagnostics.warn(
                Code::ClipTolerance,
                fmt::format("clip '{}' errs by {:.3g} m even uncompressed, which is past the tolerance of {:.3g} m; "
                            "keep it nearer the origin, or raise 'tolerance'",
                            clip.name, clip.error, tolerances[index]));
        }
    }
    const std::vector<SetCurve> curves = pack_float_curves(scene, settings.curve_tolerance, clips);
    return write_set(rig, curves, clips, limits);
}

} // namespace kiln::pipeline
