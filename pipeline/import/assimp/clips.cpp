#include <algorithm>
#include <cmath>

#include "import/assimp/conversion.hpp"

namespace kiln::pipeline::assimp {
namespace {

constexpr double usual_frame_rate = 30.0;

/// By Assimp's numbers.
enum class Joining { Step = 0, Linear = 1, Spline = 3 };

/// Older Assimp does not say how keys are joined, and leaves out a spline's tangents.
template <class Key>
Joining joining_of(const Key& key) {
    if constexpr (requires { key.mInterpolation; }) {
        return static_cast<Joining>(key.mInterpolation);
    }
    return Joining::Linear;
}

/// glTF's spline comes as three keys for each time: the slope before, the value, and the slope after.
template <class Key, class Value>
Value sample_spline(std::span<Key> keys, double tick, double ticks_per_second) {
    const auto raw = [&keys](std::size_t index) {
        const auto& value = keys[index].mValue;
        if constexpr (std::is_same_v<Value, glm::dquat>) {
            return glm::dquat(value.w, value.x, value.y, value.z);
        } else {
            return to_glm(value);
        }
    };
    const auto reached =
        std::partition_point(keys.begin(), keys.end(), [tick](const Key& key) { return key.mTime <= tick; });
    const std::size_t next = static_cast<std::size_t>(reached - keys.begin()) / 3 * 3;
    if (next == 0 || next == keys.size()) {
        return to_glm(keys[next == 0 ? 1 : next - 2].mValue);
    }
    const double ticks = keys[next].mTime - keys[next - 1].mTime;
    const double t = (tick - keys[next - 1].mTime) / ticks;
    const double seconds = ticks / ticks_per_second;
    const double arrived = t * t * (3 - 2 * t);
    const Value value = raw(next - 2) * (1 - arrived) + raw(next + 1) * arrived +
                        raw(next - 1) * (seconds * t * (1 - t) * (1 - t)) + raw(next) * (seconds * t * t * (t - 1));
    if constexpr (std::is_same_v<Value, glm::dquat>) {
        return glm::normalize(value);
    }
    return value;
}

glm::dvec3 between(const glm::dvec3& from, const glm::dvec3& to, double share) {
    return from + (to - from) * share;
}

glm::dquat between(const glm::dquat& from, const glm::dquat& to, double share) {
    return turn_between(from, to, share);
}

template <class Key, class Value>
Value sample(std::span<Key> keys, double tick, double ticks_per_second, const Value& rest) {
    if (keys.empty()) {
        return rest;
    }
    if (joining_of(keys[0]) == Joining::Spline && keys.size() % 3 == 0) {
        return sample_spline<Key, Value>(keys, tick, ticks_per_second);
    }
    // Key times are often floats, so a frame this near a key is meant for it.
    const double slack = 3e-5 * ticks_per_second;
    const auto next =
        std::partition_point(keys.begin(), keys.end(), [&](const Key& key) { return key.mTime <= tick + slack; });
    if (next == keys.begin()) {
        return to_glm(next->mValue);
    }
    const Key& key = *(next - 1);
    if (next == keys.end() || tick <= key.mTime + slack || joining_of(key) == Joining::Step) {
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
    std::vector<SourceTransform> frames;
    for (std::size_t frame = 0; frame < clip.frame_count; ++frame) {
        const double tick = (start + static_cast<double>(frame) / clip.frame_rate) * ticks_per_second;
        frames.push_back(
            {sample(std::span(channel.mPositionKeys, channel.mNumPositionKeys), tick, ticks_per_second,
                    rest.translation),
             sample(std::span(channel.mRotationKeys, channel.mNumRotationKeys), tick, ticks_per_second, rest.rotation),
             sample(std::span(channel.mScalingKeys, channel.mNumScalingKeys), tick, ticks_per_second, rest.scale)});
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
