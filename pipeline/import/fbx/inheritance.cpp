#include "import/fbx/inheritance.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::pipeline::fbx {
namespace {

/// A scale that is undone again must not be zero.
constexpr double least_scale = 1e-6;
/// Exporters' floats leave an even scale this uneven.
constexpr double rounding = 1e-5;

/// A value through a clip: one a frame, or a single one.
template <class Value>
const Value& at(const std::vector<Value>& series, std::size_t frame) {
    return series[series.size() == 1 ? 0 : frame];
}

glm::dvec3 not_zero(const glm::dvec3& scale) {
    return glm::mix(scale, glm::dvec3(least_scale), glm::lessThan(glm::abs(scale), glm::dvec3(least_scale)));
}

bool is_even(const glm::dvec3& scale) {
    return std::abs(scale.y - scale.x) + std::abs(scale.z - scale.x) <= rounding * std::abs(scale.x);
}

/// In every mode, a node's matrix in the scene is one with no scale of its own, times a scale along its own axes.
/// This keeps that scale for each node.
class Resolver {
public:
    Resolver(SourceScene& scene, const std::vector<Inheritance>& modes)
        : scene_(scene),
          special_(modes.size()),
          undone_(modes.size()),
          sources_(modes.size(), no_index),
          needs_helper_(modes.size()) {
        for (std::size_t node = 0; node < modes.size(); ++node) {
            if (const std::uint32_t parent = scene.nodes[node].parent;
                parent != no_index && modes[node] != Inheritance::Plain) {
                special_[node] = undone_[parent] = true;
                sources_[node] = modes[node] == Inheritance::AlongOwnAxes ? parent : sources_[parent];
            }
        }
    }

    void resolve(const Limits& limits) {
        if (std::find(special_.begin(), special_.end(), true) == special_.end()) {
            return;
        }
        // The rest pose is treated as a clip of one frame that moves every node.
        SourceClip rest;
        for (std::uint32_t node = 0; node < scene_.nodes.size(); ++node) {
            rest.tracks.push_back({node, {scene_.nodes[node].transform}});
            rest_.push_back(rest.tracks.back().frames);
        }
        find_helpers(rest);
        std::size_t frames = 0;
        for (const SourceClip& clip : scene_.clips) {
            frames += clip.key_count();
            limits.memory_bytes.check(frames * scene_.nodes.size() * sizeof(SourceTransform), "bytes of baked frames");
            find_helpers(clip);
        }
        insert_helpers();
        rewrite(rest);
        for (const SourceTrack& track : rest.tracks) {
            scene_.nodes[track.node].transform = track.frames[0];
        }
        std::for_each(scene_.clips.begin(), scene_.clips.end(), [this](SourceClip& clip) { rewrite(clip); });
    }

private:
    using Frames = std::vector<SourceTransform>;

    /// What a clip makes of each node, by the file's own numbering.
    struct Pose {
        std::vector<const Frames*> locals;
        std::vector<bool> tracked;
        std::vector<std::vector<glm::dvec3>> scales;
    };

    [[nodiscard]] Pose pose_of(const SourceClip& clip) const {
        Pose pose{{}, std::vector<bool>(rest_.size()), std::vector<std::vector<glm::dvec3>>(rest_.size())};
        std::transform(rest_.begin(), rest_.end(), std::back_inserter(pose.locals),
                       [](const Frames& frames) { return &frames; });
        for (const SourceTrack& track : clip.tracks) {
            pose.locals[track.node] = &track.frames;
            pose.tracked[track.node] = true;
        }
        const std::vector<glm::dvec3> one = {glm::dvec3(1.0)};
        for (std::size_t node = 0; node < rest_.size(); ++node) {
            const std::vector<glm::dvec3>& inherited = sources_[node] == no_index ? one : pose.scales[sources_[node]];
            std::vector<glm::dvec3>& scales = pose.scales[node];
            for (std::size_t frame = 0; frame < std::max(inherited.size(), pose.locals[node]->size()); ++frame) {
                const glm::dvec3& own = at(*pose.locals[node], frame).scale;
                scales.push_back(undone_[node] ? not_zero(own * at(inherited, frame)) : own * at(inherited, frame));
            }
            scales.resize(std::equal(scales.begin() + 1, scales.end(), scales.begin()) ? 1 : scales.size());
        }
        return pose;
    }

