#pragma once

#include <array>
#include <span>
#include <vector>

#include <kiln/world.hpp>

namespace barrow {

/// The rules always move on by this much, so the same input gives the same game.
inline constexpr float step_seconds = 1.0F / 60;

/// The hero or an enemy: a body that walks, swings a weapon and can be hurt. All share the same clips.
class Fighter {
public:
    enum class State : std::uint8_t { Free, Attacking, Reeling, Dead };

    /// Of a placement in the world's level, by its properties. The world must outlive it.
    [[nodiscard]] static kiln::Result<Fighter> create(kiln::World& world, std::size_t placement,
                                                      std::span<const kiln::Handle<kiln::AnimationSet>> sets);

    [[nodiscard]] kiln::InstanceId id() const { return id_; }
    [[nodiscard]] std::size_t placement() const { return placement_; }
    [[nodiscard]] State state() const { return state_; }
    /// Seconds since its state changed.
    [[nodiscard]] float seconds_in_state() const { return seconds_in_state_; }
    /// Of its feet.
    [[nodiscard]] const glm::vec3& position() const { return transform_.translation; }
    /// 1 for a figure as it was modelled.
    [[nodiscard]] float size() const { return transform_.scale.y; }
    [[nodiscard]] glm::vec3 chest() const { return position() + glm::vec3(0.0F, size(), 0.0F); }
    [[nodiscard]] float health() const { return health_; }
    [[nodiscard]] float health_share() const { return health_ / full_health_; }

    /// One step. `way` is where it wants to go on the ground, no longer than 1.
    void step(const glm::vec3& way);
    void turn_to(const glm::vec3& point) { facing_ = point - position(); }
    /// Only while it is free. A slower swing gives more warning.
    void attack(float speed);
    /// Call it after the world's update. Returns whether its weapon now cuts the other, for the first time in a swing.
    [[nodiscard]] bool cuts(const Fighter& other);
    void take_blow(const Fighter& from);
    void heal(float points);
    /// In the next step.
    void push(const glm::vec3& motion) { pushed_ += motion; }
    void cheer();

private:
    Fighter(kiln::World& world, std::size_t placement);

    void enter(State state, std::string_view clip, float speed = 1.0F);
    void stride();
    void move(const glm::vec3& velocity);

    kiln::World* world_;
    std::size_t placement_;
    kiln::InstanceId id_;
    kiln::InstanceId weapon_;
    kiln::Transform transform_;
    float full_health_;
    float health_;
    float damage_;
    /// Metres a second.
    float speed_;
    /// How fast it goes now.
    float pace_ = 0.0F;
    /// The walk and the run.
    std::array<kiln::MixedClip, 2> gaits_;
    State state_ = State::Free;
    float seconds_in_state_ = 0.0F;
    glm::vec3 facing_;
    glm::vec3 knocked_{0.0F};
    glm::vec3 pushed_{0.0F};
    float falling_ = 0.0F;
    bool is_standing_ = false;
    bool is_cheering_ = false;
    bool is_striking_ = false;
    std::vector<kiln::InstanceId> struck_;
};

} // namespace barrow
