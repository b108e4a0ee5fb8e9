#include "kiln-gl/preview/root_motion.hpp"

#include <cmath>

namespace kiln::tool {

glm::vec3 root_velocity(Animator& animator) {
    const std::optional<Playback> playback = animator.playback();
    if (!playback || playback->duration <= 0.0F) {
        return glm::vec3(0.0F);
    }
    const auto bounds_at = [&animator](float seconds) {
        animator.seek(seconds);
        animator.update(0.0F);
        return animator.bounds();
    };
    const Box start = bounds_at(0.0F);
    // A loop's very end is its start.
    const Box end = bounds_at(std::nextafter(playback->duration, 0.0F));
    bounds_at(playback->time);
    if (start.empty() || end.empty()) {
        return glm::vec3(0.0F);
    }
    const glm::vec3 low = end.min - start.min;
    const glm::vec3 high = end.max - start.max;
    const glm::vec3 shared = glm::clamp(glm::vec3(0.0F), glm::min(low, high), glm::max(low, high));
    return glm::vec3(shared.x, 0.0F, shared.z) / playback->duration;
}

void update_in_place(Scene& scene, InstanceId id, const glm::vec3& velocity, float seconds) {
    scene.update(seconds);
    scene.set_transform(id, {-velocity * scene.animator(id).playback().value_or(Playback()).time});
    scene.update(0.0F);
}

} // namespace kiln::tool
