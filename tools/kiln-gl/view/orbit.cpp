#include "kiln-gl/view/orbit.hpp"

#include <cmath>

namespace kiln::tool {

void OrbitCamera::frame(Scene& scene, InstanceId id, glm::uvec2 size) {
    Framing framing(angles, size);
    framing.add(scene, id);
    const Camera camera = framing.camera();
    const glm::vec3 back = camera.rotation * glm::vec3(0.0F, 0.0F, 1.0F);
    distance_ = glm::dot(camera.position - (framing.bounds().min + framing.bounds().max) / 2.0F, back);
    centre_ = camera.position - back * distance_;
    framed_distance_ = distance_ *= 1.1F;
    field_of_view_ = camera.field_of_view;
}

void OrbitCamera::steer(const Input& input, bool may_start) {
    constexpr float radians_a_pixel = 0.008F;
    constexpr float zoom_a_notch = 0.85F;
    constexpr float zoom_range = 1000.0F;
    const bool turns = input.is_down(Key::MouseLeft) && !input.is_down(Key::Shift);
    const bool held =
        input.is_down(Key::MouseLeft) || input.is_down(Key::MouseRight) || input.is_down(Key::MouseMiddle);
    const bool pressed =
        input.was_pressed(Key::MouseLeft) || input.was_pressed(Key::MouseRight) || input.was_pressed(Key::MouseMiddle);
    dragging_ = pressed ? may_start : dragging_ && held;
    const glm::vec2 motion = dragging_ ? input.pointer_motion : glm::vec2(0.0F);
    if (turns) {
        angles.yaw -= motion.x * radians_a_pixel;
        angles.pitch = std::clamp(angles.pitch + motion.y * radians_a_pixel, glm::radians(-90.0F), glm::radians(90.0F));
    } else {
        const float pixel =
            2 * distance_ * std::tan(glm::radians(field_of_view_) / 2) / static_cast<float>(input.size.y);
        centre_ += angles.rotation() * glm::vec3(-motion.x, motion.y, 0.0F) * pixel;
    }
    distance_ = std::clamp(distance_ * std::pow(zoom_a_notch, may_start ? input.wheel : 0.0F),
                           framed_distance_ / zoom_range, framed_distance_ * zoom_range);
}

Camera OrbitCamera::camera(glm::uvec2 size, const Box& seen) const {
    const glm::vec3 back = angles.rotation() * glm::vec3(0.0F, 0.0F, 1.0F);
    const glm::vec3 position = centre_ + back * distance_;
    const float radius = std::max(glm::length(seen.size()) / 2, distance_ / 100);
    const float depth = seen.empty() ? distance_ : glm::dot(position - (seen.min + seen.max) / 2.0F, back);
    const float near = std::max(depth - radius, distance_ / 200);
    return {.position = position,
            .rotation = angles.rotation(),
            .field_of_view = field_of_view_,
            .near_distance = near,
            .far_distance = std::max(depth + radius, near + radius),
            .size = size};
}

} // namespace kiln::tool
