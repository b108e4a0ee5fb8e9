#pragma once

#include <memory>

#include "barrow/fighter.hpp"
#include "barrow/posture.hpp"

namespace barrow {

/// What the player does in one step.
struct Controls {
    /// Along x and z in the world. From a length of 1 on, the hero runs at full speed.
    glm::vec2 way{0.0F};
    bool attacks = false;
};

enum class Outcome : std::uint8_t { Playing, Won, Lost };

/// One play of Barrow: find the key, open the vault, beat the warden and take the ember. It draws nothing.
class Game {
public:
    /// The cache has the game's pack mounted, and must outlive it.
    [[nodiscard]] static kiln::Result<Game> start(kiln::ResourceCache& cache);

    /// Moves all on by `step_seconds`.
    void step(const Controls& controls);

    [[nodiscard]] kiln::World& world() const { return *world_; }
    [[nodiscard]] const Fighter& hero() const { return fighters_.front(); }
    /// With those that lie dead and have not yet turned to dust.
    [[nodiscard]] std::span<const Fighter> enemies() const { return std::span(fighters_).subspan(1); }
    [[nodiscard]] Outcome outcome() const { return outcome_; }
    [[nodiscard]] int score() const { return score_; }
    /// Until it was won or lost.
    [[nodiscard]] float seconds() const { return static_cast<float>(steps_played_) * step_seconds; }
    /// What to do next, in words.
    [[nodiscard]] std::string_view goal() const;

private:
    /// Something to collect, or a door.
    struct Thing {
        std::size_t placement = 0;
        std::string_view role;
        kiln::Transform home;
    };

    explicit Game(kiln::World world) : world_(std::make_unique<kiln::World>(std::move(world))) {}

    kiln::Result<void> cast(std::span<const kiln::Handle<kiln::AnimationSet>> sets);
    [[nodiscard]] const kiln::Level& level() const { return *world_->level(); }
    /// Returns the nearest living enemy that is within that distance of the hero, or null.
    [[nodiscard]] const Fighter* nearest_enemy(float within) const;
    void steer_hero(const Controls& controls);
    void pose_hero();
    void steer_enemy(Fighter& enemy);
    void keep_apart();
    void strike(Fighter& attacker, Fighter& victim);
    void bury_the_dead();
    /// These return whether it is gone.
    [[nodiscard]] bool update_item(const Thing& item);
    [[nodiscard]] bool update_door(const Thing& door);
    void show_effect(std::string_view name, const glm::vec3& place);

    /// Apart, as the fighters point to it.
    std::unique_ptr<kiln::World> world_;
    /// The hero is first.
    std::vector<Fighter> fighters_;
    Posture posture_;
    std::vector<Thing> things_;
    Outcome outcome_ = Outcome::Playing;
    int score_ = 0;
    int steps_ = 0;
    int steps_played_ = 0;
    int wardens_ = 0;
    bool has_key_ = false;
    bool has_entered_ = false;
    bool is_vault_open_ = false;
};

} // namespace barrow
