#include "barrow/game.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace barrow {
namespace {

constexpr std::string_view level_name = "barrow/barrow.level.toml.klevel";

// In metres, for a figure of size 1.
constexpr float sight = 11.0F;
constexpr float weapon_reach = 1.25F;
constexpr float body_radius = 0.45F;
constexpr float grasp = 1.3F;
/// A hero below this has fallen off the world.
constexpr float abyss = -100.0F;

glm::vec3 flat(const glm::vec3& vector) {
    return {vector.x, 0.0F, vector.z};
}

} // namespace

kiln::Result<Game> Game::start(kiln::ResourceCache& cache) {
    const auto moves = cache.load<kiln::AnimationSet>("barrow/actors/moves.fbx.kanim");
    const auto combat = cache.load<kiln::AnimationSet>("barrow/actors/combat.fbx.kanim");
    if (!moves || !combat) {
        return tl::unexpected((moves ? combat : moves).error());
    }
    return kiln::World::load(cache, level_name).and_then([&](kiln::World world) {
        Game game(std::move(world));
        return game.cast(std::array{*moves, *combat}).map([&] { return std::move(game); });
    });
}

kiln::Result<void> Game::cast(std::span<const kiln::Handle<kiln::AnimationSet>> sets) {
    int heroes = 0;
    for (std::size_t placement = 0; placement < level().count(kiln::LevelList::Placements); ++placement) {
        const std::string_view role = level().text(placement, "role");
        if (role == "hero" || role == "enemy" || role == "warden") {
            kiln::Result<Fighter> fighter = Fighter::create(*world_, placement, sets);
            if (!fighter) {
                return tl::unexpected(fighter.error());
            }
            fighters_.insert(role == "hero" ? fighters_.begin() : fighters_.end(), *std::move(fighter));
            heroes += role == "hero" ? 1 : 0;
            wardens_ += role == "warden" ? 1 : 0;
        } else if (role == "gem" || role == "heart" || role == "key" || role == "ember" || role == "door") {
            things_.push_back({placement, role, level().placement(placement).transform});
        } else if (!role.empty()) {
            return tl::unexpected(kiln::Error{kiln::ErrorCode::WrongName, std::string(level_name),
                                              "the game knows no role '" + std::string(role) + "'"});
        }
    }
    if (heroes != 1) {
        return tl::unexpected(kiln::Error{kiln::ErrorCode::WrongName, std::string(level_name), "place one hero in it"});
    }
    // So that the fires already burn.
    world_->update(3.0F);
    return Posture::create(*world_->scene().model(hero().id())).map([this](const Posture& made) { posture_ = made; });
}

const Fighter* Game::nearest_enemy(float within) const {
    const Fighter* nearest = nullptr;
    for (const Fighter& enemy : enemies()) {
        const float distance = glm::distance(enemy.position(), hero().position());
        if (enemy.state() != Fighter::State::Dead && distance < within) {
            within = distance;
            nearest = &enemy;
        }
    }
    return nearest;
}

void Game::pose_hero() {
    const Fighter* enemy = hero().state() == Fighter::State::Free ? nearest_enemy(sight) : nullptr;
    if (hero().state() != Fighter::State::Dead) {
        const auto face = [enemy] { return enemy->chest() + glm::vec3(0.0F, 0.4F * enemy->size(), 0.0F); };
        posture_.apply(*world_, hero().id(), enemy != nullptr ? std::optional(face()) : std::nullopt, step_seconds);
    }
}

void Game::steer_hero(const Controls& controls) {
    constexpr float swing_speed = 1.4F;
    Fighter& player = fighters_.front();
    if (controls.attacks && player.state() == Fighter::State::Free) {
        // A swing goes towards the nearest enemy, if one is close.
        if (const Fighter* enemy = nearest_enemy(3.0F)) {
            player.turn_to(enemy->position());
        }
        player.attack(swing_speed);
    }
    player.step(glm::vec3(controls.way.x, 0.0F, controls.way.y) / std::max(glm::length(controls.way), 1.0F));
}

void Game::steer_enemy(Fighter& enemy) {
    constexpr float swing_speed = 0.6F;
    const glm::vec3 to_hero = hero().chest() - enemy.chest();
    const float distance = glm::length(flat(to_hero));
    const bool hunts = outcome_ == Outcome::Playing && enemy.state() == Fighter::State::Free && distance < sight &&
                       !world_->raycast({enemy.chest(), glm::normalize(to_hero), glm::length(to_hero)});
    const bool is_close = distance < weapon_reach * enemy.size();
    if (hunts && is_close) {
        enemy.turn_to(hero().position());
        if (enemy.seconds_in_state() > level().number(enemy.placement(), "pause")) {
            enemy.attack(swing_speed);
        }
    }
    enemy.step(hunts && !is_close ? flat(to_hero) / distance : glm::vec3(0.0F));
}

