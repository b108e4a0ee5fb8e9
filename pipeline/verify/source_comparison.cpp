#include "verify/source_comparison.hpp"

#include <algorithm>
#include <map>

#include "base/cooked_names.hpp"
#include "base/parallel.hpp"
#include "base/results.hpp"
#include "cook/animation/merge_sets.hpp"
#include "cook/scene/prepare.hpp"
#include "import/import.hpp"
#include "kiln/binding.hpp"
#include "kiln/pose.hpp"
#include "kiln/sampling.hpp"
#include "os/whole_files.hpp"
#include "verify/vertex_pairs.hpp"

namespace kiln::pipeline {
namespace {

using Open = std::function<Result<Blob>(const std::string&)>;

/// Importers ask only for searches and contents.
class TreeSources : public Sources {
public:
    TreeSources(const SourceAsset& source, const Limits& limits) : search_(source.search), limits_(limits) {}

    std::vector<std::string> find_at(std::string_view reference, const std::string& holder) override {
        return noted(search_.find_at(reference, file(holder)));
    }
    FoundFile find_file(std::string_view reference, const std::string& holder) override {
        return noted(search_.find_file(reference, file(holder)));
    }
    FoundFile find_image(std::span<const std::string> references, const std::string& holder) override {
        return noted(search_.find_image(references, file(holder)));
    }
    Blob read(const std::string& name) override { return read_source(file(name).path, limits_); }
    bool same_content(const std::string& one, const std::string& other) override {
        return hash_bytes(read(one).bytes()) == hash_bytes(read(other).bytes());
    }
    ImageFacts image_facts(const std::string& /*name*/) override { return {}; }
    TextureSettings image_settings() override { return {}; }

private:
    FoundFile noted(const FileSearch::Result& found) {
        return {found ? noted(std::vector{found->files.front()}).front() : ""};
    }

    std::vector<std::string> noted(const std::vector<SourceFile>& files) {
        std::vector<std::string> names;
        names.reserve(files.size());
        for (const SourceFile& one : files) {
            names.push_back(found_.try_emplace(one.name, one).first->first);
        }
        return names;
    }

    [[nodiscard]] const SourceFile& file(const std::string& name) const {
        const SourceFile* listed = search_.tree().listed(name);
        return listed != nullptr ? *listed : found_.at(name);
    }

