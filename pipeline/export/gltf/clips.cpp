#include <map>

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

class ClipWriter {
public:
    ClipWriter(const Clip& clip, GltfFile& file) : clip_(clip), file_(file), json_({{"name", clip.name}}) {
        // glTF's times must increase, so the value before a step gets a time a little earlier.
        constexpr float step_frames = 0.02F;
        for (std::size_t key = 0; key < clip.key_count(); ++key) {
            const float frames = clip.key_times.empty() ? static_cast<float>(key) : clip.key_times[key];
            const bool is_step = key > 0 && !clip.key_times.empty() && clip.key_times[key - 1] == frames;
            if (is_step) {
                const float earlier = times_.size() < 2 ? 0.0F : (times_[times_.size() - 2] + times_.back()) / 2;
                times_.back() = std::max((frames - step_frames) / clip.frame_rate, earlier);
            }
            if (times_.empty() || frames / clip.frame_rate > times_.back()) {
                times_.push_back(frames / clip.frame_rate);
                is_step_.push_back(is_step);
            }
        }
    }

    [[nodiscard]] const std::vector<float>& times() const { return times_; }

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
        const auto [input, is_new] = inputs_.try_emplace(times);
        if (is_new) {
            input->second = file_.add_accessor<float>(times, 1, AccessorUse::Times);
        }
        json_["samplers"].push_back({{"input", input->second},
                                     {"output", file_.add_accessor<float>(numbers, width, AccessorUse::Other)},
                                     {"interpolation", interpolation}});
        json_["channels"].push_back(
            {{"sampler", json_["samplers"].size() - 1}, {"target", {{"node", node}, {"path", paths[path]}}}});
    }

    const Clip& clip_;
    GltfFile& file_;
    Json json_;
    /// In seconds, and whether a step ends at each.
    std::vector<float> times_;
    std::vector<bool> is_step_;
    std::map<std::vector<float>, std::size_t> inputs_;
};

} // namespace

void write_clips(const Model& model, const Binding& binding, std::span<const Clip> clips,
                 std::optional<std::size_t> root, GltfFile& file) {
    const std::span<const Transform> rest = model.rest_pose();
    for (const Clip& clip : clips) {
        ClipWriter writer(clip, file);
        std::vector<float> scratch(sample_scratch_size(clip.joint_count));
        std::vector<Transform> set_pose(clip.joint_count);
        std::vector<Transform> pose(rest.begin(), rest.end());
        std::map<std::size_t, std::vector<Transform>> tracks;
        for (const std::int32_t node : binding.nodes) {
            if (node >= 0) {
                tracks.try_emplace(node);
            }
        }
        std::vector<Transform> travel;
        for (const float seconds : writer.times()) {
            sample_clip(clip, seconds, scratch, set_pose);
            apply_pose(binding, set_pose, pose);
            for (auto& [node, keys] : tracks) {
                keys.push_back(pose[node]);
            }
            travel.push_back(sample_travel(clip, seconds));
            travel.back().translation *= binding.travel_scale;
        }
        for (const auto& [node, keys] : tracks) {
            writer.add_node(node, rest[node], keys);
        }
        if (root) {
            writer.add_node(*root, Transform(), travel);
        }
        writer.finish(0, rest[0]);
    }
}

} // namespace kiln::pipeline::gltf_export
