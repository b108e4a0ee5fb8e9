#pragma once

#include <algorithm>
#include <string>

#include <kiln/scene.hpp>

namespace sample {

/// Adds a line of copies of each named model, scaled to one size, that runs away from `parade_camera`. A name that ends
/// in `.kanim` is a set, whose first clip the line before it plays.
inline kiln::Result<void> add_parade(kiln::Scene& scene, kiln::ResourceCache& cache,
                                     std::span<const std::string> names) {
    const auto is_set = [](const std::string& name) { return name.ends_with(".kanim"); };
    std::vector<kiln::InstanceId> line;
    float x = -static_cast<float>(names.size() - std::ranges::count_if(names, is_set) + 1) / 2;
    for (const std::string& name : names) {
        if (is_set(name)) {
            const auto set = cache.load<kiln::AnimationSet>(name);
            float speed = 1.0F;
            for (const kiln::InstanceId id : line) {
                kiln::Animator& animator = scene.animator(id);
                auto played = set.and_then([&](const auto& loaded) { return animator.bind(loaded); }).and_then([&] {
                    return animator.play((*set)->clip_count() > 0 ? (*set)->clip(0).name : "",
                                         {.loop = true, .speed = speed});
                });
                if (!played) {
                    return played;
                }
                speed += 0.3F;
            }
            continue;
        }
        const auto model = cache.load<kiln::Model>(name);
        if (!model) {
            return tl::unexpected(model.error());
        }
        const float scale = 1.2F / std::max(glm::length((*model)->bounds().size()), 1e-6F);
        x += 1.0F;
        line.clear();
        for (int row = 0; row < 8; ++row) {
            // Every other copy is mirrored.
            const glm::vec3 scales(row % 2 == 0 ? scale : -scale, scale, scale);
            const glm::vec3 place(x, 0.0F, -0.6F * static_cast<float>(row * (row + 1)));
            line.push_back(
                scene.add(*model, {.translation = place - scales * (*model)->bounds().centre(), .scale = scales}));
        }
    }
    return {};
}

inline kiln::Camera parade_camera() {
    kiln::Camera camera{.position = {0.3F, 1.6F, 2.8F}, .size = {800, 500}};
    camera.look_at({0.0F, 0.0F, -1.0F});
    return camera;
}

/// The sample draws this many frames, of this length each.
inline constexpr int parade_frames = 3;
inline constexpr float parade_step = 0.125F;

} // namespace sample