    const FileSearch& search_;
    const Limits& limits_;
    std::map<std::string, SourceFile> found_;
};

SourceScene load(const SourceAsset& source, const SourceFile& file, const Settings& settings) {
    Diagnostics warnings(file.name);
    TreeSources sources(source, settings.limits);
    SourceScene scene = import_scene(read_source(file.path, settings.limits).bytes(),
                                     {file.name, sources, settings.import, settings.limits, warnings});
    prepare_source(scene, file.name, settings, warnings);
    return scene;
}

/// Returns the scene's clips on the skeleton that the rule names, or nothing if that is its own or none.
std::optional<SourceScene> retargeted(const SourceAsset& source, const SourceScene& scene,
                                      const AnimationSettings& rule) {
    if (rule.retarget.empty() || scene.clips.empty()) {
        return std::nullopt;
    }
    std::vector<SourceFile> files;
    std::ranges::copy_if(
        source.search.tree().listing().files, std::back_inserter(files),
        [glob = Glob::for_paths(rule.retarget)](const SourceFile& one) { return glob.matches(one.name); });
    files = files.empty() ? source.search.find_at(rule.retarget, source.file) : files;
    if (files.size() != 1) {
        fail(Code::Config, "retarget_to = '{}' must name one model file; give its path from the source folder",
             rule.retarget);
    }
    if (files[0].name == source.file.name) {
        return std::nullopt;
    }
    return retarget_clips(scene, {files[0].name, load(source, files[0], source.settings_of(files[0].name))},
                          rule.joint_map);
}

/// At a key, or halfway to the next.
std::vector<glm::dmat4> source_matrices(const SourceScene& scene, const SourceClip& clip, std::size_t half_frame) {
    std::vector<SourceTransform> pose(scene.nodes.size());
    std::transform(scene.nodes.begin(), scene.nodes.end(), pose.begin(),
                   [](const SourceNode& node) { return node.transform; });
    for (const SourceTrack& track : clip.tracks) {
        const SourceTransform& from = track.frames[std::min(half_frame / 2, track.frames.size() - 1)];
        const SourceTransform& to = track.frames[std::min((half_frame + 1) / 2, track.frames.size() - 1)];
        pose[track.node] = {(from.translation + to.translation) / 2.0, turn_between(from.rotation, to.rotation, 0.5),
                            (from.scale + to.scale) / 2.0};
    }
    std::vector<glm::dmat4> matrices(pose.size());
    for (std::size_t node = 0; node < pose.size(); ++node) {
        const std::uint32_t parent = scene.nodes[node].parent;
        matrices[node] = parent == no_index ? to_matrix(pose[node]) : matrices[parent] * to_matrix(pose[node]);
    }
    return matrices;
}

bool has_same_marks(const Clip& clip, const SourceClip& source) {
    bool same = clip.frame_count() == source.frame_count && clip.loop == source.loop &&
                clip.events.size() == source.events.size() && clip.travel.empty() == source.travel.empty();
    // The cooked clip may have left out keys.
    const auto time_of = [](const auto& times, std::size_t key) {
        return times.empty() ? static_cast<float>(key) : static_cast<float>(times[key]);
    };
    std::size_t found = 0;
    for (std::size_t key = 0; key < source.travel.size() && found < clip.travel.size(); ++key) {
        found += time_of(source.key_times, key) == time_of(clip.key_times, found) &&
                         clip.travel[found] == glm::vec4(source.travel[key])
                     ? 1
                     : 0;
    }
    same = same && found == clip.travel.size();
    for (std::size_t index = 0; same && index < source.events.size(); ++index) {
        same = clip.events[index].name == source.events[index].name &&
               clip.events[index].time == static_cast<float>(source.events[index].frame) / clip.frame_rate;
    }
    return same;
}

/// Metres that floats may be off by in a clip, however it is stored.
double float_rounding(const SourceClip& clip) {
    constexpr double share = 1e-6;
    double farthest = 0.0;
    for (const SourceTrack& track : clip.tracks) {
        for (const SourceTransform& frame : track.frames) {
            farthest = std::max(farthest, glm::length(frame.translation));
        }
    }
    return share * farthest;
}

/// Returns whether each float curve is within its tolerance at each of its keys.
bool has_same_curves(const AnimationSet& set, const Clip& clip, const SourceClip& source, double tolerance) {
    bool same = clip.curves.tracks.size() == source.curves.size();
    std::vector<float> values(set.curve_count());
    for (std::size_t index = 0; same && index < source.curves.size(); ++index) {
        const SourceCurve& curve = source.curves[index];
        Clip alone = clip;
        alone.curves.tracks = clip.curves.tracks.subspan(index, 1);
        const std::uint32_t number = alone.curves.tracks[0].curve;
        const auto [low, high] = std::ranges::minmax(curve.keys, {}, &CurveKey::value);
        const double allowed = (tolerance + 1e-4) * (high.value - low.value) + 1e-6 * std::abs(high.value);
        same = set.curve(number).name == curve.name && set.curve(number).kind == curve.kind;
        for (const CurveKey& key : curve.keys) {
            sample_curves(alone, static_cast<float>(key.frame / clip.frame_rate), values);
            // The time is a float, and so a little off.
            const auto [least, most] =
                std::minmax({curve.at(key.frame * (1 - 1e-6)), curve.at(key.frame), curve.at(key.frame * (1 + 1e-6))});
            same = same && values[number] >= least - allowed && values[number] <= most + allowed;
        }
    }
    return same;
}

/// From the source's matrices and a time in the cooked clip, the worst distance.
using Measure = std::function<double(std::vector<glm::dmat4>, const Clip& clip, float seconds)>;

std::vector<Deviation> through_clips(const SourceScene& scene, const AnimationSet& set,
                                     const AnimationSettings& settings, double allowed_at_rest,
                                     const Measure& measure) {
    // The most that the default tolerance is.
    constexpr double usual_tolerance = 0.001;
    std::vector<Deviation> deviations;
    for (const SourceClip& source : scene.clips) {
        const std::optional<Clip> clip = set.find_clip(source.name);
        if (!clip || !has_same_marks(*clip, source) || !has_same_curves(set, *clip, source, settings.curve_tolerance)) {
            fail(Code::SourceMismatch,
                 "{} lacks the clip '{}', or has other frames, events or root motion in it, or other curves; build it "
                 "again",
                 set.file().name(), source.name);
        }
        std::vector<double> errors(2 * source.key_count() - 1);
        const auto time_of = [&source](std::size_t key) {
            return source.key_times.empty() ? static_cast<double>(key) : source.key_times[key];
        };
        parallel_for(errors.size(), [&](std::size_t half_frame) {
            // No time shows the earlier key of a step, or anything between the two.
            const std::size_t key = half_frame / 2;
            if (key + 1 < source.key_count() && time_of(key) == time_of(key + 1)) {
                return;
            }
            const double frame = (time_of(key) + time_of((half_frame + 1) / 2)) / 2;
            errors[half_frame] = measure(source_matrices(scene, source, half_frame), *clip,
                                         static_cast<float>(frame / clip->frame_rate));
        });
        const double tolerance = settings.tolerance.value_or(usual_tolerance) + float_rounding(source);
        deviations.push_back(
            {source.name, *std::max_element(errors.begin(), errors.end()), tolerance + allowed_at_rest});
    }
    return deviations;
}

SourceComparison compare_set(SourceScene scene, const AnimationSet& set, const Settings& settings) {
    std::ignore = recentre(scene);
    name_joints_uniquely(scene);
    std::vector<std::size_t> nodes;
    const std::vector<bool> is_joint = set_joints(scene);
    for (std::size_t node = 0; node < is_joint.size(); ++node) {
        if (is_joint[node] && nodes.size() < set.joint_count() &&
            scene.nodes[node].name == set.joint_name(nodes.size())) {
            nodes.push_back(node);
        }
    }
    if (nodes.size() != set.joint_count() || std::count(is_joint.begin(), is_joint.end(), true) != std::ssize(nodes)) {
        fail(Code::SourceMismatch, "{} has other joints; build it again", set.file().name());
    }
    const std::vector<glm::dmat4> rest = rest_matrices(scene);
    // With a mesh that is dropped, the error was kept small at its vertices, which may be nearer than the reach.
    const double reach = scene.meshes.empty() ? settings.animation.reach : 0.0;
    return {.clips = through_clips(scene, set, settings.animation, settings.mesh.precision,
                                   [&](const std::vector<glm::dmat4>& exact, const Clip& clip, float seconds) {
                                       std::vector<float> scratch(sample_scratch_size(set.joint_count()));
                                       std::vector<Transform> pose(set.joint_count());
                                       sample_clip(clip, seconds, scratch, pose);
                                       std::vector<glm::mat4> matrices(pose.size());
                                       model_matrices(set.parents(), pose, matrices);
                                       double worst = 0.0;
                                       for (std::size_t probe = 0; probe < 6 * nodes.size(); ++probe) {
                                           const std::size_t node = nodes[probe / 6];
                                           glm::dvec3 point(0.0);
                                           point[static_cast<int>(probe % 3)] =
                                               largest_scale(rest[node]) > 0.0
                                                   ? (probe % 2 == 0 ? reach : -reach) / largest_scale(rest[node])
                                                   : 0.0;
                                           worst = std::max(worst,
                                                            glm::distance(transform_point(exact[node], point),
                                                                          transform_point(matrices[probe / 6], point)));
                                       }
                                       return worst;
                                   })};
}

template <class Resource>
Resource open_as(const Open& open, const std::string& name) {
    const Result<Blob> file = open(name);
    if (!file && file.error().code == ErrorCode::NotFound) {
        fail(Code::SourceMismatch, "the build has no {}; build it again", name);
    }
    return require(Resource::open(require(file)));
}

SourceComparison compare_model(const SourceScene& scene, const std::string& name, const Settings& settings,
                               const Open& open) {
    const auto model = open_as<Model>(open, cooked_name(name, model_suffix));
    std::vector<Mesh> meshes;
    for (std::size_t index = 0; index < model.mesh_count(); ++index) {
        require(model.check_mesh(
            index, meshes.emplace_back(open_as<Mesh>(open, resolve_reference(name, model.mesh(index).path)))));
    }
    const VertexPairs pairs(scene, model, meshes, settings.mesh.precision);
    SourceComparison comparison{Deviation{"", pairs.error_at_rest(), pairs.allowed()}};
    if (comparison.rest->error > comparison.rest->allowed) {
        return comparison;
    }
    comparison.rest->error = std::max(comparison.rest->error, pairs.error_under_shapes());
    if (!scene.clips.empty()) {
        const auto set = open_as<AnimationSet>(open, cooked_name(name, set_suffix));
        const Binding binding = require(bind(model, set));
        const auto measure = [&](std::vector<glm::dmat4> exact, const Clip& clip, float seconds) {
            ModelState state(model);
            state.sample(set, binding, clip, seconds);
            // The curves have been compared by themselves, so the source is given the cooked weights.
            SourceState source{std::move(exact)};
            const std::vector<SourceCurve>& curves =
                std::ranges::find(scene.clips, clip.name, &SourceClip::name)->curves;
            for (std::size_t index = 0; index < curves.size(); ++index) {
                if (curves[index].kind == CurveKind::Shape) {
                    source.weights[{curves[index].node, curves[index].name}] =
                        state.curves[clip.curves.tracks[index].curve];
                }
            }
            return pairs.error(source, state);
        };
        comparison.clips = through_clips(scene, set, settings.animation, pairs.allowed(), measure);
    }
    return comparison;
}

} // namespace

SourceComparison compare_with_source(const SourceAsset& source, const Open& open) {
    const std::string& name = source.file.name;
    Settings settings = source.settings;
    if (!source.members.empty()) {
        SetMerger merger(settings);
        for (const auto& [member, own] : source.members) {
            SourceScene scene = load(source, member, own);
            const AnimationSettings& rule = own.animation.retarget.empty() ? settings.animation : own.animation;
            std::optional<SourceScene> converted = retargeted(source, scene, rule);
            merger.add(std::move(converted ? *converted : scene), member.name, own);
        }
        settings.animation = merger.settings();
        Diagnostics warnings(name);
        return compare_set(std::move(merger).finish(warnings),
                           open_as<AnimationSet>(open, cooked_name(name, set_suffix)), settings);
    }
    SourceScene scene = load(source, source.file, settings);
    if (std::optional<SourceScene> converted = retargeted(source, scene, settings.animation)) {
        scene.clips.clear();
        const bool has_model = !settings.scene.drop_mesh && has_surface(scene);
        return {has_model ? compare_model(scene, name, settings, open).rest : std::nullopt,
                compare_set(*std::move(converted), open_as<AnimationSet>(open, cooked_name(name, set_suffix)), settings)
                    .clips};
    }
    if (settings.scene.drop_mesh || (!scene.clips.empty() && !has_surface(scene))) {
        prepare_skins(scene);
        return compare_set(std::move(scene), open_as<AnimationSet>(open, cooked_name(name, set_suffix)), settings);
    }
    return compare_model(scene, name, settings, open);
}

} // namespace kiln::pipeline
