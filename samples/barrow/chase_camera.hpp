#pragma once

#include <algorithm>

#include "barrow/game.hpp"

namespace barrow {

/// A camera behind the hero, which comes closer rather than go through a wall.
class ChaseCamera {
public:
    /// In radians, to the right and down.
    void turn(const glm::vec2& by) { angles_ = {angles_.x + by.x, std::clamp(angles_.y + by.y, -0.15F, 1.1F)}; }

    /// From the picture's right and down to x and z in the world.
    [[nodiscard]] glm::vec2 to_world(const glm::vec2& way) const {
        const glm::vec3 turned = heading() * glm::vec3(way.x, 0.0F, way.y);
        return {turned.x, turned.z};
    }

    [[nodiscard]] kiln::Camera follow(const Game& game, float seconds, glm::uvec2 size) {
        constexpr float retreat_speed = 5.0F;
        constexpr glm::vec3 clearance(0.2F);
        const glm::quat rotation = heading() * glm::angleAxis(-angles_.y, glm::vec3(1, 0, 0));
        const glm::vec3 back = rotation * glm::vec3(0, 0, 1);
        const glm::vec3 head = game.hero().position() + glm::vec3(0.0F, 1.8F, 0.0F);
        const auto hit = game.world().sweep(kiln::Box{head, head}.grown(clearance), back * full_distance);
        distance_ = std::min(distance_ + retreat_speed * seconds, hit ? hit->distance : full_distance);
        return {.position = head + back * distance_, .rotation = rotation, .field_of_view = 57.0F, .size = size};
    }

private:
    static constexpr float full_distance = 5.0F;

    [[nodiscard]] glm::quat heading() const { return glm::angleAxis(-angles_.x, glm::vec3(0, 1, 0)); }

    glm::vec2 angles_{0.0F, 0.25F};
    float distance_ = full_distance;
};

} // namespace barrow
