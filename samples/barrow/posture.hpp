#pragma once

#include <array>
#include <optional>

#include <kiln/world.hpp>

namespace barrow {

/// Changes a figure's pose after its clips: its feet meet the ground, and its head turns towards what it watches.
class Posture {
public:
    /// Fails if the model lacks one of the joints that are moved.
    [[nodiscard]] static kiln::Result<Posture> create(const kiln::Model& model);

    /// Call it after each update of the world. `watched` is in the world.
    void apply(kiln::World& world, kiln::InstanceId id, const std::optional<glm::vec3>& watched, float seconds);

private:
    struct Leg {
        std::size_t thigh = 0;
        std::size_t shin = 0;
        std::size_t foot = 0;
        /// How far the ground under the foot is above the model's origin, and which way it faces, in model space.
        float rise = 0.0F;
        glm::vec3 normal{0.0F, 1.0F, 0.0F};
    };

    void plant_feet(std::span<const std::int32_t> parents, std::span<kiln::Transform> pose) const;

    std::array<Leg, 2> legs_;
    std::size_t hips_ = 0;
    std::size_t spine_ = 0;
    std::size_t head_ = 0;
    /// In the world, and how much the head turns towards it.
    glm::vec3 watched_{0.0F};
    float attention_ = 0.0F;
};

} // namespace barrow
