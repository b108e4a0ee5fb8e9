#include "kiln/walking.hpp"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

constexpr glm::vec3 up(0.0F, 1.0F, 0.0F);

glm::vec3 flat(const glm::vec3& vector) {
    return {vector.x, 0.0F, vector.z};
}

/// A box on its way. Copies try different ways.
class Walker {
public:
    Walker(World& world, const Box& box, const WalkSettings& settings)
        : world_(&world),
          settings_(&settings),
          box_(box),
          least_upright_(std::cos(glm::radians(std::min(settings.steepest, 87.0F)))),
          // Far from the origin, floats are coarser than a millimetre.
          gap_(std::max(0.001F, 5e-7F * glm::length(box.centre()))) {}

    Walk result;

    [[nodiscard]] float gap() const { return gap_; }
    [[nodiscard]] bool is_floor(const std::optional<Hit>& hit) const { return hit && hit->normal.y >= least_upright_; }

    /// Up out of what it is less than a step deep in; and out of the terrain, if any of it is still above that.
    void step_out() {
        const Filter& filter = settings_->filter;
        if (world_->touches(here(), filter) && !try_from(settings_->step_height) &&
            world_->touches(here(), {filter.layers & layers::terrain})) {
            try_from(2 * (box_.half.x + box_.half.y + box_.half.z));
        }
    }

    /// Straight on, until it meets something.
    std::optional<Hit> advance(const glm::vec3& motion) {
        const float length = glm::length(motion);
        if (!(length > 1e-6F)) {
            return std::nullopt;
        }
        const glm::vec3 way = motion / length;
        const std::optional<Hit> hit = world_->sweep(here(), way * (length + gap_), settings_->filter);
        // Back along its own way, which is known to be free.
        result.motion +=
            hit ? way * std::clamp(hit->distance - gap_ / std::max(-glm::dot(way, hit->normal), 0.02F), 0.0F, length)
                : motion;
        return hit;
    }

    /// Along walls, and up slopes that are not too steep.
    void go_sideways(glm::vec3 motion) {
        const glm::vec3 wanted = motion;
        for (int turn = 0; turn < most_turns && glm::dot(motion, wanted) > 0.0F; ++turn) {
            const glm::vec3 before = result.motion;
            const std::optional<Hit> hit = advance(motion);
            if (!hit) {
                return;
            }
            motion = flat(motion - (result.motion - before));
            if (is_floor(hit)) {
                motion.y = -glm::dot(motion, hit->normal) / hit->normal.y + gap_;
                continue;
            }
            result.wall = hit;
            const glm::vec3 away = flat(hit->normal);
            if (glm::dot(away, away) < 1e-6F) {
                return;
            }
            // A little away from it, so that rounding does not lead back in.
            motion -= away * (1.002F * std::min(glm::dot(motion, away), 0.0F) / glm::dot(away, away));
        }
    }

    /// Down, and off what is too steep to stand on.
    void fall(float depth) {
        glm::vec3 motion = -up * depth;
        std::optional<Hit> earlier;
        for (int turn = 0; turn < most_turns && motion.y < 0.0F; ++turn) {
            const glm::vec3 before = result.motion;
            const std::optional<Hit> hit = advance(motion);
            // Two steep faces can hold it between them.
            if (!hit || is_floor(hit) || (earlier && glm::dot(flat(earlier->normal), flat(hit->normal)) < 0.0F)) {
                result.ground = hit;
                return;
            }
            motion -= result.motion - before;
            motion -= hit->normal * (1.002F * glm::dot(motion, hit->normal));
            earlier = hit;
        }
    }

    /// Onto a floor within that depth. With none it stays where it is, and returns false.
    bool settle(float depth) {
        Walker trial = *this;
        trial.result.ground = trial.advance(-up * depth);
        const bool found = is_floor(trial.result.ground);
        *this = found ? trial : *this;
        return found;
    }

private:
    static constexpr int most_turns = 5;

    /// Comes down onto a floor from so much higher, if it is free there.
    bool try_from(float height) {
        Walker lifted = *this;
        lifted.result.motion.y += height;
        const bool is_out = !world_->touches(lifted.here(), settings_->filter) && lifted.settle(height + gap_);
        *this = is_out ? lifted : *this;
        return is_out;
    }

    [[nodiscard]] Cuboid here() const {
        Cuboid cuboid = box_;
        cuboid.centre += result.motion;
        return cuboid;
    }

    World* world_;
    const WalkSettings* settings_;
    Cuboid box_;
    float least_upright_;
    float gap_;
};

} // namespace

Walk walk(World& world, const Box& box, const glm::vec3& motion, const WalkSettings& settings) {
    Walker walker(world, box, settings);
    walker.step_out();
    const bool rises = motion.y > 0.0F;
    const bool stood = !rises && Walker(walker).settle(10 * walker.gap());
    if (rises) {
        walker.result.ceiling = walker.advance(up * motion.y);
    }
    const Walker before = walker;
    walker.go_sideways(flat(motion));
    // Under a lintel there may be room for only a part of a step.
    for (const float share : {1.0F, 0.5F, 0.25F, 0.08F}) {
        if (!stood || !walker.result.wall || !(settings.step_height > 0.0F)) {
            break;
        }
        Walker climber = before;
        climber.advance(up * (share * settings.step_height + walker.gap()));
        const float lift = climber.result.motion.y - before.result.motion.y;
        climber.go_sideways(flat(motion));
        const bool is_further = glm::dot(flat(climber.result.motion - walker.result.motion), motion) >
                                1e-3F * glm::dot(flat(motion), flat(motion));
        walker = is_further && climber.settle(lift + 10 * walker.gap()) ? climber : walker;
    }
    if (!rises && !walker.settle(stood ? settings.step_height + 2 * walker.gap() : 2 * walker.gap())) {
        walker.fall(-motion.y);
    }
    return walker.result;
}

} // namespace kiln
