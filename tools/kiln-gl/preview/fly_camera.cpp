#include "kiln-gl/preview/fly_camera.hpp"

#include <cmath>

namespace kiln::tool {
namespace {

/// How far back from its middle a camera sees all of a box.
float distance_for(const Box& box, const Camera& camera) {
    const glm::vec2 slopes =
        glm::vec2(camera.size) / static_cast<float>(camera.size.y) * std::tan(glm::radians(camera.field_of_view) / 2);
    float distance = 1.0F;
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
        const glm::vec3 point = glm::conjugate(camera.rotation) * (box.corner(corner) - box.centre());
        distance = std::max({distance, point.z + std::abs(point.x) / slopes.x, point.z + std::abs(point.y) / slopes.y});
    }
    return distance;
}

} // namespace

FlyCamera::FlyCamera(World& world, const PictureOptions& options, glm::uvec2 size) : bounds_(world.bounds()) {
    for (const Room& room : world.environment().rooms) {
        bounds_.add(room.bounds);
    }
    bounds_ = bounds_.empty() ? Box{glm::vec3(-5.0F), glm::vec3(5.0F)} : bounds_;
    speed_ = std::clamp(glm::length(bounds_.size()) / 20, 4.0F, 200.0F);
    const std::optional<Viewpoint> own = world.level() != nullptr ? world.level()->viewpoint() : std::nullopt;
    const bool is_turned = options.yaw || options.pitch;
    const std::optional<glm::vec3> eye = options.eye         ? options.eye
                                         : own && !is_turned ? std::optional(own->position)
                                                             : std::nullopt;
    const glm::vec3 target = options.target.value_or(own && eye ? own->target : bounds_.centre());
    if (eye && *eye != target) {
        const glm::vec3 back = *eye - target;
        angles_ = {std::atan2(back.x, back.z), std::atan2(back.y, std::hypot(back.x, back.z))};
    }
    angles_ = {options.yaw ? glm::radians(*options.yaw) : angles_.yaw,
               options.pitch ? glm::radians(*options.pitch) : angles_.pitch};
    began_far_off_ = !eye;
    position_ = eye.value_or(target + angles_.rotation() * glm::vec3(0.0F, 0.0F, distance_for(bounds_, camera(size))));
}

void FlyCamera::face(const Box& box) {
    position_ = box.centre() + angles_.rotation() * glm::vec3(0.0F, 0.0F, 2 * distance_for(box, camera({1, 1})));
}

void FlyCamera::steer(const Input& input, Key button, bool may_start, bool has_keys) {
    constexpr float radians_a_pixel = 0.004F;
    constexpr float seconds_a_notch = 0.25F;
    constexpr float longest_step = 0.25F;
    dragging_ = input.was_pressed(button) ? may_start : dragging_ && input.is_down(button);
    if (dragging_) {
        angles_.yaw -= input.pointer_motion.x * radians_a_pixel;
        angles_.pitch = std::clamp(angles_.pitch + input.pointer_motion.y * radians_a_pixel, glm::radians(-90.0F),
                                   glm::radians(90.0F));
    }
    const float speed = speed_ * (input.is_down(Key::Shift) ? 4.0F : 1.0F);
    const auto axis = [&input](Key less, Key more) {
        return static_cast<float>(int{input.is_down(more)} - int{input.is_down(less)});
    };
    if (has_keys && !input.is_down(Key::Control)) {
        const glm::vec3 way = angles_.rotation() * glm::vec3(axis(Key::A, Key::D), 0.0F, axis(Key::W, Key::S)) +
                              glm::vec3(0.0F, axis(Key::Q, Key::E), 0.0F);
        position_ += way * speed * std::min(input.seconds, longest_step);
    }
    if (may_start && input.wheel != 0.0F) {
        position_ += camera(input.size).ray_through(input.pointer).direction * input.wheel * speed * seconds_a_notch;
    }
}

Camera FlyCamera::camera(glm::uvec2 size) const {
    const float farthest = glm::distance(position_, bounds_.centre()) + glm::length(bounds_.size());
    return {.position = position_,
            .rotation = angles_.rotation(),
            .far_distance = std::max(Camera().far_distance, farthest),
            .size = size};
}

} // namespace kiln::tool
