#include <algorithm>
#include <set>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "cook/scene/prepare.hpp"

namespace kiln::pipeline {
namespace {

class Travel {
public:
    Travel(const SourceScene& scene, SourceClip& clip) : scene_(scene), clip_(clip), tracks_(scene.nodes.size()) {
        for (SourceTrack& track : clip.tracks) {
            tracks_[track.node] = &track;
        }
    }

    /// The pose turns about the place where the root starts, and that is what travels.
    void take_out() {
        const std::uint32_t root = clip_.root.empty() ? find_root() : named(clip_.root);
        if (root == no_index) {
            return;
        }
        const glm::dvec3 level(1.0, 0.0, 1.0);
        const std::uint32_t parent = scene_.nodes[root].parent;
        const glm::dvec3 start = glm::dvec3(matrix(root, 0)[3]) * level;
        std::vector<SourceTransform> frames;
        for (std::size_t frame = 0; frame < clip_.key_count(); ++frame) {
            const glm::dquat whole = rotation(root, frame) * glm::conjugate(rotation(root, 0));
            const bool turns =
                clip_.root_motion == RootMotion::TravelAndTurn && whole.w * whole.w + whole.y * whole.y > 1e-12;
            const glm::dquat turn =
                turns ? glm::normalize(glm::dquat(whole.w, 0.0, whole.y, 0.0)) : glm::dquat(1.0, 0.0, 0.0, 0.0);
            const glm::dvec3 place(matrix(root, frame)[3]);
            const glm::dvec3 shift = place * level - turn * start;
            clip_.travel.emplace_back(shift.x, shift.z, turn.y, turn.w);

            SourceTransform& own = frames.emplace_back(local(root, frame));
            own.translation =
                transform_point(glm::inverse(matrix(parent, frame)), start + glm::dvec3(0.0, place.y, 0.0));
            own.rotation = turns
                               ? glm::conjugate(rotation(parent, frame)) * glm::conjugate(turn) * rotation(root, frame)
                               : own.rotation;
            // Under a parent that is scaled to nothing, any place is the same.
            own.translation =
                std::isfinite(glm::length(own.translation)) ? own.translation : local(root, frame).translation;
        }
        // A clip that ends where it began only sways, and that belongs to the pose.
        constexpr double least_travel = 0.01;
        if (clip_.root.empty() && glm::length(glm::dvec3(clip_.travel.back())) < least_travel) {
            clip_.travel.clear();
            return;
        }
        SourceTrack& track = tracks_[root] != nullptr ? *tracks_[root] : clip_.tracks.emplace_back();
        track = make_track(root, std::move(frames));
    }

private:
    [[nodiscard]] const SourceTransform& local(std::uint32_t node, std::size_t frame) const {
        return tracks_[node] == nullptr ? scene_.nodes[node].transform
                                        : tracks_[node]->frames[std::min(frame, tracks_[node]->frames.size() - 1)];
    }

    [[nodiscard]] glm::dmat4 matrix(std::uint32_t node, std::size_t frame) const {
        return node == no_index ? glm::dmat4(1.0)
                                : matrix(scene_.nodes[node].parent, frame) * to_matrix(local(node, frame));
    }

    [[nodiscard]] glm::dquat rotation(std::uint32_t node, std::size_t frame) const {
        return node == no_index ? glm::dquat(1.0, 0.0, 0.0, 0.0)
                                : rotation(scene_.nodes[node].parent, frame) * local(node, frame).rotation;
    }

    [[nodiscard]] std::uint32_t named(const std::string& name) const {
        const std::optional<std::uint32_t> node = find_joint(scene_, name);
        if (!node) {
            fail(Code::NoSuchJoint, "clip '{}' has no root '{}'; {}", clip_.name, name, joint_hint(scene_, name));
        }
        return *node;
    }

