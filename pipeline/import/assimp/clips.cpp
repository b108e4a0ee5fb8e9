#include <algorithm>
#include <cmath>

#include "import/assimp/conversion.hpp"

namespace kiln::pipeline::assimp {
namespace {

constexpr double usual_frame_rate = 30.0;

/// Older Assimp does not say how keys are joined.
template <class Key>
bool holds_until_next(const Key& key) {
    if constexpr (requires { key.mInterpolation; }) {
        return static_cast<int>(key.mInterpolation) == 0;
    }
    return false;
}

glm::dvec3 between(const glm::dvec3& from, const glm::dvec3& to, double share) {
    return from + (to - from) * share;
}

glm::dquat between(const glm::dquat& from, const glm::dquat& to, double share) {
    return turn_between(from, to, share);
}

/// `slack` is how long before a key a frame may lie and still be meant for it; key times are often floats.
template <class Key, class Value>
Value sample(std::span<Key> keys, double tick, double slack, const Value& rest) {
    if (keys.empty()) {
        return rest;
    }
    const auto next =
        std::partition_point(keys.begin(), keys.end(), [&](const Key& key) { return key.mTime <= tick + slack; });
    if (next == keys.begin()) {
        return to_glm(next->mValue);
    }
    const Key& key = *(next - 1);
    if (next == keys.end() || tick <= key.mTime + slack || holds_until_next(key)) {
        return to_glm(key.mValue);
    }
    return between(to_glm(key.mValue), to_glm(next->mValue), (tick - key.mTime) / (next->mTime - key.mTime));
}

std::vector<double> key_seconds(const aiAnimation& animation, double ticks_per_second) {
    std::vector<double> seconds;
    const auto add = [&](const auto* keys, unsigned count) {
        std::for_each(keys, keys + count, [&](const auto& key) { seconds.push_back(key.mTime / ticks_per_second); });
    };
    for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
        add(channel->mPositionKeys, channel->mNumPositionKeys);
        add(channel->mRotationKeys, channel->mNumRotationKeys);
        add(channel->mScalingKeys, channel->mNumScalingKeys);
    }
    return seconds;
}

/// For formats that have seconds and no frames: the first usual rate that has a frame at every key.
double rate_of_keys(const std::vector<double>& seconds) {
    for (const double rate : {usual_frame_rate, 24.0, 25.0, 60.0, 48.0, 50.0, 120.0, 100.0}) {
        const auto on_a_frame = [rate](double time) { return std::abs(time * rate - std::round(time * rate)) < 0.01; };
        if (std::all_of(seconds.begin(), seconds.end(), on_a_frame)) {
            return rate;
        }
    }
    return 2 * usual_frame_rate;
}

std::vector<SourceTransform> bake(const aiNodeAnim& channel, const SourceTransform& rest, const SourceClip& clip,
                                  double start, double ticks_per_second) {
    const double slack = 0.001 * ticks_per_second / clip.frame_rate;
    std::vector<SourceTransform> frames;
    for (std::size_t frame = 0; frame < clip.frame_count; ++frame) {
        const double tick = (start + static_cast<double>(frame) / clip.frame_rate) * ticks_per_second;
        frames.push_back(
            {sample(std::span(channel.mPositionKeys, channel.mNumPositionKeys), tick, slack, rest.translation),
             sample(std::span(channel.mRotationKeys, channel.mNumRotationKeys), tick, slack, rest.rotation),
             sample(std::span(channel.mScalingKeys, channel.mNumScalingKeys), tick, slack, rest.scale)});
    }
    return frames;
}

} // namespace

void convert_clips(const aiScene& source, std::string_view format, const NodesByName& nodes,
                   const ImportContext& context, SourceScene& scene) {
    ClipBudget budget(context.limits);
    for (const aiAnimation* animation : std::span(source.mAnimations, source.mNumAnimations)) {
        const double ticks_per_second = animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : usual_frame_rate;
        const std::vector<double> seconds = key_seconds(*animation, ticks_per_second);
        if (seconds.empty()) {
            continue;
        }
        const bool ticks_are_frames = format == "fbx";
        const double rate =
            context.settings.frame_rate.value_or(ticks_are_frames ? ticks_per_second : rate_of_keys(seconds));
        const auto [first, last] = std::minmax_element(seconds.begin(), seconds.end());
        const double start = format == "fbx" ? *first : std::min(*first, 0.0);
        SourceClip clip = budget.start_clip(to_name(animation->mName), start, *last, rate, animation->mNumChannels);
        std::vector<bool> tracked(scene.nodes.size());
        for (const aiNodeAnim* channel : std::span(animation->mChannels, animation->mNumChannels)) {
            if (const auto node = nodes.find(to_name(channel->mNodeName));
                node != nodes.end() && !tracked[node->second]) {
                tracked[node->second] = true;
                clip.tracks.push_back(make_track(
                    node->second, bake(*channel, scene.nodes[node->second].transform, clip, start, ticks_per_second)));
            }
        }
        if (!clip.tracks.empty()) {
            scene.clips.push_back(std::move(clip));
        }
    }
}

} // namespace kiln::pipeline::assimp
