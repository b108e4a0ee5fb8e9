#include <map>
#include <numeric>

#include "export/gltf/writers.hpp"
#include "kiln/sampling.hpp"

namespace kiln::pipeline::gltf_export {
namespace {

constexpr std::array<const char*, 3> paths = {"translation", "rotation", "scale"};
constexpr std::size_t rotation_path = 1;

glm::vec4 value_of(const Transform& transform, std::size_t path) {
    const glm::quat turn = glm::normalize(transform.rotation);
    return path == rotation_path ? glm::vec4(turn.x, turn.y, turn.z, turn.w)
                                 : glm::vec4(path == 0 ? transform.translation : transform.scale, 0.0F);
}

bool is_near(const glm::vec4& a, const glm::vec4& b) {
    return glm::distance(a, b) <= 1e-6F * glm::length(a);
}

/// Times in seconds, and whether a step ends at each.
struct KeyTimes {
    /// `frames` are in order, and a step is there twice.
    KeyTimes(std::span<const float> frames, float frame_rate) {
        // glTF's times must increase, so the value before a step gets a time a little earlier.
        constexpr float step_frames = 0.02F;
        for (std::size_t key = 0; key < frames.size(); ++key) {
            const bool steps = key > 0 && frames[key - 1] == frames[key];
            if (steps) {
                const float earlier = seconds.size() < 2 ? 0.0F : (seconds[seconds.size() - 2] + seconds.back()) / 2;
                seconds.back() = std::max((frames[key] - step_frames) / frame_rate, earlier);
            }
            if (seconds.empty() || frames[key] / frame_rate > seconds.back()) {
                seconds.push_back(frames[key] / frame_rate);
                is_step.push_back(steps);
            }
        }
    }

    std::vector<float> seconds;
    std::vector<bool> is_step;
};

std::vector<float> every_frame(const Clip& clip) {
    std::vector<float> frames(clip.frame_count());
    std::iota(frames.begin(), frames.end(), 0.0F);
    return frames;
}

/// Returns the frames, and the keys of all the clip's float curves.
KeyTimes curve_times(const Clip& clip) {
    std::map<float, std::size_t> counts;
    for (const float frame : every_frame(clip)) {
        counts[frame] = 1;
    }
    const std::span<const float> times = clip.curves.times;
    for (std::size_t key = 0; key < times.size(); ++key) {
        const bool steps = key > 0 && times[key] > 0.0F && times[key - 1] == times[key];
        counts[times[key]] = std::max<std::size_t>(counts[times[key]], steps ? 2 : 1);
    }
    std::vector<float> frames;
    for (const auto& [frame, count] : counts) {
        frames.insert(frames.end(), count, frame);
    }
    return {frames, clip.frame_rate};
}

class ClipWriter {
public:
    ClipWriter(const Clip& clip, GltfFile& file) : clip_(clip), file_(file), json_({{"name", clip.name}}) {
        KeyTimes keys(clip.key_times.empty() ? std::span<const float>(every_frame(clip)) : clip.key_times,
                      clip.frame_rate);
        times_ = std::move(keys.seconds);
        is_step_ = std::move(keys.is_step);
    }

    [[nodiscard]] const std::vector<float>& times() const { return times_; }

    /// `values` has the same count of numbers for each time.
    template <class Number>
    void add_numbers(Json target, const std::vector<float>& times, const std::vector<Number>& values, std::size_t width,
                     const char* interpolation) {
        const auto [input, is_new] = inputs_.try_emplace(times);
        if (is_new) {
            input->second = file_.add_accessor<float>(times, 1, AccessorUse::Times);
        }
        json_["samplers"].push_back({{"input", input->second},
                                     {"output", file_.add_accessor<Number>(values, width, AccessorUse::Other)},
                                     {"interpolation", interpolation}});
        json_["channels"].push_back({{"sampler", json_["samplers"].size() - 1}, {"target", std::move(target)}});
    }

    /// `keys` has the node's transform at each of the times.
    void add_node(std::size_t node, const Transform& rest, std::span<const Transform> keys) {
        for (std::size_t path = 0; path < paths.size(); ++path) {
            std::vector<glm::vec4> values;
            std::vector<std::size_t> changes = {0};
            for (const Transform& key : keys) {
                const glm::vec4 value = value_of(key, path);
                const glm::vec4 before = values.empty() ? value_of(rest, path) : values.back();
                values.push_back(path == rotation_path && glm::dot(value, before) < 0.0F ? -value : value);
                if (!is_near(values.back(), values[changes.back()])) {
                    changes.push_back(values.size() - 1);
                }
            }
            if (!std::all_of(changes.begin() + 1, changes.end(), [this](std::size_t key) { return is_step_[key]; })) {
                add_channel(node, path, times_, values, "LINEAR");
            } else if (changes.size() > 1 || !is_near(values[0], value_of(rest, path))) {
                add_steps(node, path, std::move(changes), values);
            }
        }
    }

    /// `node` keeps still in a clip where nothing moves, since an animation needs a channel.
    void finish(std::size_t node, const Transform& rest) {
        if (!json_.contains("channels")) {
            add_steps(node, 0, {0}, std::vector(times_.size(), value_of(rest, 0)));
        }
        if (clip_.loop) {
            json_["extras"]["loop"] = true;
        }
        for (std::size_t event = 0; event < clip_.events.size(); ++event) {
            json_["extras"]["events"].push_back(
                {{"name", clip_.events[event].name}, {"time", clip_.events[event].time}});
        }
        file_.add("animations", std::move(json_));
    }

private:
    /// The last key is always written, as it gives the clip its length.
    void add_steps(std::size_t node, std::size_t path, std::vector<std::size_t> keys, std::span<const glm::vec4> all) {
        keys.resize(keys.size() + (keys.back() + 1 < all.size() ? 1 : 0), all.size() - 1);
        std::vector<float> times;
        std::vector<glm::vec4> values;
        for (const std::size_t key : keys) {
            times.push_back(times_[key]);
            values.push_back(all[key]);
        }
        add_channel(node, path, times, values, "STEP");
    }