    /// Of the nodes that move in their parents, or turn if that is taken out too, the one with the most under it.
    [[nodiscard]] std::uint32_t find_root() const {
        constexpr double least_move = 1e-5;
        std::vector<std::size_t> sizes(scene_.nodes.size(), 1);
        std::uint32_t best = no_index;
        for (auto node = static_cast<std::uint32_t>(sizes.size()); node-- > 0;) {
            if (const std::uint32_t parent = scene_.nodes[node].parent; parent != no_index) {
                sizes[parent] += sizes[node];
            }
            const auto has_moved = [&](const SourceTransform& frame) {
                return glm::distance(frame.translation, local(node, 0).translation) > least_move ||
                       (clip_.root_motion == RootMotion::TravelAndTurn &&
                        glm::length(frame.rotation - local(node, 0).rotation) > least_move);
            };
            const bool moves = tracks_[node] != nullptr &&
                               std::any_of(tracks_[node]->frames.begin(), tracks_[node]->frames.end(), has_moved);
            best = moves && (best == no_index || sizes[node] >= sizes[best]) ? node : best;
        }
        return best;
    }

    const SourceScene& scene_;
    SourceClip& clip_;
    std::vector<SourceTrack*> tracks_;
};

} // namespace

void mark_clip(SourceClip& clip, const ClipMarks& marks) {
    clip.loop = marks.loop.value_or(clip.loop);
    for (const ClipEventRule& event : marks.events) {
        const double frame = event.frame - clip.first_frame;
        if (frame < 0 || frame > static_cast<double>(clip.frame_count - 1)) {
            fail(
                Code::ClipRange,
                "event '{}' at frame {} lies outside clip '{}', which has the frames {} to {}; correct it in kiln.toml",
                event.name, event.frame, clip.name, clip.first_frame,
                clip.first_frame + static_cast<std::int64_t>(clip.frame_count) - 1);
        }
        const auto later = std::partition_point(clip.events.begin(), clip.events.end(),
                                                [frame](const SourceEvent& other) { return other.frame <= frame; });
        clip.events.insert(later, {event.name, frame});
    }
    clip.root_motion = marks.root_motion.value_or(clip.root_motion);
    clip.root = marks.root.empty() ? clip.root : marks.root;
}

void edit_clips(SourceScene& scene, std::span<const ClipEdit> edits, std::string_view file, Diagnostics& diagnostics) {
    const bool is_lone = scene.clips.size() == 1 && !file.empty();
    for (const ClipEdit& edit : edits) {
        const auto matches = [&](const SourceClip& clip) {
            return any_matches(edit.match, clip.name) || (is_lone && any_matches(edit.match, stem_of(file)));
        };
        if (edit.must_match && !edit.match.empty() && std::none_of(scene.clips.begin(), scene.clips.end(), matches)) {
            std::vector<std::string_view> names(scene.clips.size());
            std::transform(scene.clips.begin(), scene.clips.end(), names.begin(),
                           [](const SourceClip& clip) { return std::string_view(clip.name); });
            diagnostics.warn(Code::RuleUnused, fmt::format("the entry of 'clips' for '{}' matches no clip; it has '{}'",
                                                           edit.match.front().pattern(), join(names, "', '")));
        }
        for (const Glob& glob : edit.match) {
            if ((is_lone && glob.matches(stem_of(file))) ||
                std::any_of(scene.clips.begin(), scene.clips.end(),
                            [&glob](const SourceClip& clip) { return glob.matches(clip.name); })) {
                scene.matched_patterns.insert(pattern_key("clips", glob));
            }
        }
        if (edit.drop) {
            std::erase_if(scene.clips, matches);
        }
        for (SourceClip& clip : scene.clips) {
            if (matches(clip)) {
                mark_clip(clip, edit.marks);
                clip.name = edit.rename.empty() ? clip.name : edit.rename;
                clip.named_by_rule = clip.named_by_rule || !edit.rename.empty();
            }
        }
    }
    std::set<std::string_view> names;
    for (SourceClip& clip : scene.clips) {
        if (clip.root_motion != RootMotion::Keep && clip.travel.empty()) {
            Travel(scene, clip).take_out();
        }
        if (!names.insert(clip.name).second) {
            fail(Code::NameCollision, "the rules give two clips the name '{}'; rename one otherwise", clip.name);
        }
    }
}

} // namespace kiln::pipeline