void Game::keep_apart() {
    for (Fighter& one : fighters_) {
        for (const Fighter& other : fighters_) {
            const glm::vec3 away = flat(one.position() - other.position());
            const float overlap = body_radius * (one.size() + other.size()) - glm::length(away);
            if (overlap > 0.0F && away != glm::vec3(0.0F) && one.health() > 0.0F && other.health() > 0.0F) {
                one.push(glm::normalize(away) * overlap / 2.0F);
            }
        }
    }
}

void Game::show_effect(std::string_view name, const glm::vec3& place) {
    if (kiln::Result<kiln::EmitterSettings> settings = world_->emitter_settings(name)) {
        world_->add_effect(*std::move(settings), {place});
    }
}

void Game::strike(Fighter& attacker, Fighter& victim) {
    if (outcome_ != Outcome::Playing || !attacker.cuts(victim)) {
        return;
    }
    victim.take_blow(attacker);
    show_effect("sparks", victim.chest());
    if (victim.state() == Fighter::State::Dead) {
        score_ += static_cast<int>(level().number(victim.placement(), "score"));
        wardens_ -= level().text(victim.placement(), "role") == "warden" ? 1 : 0;
        outcome_ = &victim == &hero() ? Outcome::Lost : outcome_;
    }
}

void Game::bury_the_dead() {
    constexpr float lying_seconds = 2.0F;
    const kiln::InstanceId player = hero().id();
    std::erase_if(fighters_, [&](const Fighter& one) {
        const bool goes =
            one.id() != player && one.state() == Fighter::State::Dead && one.seconds_in_state() > lying_seconds;
        if (goes) {
            show_effect("dust", one.position());
            world_->scene().remove(one.id());
        }
        return goes;
    });
}

bool Game::update_item(const Thing& item) {
    const float phase = static_cast<float>(steps_) * step_seconds * 2 + static_cast<float>(item.placement);
    const kiln::InstanceId id = world_->instance(item.placement);
    world_->scene().set_transform(id, {item.home.translation + glm::vec3(0.0F, 0.08F * std::sin(phase), 0.0F),
                                       glm::angleAxis(phase, glm::vec3(0, 1, 0)), item.home.scale});
    const bool is_wanted = item.role == "heart" ? hero().health_share() < 1.0F : item.role != "ember" || wardens_ == 0;
    if (outcome_ != Outcome::Playing || !is_wanted || glm::distance(item.home.translation, hero().position()) > grasp) {
        return false;
    }
    score_ += static_cast<int>(level().number(item.placement, "score"));
    fighters_.front().heal(level().number(item.placement, "health"));
    has_key_ |= item.role == "key";
    if (item.role == "ember") {
        outcome_ = Outcome::Won;
        fighters_.front().cheer();
    }
    show_effect("glitter", world_->scene().bounds(id)->centre());
    return world_->scene().remove(id);
}

bool Game::update_door(const Thing& door) {
    constexpr float unlocking_distance = 3.0F;
    constexpr float sinking_speed = 2.5F;
    const kiln::InstanceId id = world_->instance(door.placement);
    kiln::Transform place = *world_->scene().transform(id);
    if (place.translation == door.home.translation) {
        if (!has_key_ || glm::distance(place.translation, hero().position()) > unlocking_distance) {
            return false;
        }
        // A door need not have a portal.
        std::ignore = world_->set_portal_open(level().text(door.placement, "portal"), true);
        show_effect("dust", place.translation);
        is_vault_open_ = true;
    }
    place.translation.y -= sinking_speed * step_seconds;
    world_->scene().set_transform(id, place);
    return world_->scene().bounds(id)->max.y < door.home.translation.y && world_->scene().remove(id);
}

void Game::step(const Controls& controls) {
    ++steps_;
    steps_played_ += outcome_ == Outcome::Playing ? 1 : 0;
    keep_apart();
    steer_hero(outcome_ == Outcome::Playing ? controls : Controls());
    std::for_each(fighters_.begin() + 1, fighters_.end(), [this](Fighter& enemy) { steer_enemy(enemy); });
    world_->update(step_seconds);
    pose_hero();
    std::for_each(fighters_.begin() + 1, fighters_.end(), [this](Fighter& enemy) {
        strike(fighters_.front(), enemy);
        strike(enemy, fighters_.front());
    });
    bury_the_dead();
    std::erase_if(
        things_, [this](const Thing& thing) { return thing.role == "door" ? update_door(thing) : update_item(thing); });
    outcome_ = outcome_ == Outcome::Playing && hero().position().y < abyss ? Outcome::Lost : outcome_;
    has_entered_ |= world_->room_at(hero().chest()).has_value();
}

std::string_view Game::goal() const {
    return !has_entered_     ? "Follow the path to the keep"
           : !has_key_       ? "Find the key to the vault"
           : !is_vault_open_ ? "Open the vault"
           : wardens_ > 0    ? "Beat the warden"
                             : "Take the ember";
}

} // namespace barrow
