#include "import/fbx/baking.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "base/portable_math.hpp"

namespace kiln::pipeline::fbx {
namespace {

/// A scale to the power of a layer's weight, keeping its sign.
glm::dvec3 raised(glm::dvec3 scale, double weight) {
    for (int axis = 0; axis < 3 && weight != 1.0; ++axis) {
        const double size = std::abs(scale[axis]);
        scale[axis] = weight == 0.0         ? 1.0
                      : std::isnormal(size) ? std::copysign(portable::power(size, weight), scale[axis])
                                            : scale[axis];
    }
    return scale;
}

/// A node's transform at one time, as its layers are added from the bottom up.
class LayeredTransform {
public:
    explicit LayeredTransform(const NodeTransform& rest) : node_(rest) {}

    [[nodiscard]] const glm::dvec3& operator[](Channel channel) const { return node_.channels[channel]; }
    [[nodiscard]] SourceTransform fold() const { return node_.fold(rotation()); }

    void set(Channel channel, const glm::dvec3& value) {
        node_.channels[channel] = value;
        composed_ = channel == Rotation ? std::nullopt : composed_;
    }

    void combine(Channel channel, const glm::dvec3& value, const Layer& layer, double weight) {
        const bool additive = layer.blend == Layer::Blend::Additive;
        glm::dvec3& below = node_.channels[channel];
        if (layer.blend == Layer::Blend::Override) {
            set(channel, value);
        } else if (channel == Rotation && (layer.composes_rotation || composed_)) {
            const glm::dquat turn = node_.turn(value);
            composed_ = additive ? rotation() * turn_between({1.0, 0.0, 0.0, 0.0}, turn, weight)
                                 : turn_between(rotation(), turn, weight);
        } else if (channel == Scaling && layer.composes_scale) {
            below = (additive ? below : raised(below, 1.0 - weight)) * raised(value, weight);
        } else {
            below += (additive ? value : value - below) * weight;
        }
    }

private:
    [[nodiscard]] glm::dquat rotation() const { return composed_ ? *composed_ : node_.turn(node_.channels[Rotation]); }

    NodeTransform node_;
    /// The rotation, once a layer has been composed with it and it is no longer Euler angles.
    std::optional<glm::dquat> composed_;
};

class NodeBaker {
public:
    NodeBaker(const Animation& animation, const Take& take, const std::vector<LayerChannel>& channels)
        : curves_(animation.curves), take_(take), channels_(channels) {
        // Most curves of a baked rig never change, and are read just once.
        for (LayerChannel& channel : channels_) {
            for (Driver& driver : channel.axes) {
                if (driver.curve && curves_[*driver.curve].is_constant()) {
                    driver = {.value = curves_[*driver.curve].keys[0].value};
                }
                moves_ = moves_ || driver.curve || take.layers[channel.layer].weight.curve;
            }
        }
    }

    [[nodiscard]] std::vector<SourceTransform> bake(const NodeTransform& rest, const SourceClip& clip) const {
        std::vector<SourceTransform> frames(moves_ ? clip.frame_count : 1);
        for (std::size_t frame = 0; frame < frames.size(); ++frame) {
            frames[frame] =
                evaluate(rest, std::min(take_.start + static_cast<double>(frame) / clip.frame_rate, take_.end));
        }
        return frames;
    }

private:
    [[nodiscard]] double drive(const Driver& driver, double seconds, double fallback) const {
        return driver.curve ? curves_[*driver.curve].evaluate(seconds) : driver.value.value_or(fallback);
    }

    [[nodiscard]] SourceTransform evaluate(const NodeTransform& rest, double seconds) const {
        LayeredTransform transform(rest);
        for (const LayerChannel& channel : channels_) {
            const Layer& layer = take_.layers[channel.layer];
            // An axis that a layer leaves alone stays as the layers below have it.
            const bool adds = channel.layer > 0 && layer.blend == Layer::Blend::Additive;
            glm::dvec3 value = adds ? glm::dvec3(channel.channel == Scaling && layer.composes_scale ? 1.0 : 0.0)
                                    : transform[channel.channel];
            for (int axis = 0; axis < 3; ++axis) {
                value[axis] = drive(channel.axes[axis], seconds, value[axis]);
            }
            if (channel.layer == 0) {
                transform.set(channel.channel, value);
            } else if (const double weight = drive(layer.weight, seconds, 100.0) / 100.0; weight > 0.0) {
                transform.combine(channel.channel, value, layer, std::min(weight, 1.0));
            }
        }
        return transform.fold();
    }

    const std::vector<Curve>& curves_;
    const Take& take_;
    std::vector<LayerChannel> channels_;
    bool moves_ = false;
};

} // namespace

void bake_takes(const Animation& animation, const Hierarchy& hierarchy, const ImportContext& context,
                SourceScene& scene) {
    const double rate = context.settings.frame_rate.value_or(animation.frame_rate);
    std::vector<std::function<void()>> tasks;
    ClipBudget budget(context.limits);
    scene.clips.reserve(animation.takes.size());
    for (const Take& take : animation.takes) {
        SourceClip& clip =
            scene.clips.emplace_back(budget.start_clip(take.name, take.start, take.end, rate, take.models.size()));
        for (const auto& model : take.models) {
            if (const std::uint32_t node = hierarchy.nodes[model.first]; node != no_index) {
                tasks.emplace_back([&, node, track = clip.tracks.size()] {
                    clip.tracks[track] = make_track(
                        node, NodeBaker(animation, take, model.second).bake(hierarchy.transforms[node], clip));
                });
                clip.tracks.emplace_back();
            }
        }
    }
    constexpr std::size_t tracks_per_task = 8;
    parallel_runs(tasks.size(), tracks_per_task, [&](std::size_t first, std::size_t end) {
        for (const auto& task : std::span(tasks).subspan(first, end - first)) {
            task();
        }
    });
    std::erase_if(scene.clips, [](const SourceClip& clip) { return clip.tracks.empty(); });
}

} // namespace kiln::pipeline::fbx
