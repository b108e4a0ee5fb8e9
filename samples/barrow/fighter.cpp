#include "barrow/fighter.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include <kiln/walking.hpp>

namespace barrow {
namespace {

constexpr glm::vec3 up(0.0F, 1.0F, 0.0F);
constexpr std::uint32_t bodies = kiln::layers::game;
/// A little larger than a weapon, so that a quick swing passes over nobody between two steps.
constexpr kiln::Box blade{{-0.16F, -0.16F, -0.1F}, {0.16F, 0.16F, 1.1F}};
/// One that is larger than this is not put off by a blow.
constexpr float heavy_size = 1.2F;

} // namespace

Fighter::Fighter(kiln::World& world, std::size_t placement)
    : world_(&world),
      placement_(placement),
      id_(world.instance(placement)),
      transform_(world.level()->placement(placement).transform),
      full_health_(std::max(world.level()->number(placement, "health"), 1.0F)),
      health_(full_health_),
      damage_(world.level()->number(placement, "damage", 1.0F)),
      speed_(world.level()->number(placement, "speed", 3.0F)),
      facing_(transform_.rotation * glm::vec3(0.0F, 0.0F, 1.0F)) {}

kiln::Result<Fighter> Fighter::create(kiln::World& world, std::size_t placement,
                                      std::span<const kiln::Handle<kiln::AnimationSet>> sets) {
    Fighter fighter(world, placement);
    world.set_layers(fighter.id_, bodies);
    kiln::Animator& animator = world.scene().animator(fighter.id_);
    kiln::Result<void> result =
        world.add_object(world.level()->text(placement, "weapon")).and_then([&](kiln::InstanceId weapon) {
            fighter.weapon_ = weapon;
            world.set_layers(weapon, 0);
            return world.scene().attach(weapon, fighter.id_, "hand");
        });
    for (const kiln::Handle<kiln::AnimationSet>& set : sets) {
        result = result.and_then([&] { return animator.bind(set); });
    }
    // So that `play` cannot fail later.
    for (const char* clip : {"Walk", "Run", "Cheer", "Attack", "Hit", "Die", "Idle"}) {
        result = result.and_then([&] { return animator.play(clip); });
    }
    return result.map([&] {
        fighter.gaits_ = {{{*animator.clip_id("Walk")}, {*animator.clip_id("Run")}}};
        return std::move(fighter);
    });
}

void Fighter::enter(State state, std::string_view clip, float speed) {
    state_ = state;
    seconds_in_state_ = 0.0F;
    is_striking_ = false;
    std::ignore = world_->scene().animator(id_).play(clip, {.fade = 0.08F, .speed = speed});
}

void Fighter::stride() {
    // The metres a second at which the feet of each clip stay in place.
    constexpr float walking_speed = 1.5F;
    constexpr float running_speed = 4.2F;
    const float pace = pace_ / size();
    const float matched = std::clamp(pace, walking_speed, running_speed);
    gaits_[1].weight = (matched - walking_speed) / (running_speed - walking_speed);
    gaits_[0].weight = 1 - gaits_[1].weight;
    // The clips' footstep events keep them in step.
    std::ignore =
        world_->scene().animator(id_).play_mix(gaits_, {.fade = 0.15F, .speed = pace / matched, .resume = true});
}

void Fighter::move(const glm::vec3& velocity) {
    constexpr float gravity = 20.0F;
    constexpr float turning = 14.0F;
    constexpr float friction = 9.0F;
    const glm::vec3 motion = (velocity + knocked_) * step_seconds + std::exchange(pushed_, {});
    knocked_ *= glm::length(knocked_) < 0.1F ? 0.0F : 1 - friction * step_seconds;
    if (motion != glm::vec3(0.0F) || !is_standing_) {
        falling_ = (is_standing_ ? 0.0F : falling_) + gravity * step_seconds;
        const kiln::Box body{position() + glm::vec3(-0.3F, 0.0F, -0.3F) * size(),
                             position() + glm::vec3(0.3F, 1.7F, 0.3F) * size()};
        const kiln::Walk walk = kiln::walk(*world_, body, motion - up * falling_ * step_seconds);
        transform_.translation += walk.motion;
        is_standing_ = walk.ground.has_value();
    }
    const glm::quat wanted = glm::angleAxis(std::atan2(facing_.x, facing_.z), up);
    transform_.rotation = glm::normalize(glm::slerp(transform_.rotation, wanted, turning * step_seconds));
    world_->scene().set_transform(id_, transform_);
}

void Fighter::step(const glm::vec3& way) {
    constexpr float acceleration = 14.0F;
    kiln::Animator& animator = world_->scene().animator(id_);
    seconds_in_state_ += step_seconds;
    for (const kiln::PassedEvent& event : animator.events()) {
        is_striking_ = state_ == State::Attacking && event.name == "strike";
    }
    if ((state_ == State::Attacking || state_ == State::Reeling) && animator.playback()->finished) {
        enter(State::Free, "Idle");
    }
    const bool goes = state_ == State::Free && way != glm::vec3(0.0F);
    const float change = acceleration * step_seconds;
    pace_ = goes ? std::clamp(glm::length(way) * speed_, pace_ - change, pace_ + change) : 0.0F;
    if (goes) {
        facing_ = way;
        stride();
    } else if (state_ == State::Free) {
        std::ignore = animator.play(is_cheering_ ? "Cheer" : "Idle", {.fade = 0.15F, .resume = true});
    }
    move(goes ? glm::normalize(way) * pace_ : glm::vec3(0.0F));
}

void Fighter::attack(float speed) {
    if (state_ == State::Free) {
        struck_.clear();
        enter(State::Attacking, "Attack", speed);
    }
}

bool Fighter::cuts(const Fighter& other) {
    if (!is_striking_ || other.state_ == State::Dead || std::count(struck_.begin(), struck_.end(), other.id_) > 0) {
        return false;
    }
    const auto touched = world_->overlaps({blade, *world_->scene().world_matrix(weapon_)}, {bodies, id_});
    if (std::count(touched.begin(), touched.end(), other.id_) == 0 ||
        world_->raycast({chest(), glm::normalize(other.chest() - chest()), glm::distance(chest(), other.chest())})) {
        return false;
    }
    struck_.push_back(other.id_);
    return true;
}

void Fighter::take_blow(const Fighter& from) {
    constexpr float knock_speed = 5.0F;
    const glm::vec3 away = (position() - from.position()) * glm::vec3(1.0F, 0.0F, 1.0F);
    health_ = std::max(health_ - from.damage_, 0.0F);
    if (health_ == 0.0F || size() < heavy_size) {
        knocked_ = away / std::max(glm::length(away), 0.1F) * knock_speed * from.size();
        health_ == 0.0F ? enter(State::Dead, "Die") : enter(State::Reeling, "Hit");
    }
}

void Fighter::heal(float points) {
    health_ = std::min(health_ + points, full_health_);
}

void Fighter::cheer() {
    is_cheering_ = true;
}

} // namespace barrow