    void add_channel(std::size_t node, std::size_t path, const std::vector<float>& times,
                     std::span<const glm::vec4> values, const char* interpolation) {
        const std::size_t width = path == rotation_path ? 4 : 3;
        std::vector<float> numbers;
        for (const glm::vec4& value : values) {
            numbers.insert(numbers.end(), &value.x, &value.x + width);
        }
        add_numbers({{"node", node}, {"path", paths[path]}}, times, numbers, width, interpolation);
    }

    const Clip& clip_;
    GltfFile& file_;
    Json json_;
    /// In seconds, and whether a step ends at each.
    std::vector<float> times_;
    std::vector<bool> is_step_;
    std::map<std::vector<float>, std::size_t> inputs_;
};

/// Returns the target of a channel that animates a node's visibility, or a number in its extras.
Json pointer_to(const SetCurve& curve, std::size_t node, GltfFile& file) {
    Json& json = file.root()["nodes"][node];
    std::string pointer = fmt::format("/nodes/{}/extensions/KHR_node_visibility/visible", node);
    if (is_visibility(curve.kind)) {
        file.extension(json, "KHR_node_visibility").emplace("visible", true);
    } else {
        json["extras"].emplace(curve.name, 0.0);
        pointer = (Json::json_pointer("/nodes") / node / "extras" / std::string(curve.name)).to_string();
    }
    Json target = {{"path", "pointer"}};
    file.extension(target, "KHR_animation_pointer")["pointer"] = pointer;
    return target;
}

void write_curves(const Model& model, const AnimationSet& set, const Binding& binding, Clip clip,
                  const ClipTargets& targets, ClipWriter& writer, GltfFile& file) {
    const std::vector<float> times = curve_times(clip).seconds;
    ModelState state(model);
    std::vector<std::vector<float>> weights(targets.morphed.size());
    std::map<std::uint32_t, std::vector<float>> values;
    clip.only_curves = true;
    for (const float seconds : times) {
        state.sample(set, binding, clip, seconds);
        for (std::size_t index = 0; index < weights.size(); ++index) {
            std::ranges::copy(target_weights(targets.morphed[index].second, state.shape_weights),
                              std::back_inserter(weights[index]));
        }
        for (const CurveTrack& track : clip.curves.tracks) {
            values[track.curve].push_back(state.curves[track.curve]);
        }
    }
    std::vector<bool> is_animated(state.shape_weights.size());
    for (const auto& [curve, shape] : binding.shapes) {
        is_animated[shape] = values.contains(curve);
    }
    for (std::size_t index = 0; index < weights.size(); ++index) {
        const auto& [node, own] = targets.morphed[index];
        if (std::ranges::any_of(own, [&](const ShapeTarget& target) { return is_animated[target.shape]; })) {
            writer.add_numbers({{"node", node}, {"path", "weights"}}, times, weights[index], 1, "LINEAR");
        }
    }
    for (const auto& [number, keys] : values) {
        const SetCurve curve = set.curve(number);
        if (const std::int32_t node = binding.curve_nodes[number]; node >= 0 && is_visibility(curve.kind)) {
            std::vector<std::uint8_t> flags(keys.size());
            std::ranges::transform(keys, flags.begin(), [](float value) { return value >= 0.5F; });
            writer.add_numbers(pointer_to(curve, node, file), times, flags, 1, "STEP");
        } else if (node >= 0 && curve.kind == CurveKind::Property) {
            writer.add_numbers(pointer_to(curve, node, file), times, keys, 1, "LINEAR");
        }
    }
}

/// Returns the paired nodes and those above them, some of which retargeting bends.
std::vector<std::size_t> moved_nodes(const Model& model, const Binding& binding) {
    std::set<std::size_t> nodes;
    for (std::int32_t node : binding.nodes) {
        while (node >= 0 && nodes.insert(node).second) {
            node = model.parents()[node];
        }
    }
    return {nodes.begin(), nodes.end()};
}

} // namespace

void write_clips(const Model& model, const AnimationSet& set, const Binding& binding, std::span<const Clip> clips,
                 const ClipTargets& targets, GltfFile& file) {
    const std::span<const Transform> rest = model.rest_pose();
    const std::vector<std::size_t> nodes = moved_nodes(model, binding);
    for (const Clip& clip : clips) {
        ClipWriter writer(clip, file);
        ModelState state(model);
        std::vector<std::vector<Transform>> tracks(nodes.size());
        std::vector<Transform> travel;
        for (const float seconds : writer.times()) {
            state.sample(set, binding, clip, seconds);
            for (std::size_t index = 0; index < nodes.size(); ++index) {
                tracks[index].push_back(state.pose[nodes[index]]);
            }
            travel.push_back(binding.to_model(sample_travel(clip, seconds)));
        }
        for (std::size_t index = 0; index < nodes.size(); ++index) {
            writer.add_node(nodes[index], rest[nodes[index]], tracks[index]);
        }
        if (targets.root) {
            writer.add_node(*targets.root, Transform(), travel);
        }
        if (!clip.curves.tracks.empty()) {
            write_curves(model, set, binding, clip, targets, writer, file);
        }
        writer.finish(0, rest[0]);
    }
}

} // namespace kiln::pipeline::gltf_export