    void find_helpers(const SourceClip& clip) {
        const Pose pose = pose_of(clip);
        const auto turns = [](const SourceTransform& local) {
            return std::abs(local.rotation.x) + std::abs(local.rotation.y) + std::abs(local.rotation.z) > rounding;
        };
        for (std::size_t node = 0; node < rest_.size(); ++node) {
            if (special_[node]) {
                const std::vector<glm::dvec3>& above = pose.scales[scene_.nodes[node].parent];
                const Frames& locals = *pose.locals[node];
                needs_helper_[node] = needs_helper_[node] || (!std::all_of(above.begin(), above.end(), is_even) &&
                                                              std::any_of(locals.begin(), locals.end(), turns));
            }
        }
        if (rest_scales_.empty()) {
            rest_scales_ = pose.scales;
        }
    }

    void insert_helpers() {
        std::vector<SourceNode> nodes;
        for (SourceNode& node : scene_.nodes) {
            parents_.push_back(node.parent);
            node.parent = node.parent == no_index ? no_index : numbers_[node.parent];
            if (needs_helper_[numbers_.size()]) {
                nodes.push_back({.name = helper_name(node.name), .parent = node.parent});
                node.parent = static_cast<std::uint32_t>(nodes.size() - 1);
            }
            numbers_.push_back(static_cast<std::uint32_t>(nodes.size()));
            nodes.push_back(std::move(node));
        }
        for (SourceNode& node : nodes) {
            std::for_each(node.skin.joints.begin(), node.skin.joints.end(),
                          [this](std::uint32_t& joint) { joint = numbers_[joint]; });
        }
        scene_.nodes = std::move(nodes);
    }

    void rewrite(SourceClip& clip) const {
        const Pose pose = pose_of(clip);
        const std::vector<glm::dvec3> one = {glm::dvec3(1.0)};
        std::vector<SourceTrack> tracks;
        for (std::size_t node = 0; node < rest_.size(); ++node) {
            const std::vector<glm::dvec3>& above = special_[node] ? pose.scales[parents_[node]] : one;
            if (!pose.tracked[node] && (!special_[node] || above == rest_scales_[parents_[node]])) {
                continue;
            }
            Frames locals;
            Frames helpers;
            for (std::size_t frame = 0;
                 frame < std::max({above.size(), pose.scales[node].size(), pose.locals[node]->size()}); ++frame) {
                SourceTransform& local = locals.emplace_back(at(*pose.locals[node], frame));
                local.scale = at(pose.scales[node], frame);
                if (needs_helper_[node]) {
                    helpers.push_back({.scale = 1.0 / at(above, frame)});
                    local.translation *= at(above, frame);
                } else {
                    local.scale /= at(above, frame);
                }
            }
            if (needs_helper_[node]) {
                tracks.push_back(make_track(numbers_[node] - 1, std::move(helpers)));
            }
            tracks.push_back(make_track(numbers_[node], std::move(locals)));
        }
        clip.tracks = std::move(tracks);
        for (SourceCurve& curve : clip.curves) {
            curve.node = numbers_[curve.node];
        }
    }

    SourceScene& scene_;
    // For each of the file's nodes:
    /// Whether it has a parent and does not inherit plainly.
    std::vector<bool> special_;
    /// Whether it has such a child.
    std::vector<bool> undone_;
    /// The node whose scale it takes on along its own axes.
    std::vector<std::uint32_t> sources_;
    std::vector<bool> needs_helper_;
    std::vector<Frames> rest_;
    std::vector<std::vector<glm::dvec3>> rest_scales_;
    std::vector<std::uint32_t> parents_;
    /// Its place once the helpers are in.
    std::vector<std::uint32_t> numbers_;
};

} // namespace

void resolve_inheritance(SourceScene& scene, const std::vector<Inheritance>& modes, const Limits& limits) {
    Resolver(scene, modes).resolve(limits);
}

} // namespace kiln::pipeline::fbx
