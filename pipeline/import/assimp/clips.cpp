#include <algorithm>

#include "import/assimp/conversion.hpp"
#include "import/clip_baking.hpp"

namespace kiln::pipeline::assimp {
namespace {

glm::dvec3 between(const glm::dvec3& from, const glm::dvec3& to, double share) {
    return from + (to - from) * share;
}

glm::dquat between(const glm::dquat& from, const glm::dquat& to, double share) {
    return turn_between(from, to, share);
}

template <class Key, class Value>
Value sample(std::span<Key> keys, double tick, const Value& rest) {
    // Key times are often floats, so a frame this near a key is meant for it.
    constexpr double slack = 1e-3;
    if (keys.empty()) {
        return rest;
    }
    const auto next = std::ranges::partition_point(keys, [&](const Key& key) { return key.mTime <= tick + slack; });
    if (next == keys.begin()) {
        return to_glm(next->mValue);
    }
    const Key& key = *(next - 1);
    if (next == keys.end() || tick <= key.mTime + slack) {
        return to_glm(key.mValue);
    }
    return between(to_glm(key.mValue), to_glm(next->mValue), (tick - key.mTime) / (next->mTime - key.mTime));
}

NodeMotion motion_of(const aiNodeAnim& channel, std::uint32_t node, const SourceTransform& rest,
                     double ticks_per_second) {
    const std::span positions(channel.mPositionKeys, channel.mNumPositionKeys);
    const std::span rotations(channel.mRotationKeys, channel.mNumRotationKeys);
    const std::span scales(channel.mScalingKeys, channel.mNumScalingKeys);
    NodeMotion motion{.node = node, .at = [=](double seconds) {
                          const double tick = seconds * ticks_per_second;
                          return SourceTransform{sample(positions, tick, rest.translation),
                                                 sample(rotations, tick, rest.rotation),
                                                 sample(scales, tick, rest.scale)};
                      }};
    const auto add = [&](const auto& key) { motion.keys.push_back(key.mTime / ticks_per_second); };
    std::ranges::for_each(positions, add);
    std::ranges::for_each(rotations, add);
    std::ranges::for_each(scales, add);
    return motion;
}

} // namespace

void convert_clips(const aiScene& source, const NodesByName& nodes, const ImportContext& context, SourceScene& scene) {
    constexpr double usual_frame_rate = 30.0;
    std::vector<SourceTake> takes;
    for (const aiAnimation* animation : std::span(source.mAnimations, source.mNumAnimations)) {
        // Only FBX has clips here, and its ticks are frames.
        SourceTake take{.name = to_name(animation->mName),
                        .start = std::numeric_limits<double>::infinity(),
                        .end = -std::numeric_limits<double>::infinity(),
                        .frame_rate = animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : usual_frame_rate};
        std::set<std::uint32_t> tracked;
        for (const aiNodeAnim* channel : std::span(animation->mChannels, animation->mNumChannels)) {
            if (const auto node = nodes.find(to_name(channel->mNodeName));
                node != nodes.end() && tracked.insert(node->second).second) {
                take.motions.push_back(
                    motion_of(*channel, node->second, scene.nodes[node->second].transform, take.frame_rate));
                for (const double key : take.motions.back().keys) {
                    take.start = std::min(take.start, key);
                    take.end = std::max(take.end, key);
                }
            }
        }
        if (take.start <= take.end) {
            takes.push_back(std::move(take));
        }
    }
    bake_takes(takes, context, scene);
}

} // namespace kiln::pipeline::assimp
