#include "kiln/particles.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace kiln {
namespace {

using detail::ParticleBlock;

constexpr std::size_t width = ParticleBlock::width;

/// The solution of v' = gravity - drag * v over some time.
struct Flight {
    Flight(float drag, float seconds) {
        const double loss = std::max(double{drag}, 0.0) * seconds;
        const bool slight = loss < 1e-4;
        const double first = slight ? 1 - loss / 2 : -std::expm1(-loss) / loss;
        kept = static_cast<float>(1 - loss * first);
        carried = static_cast<float>(first * seconds);
        fallen = static_cast<float>((slight ? 0.5 - loss / 6 : (1 - first) / loss) * seconds * seconds);
    }

    /// The factors of the velocity in the new one, of the velocity in the way, and of gravity in the way.
    float kept;
    float carried;
    float fallen;
};

} // namespace

Emitter::Emitter(EmitterSettings settings) : settings_(std::move(settings)), random_(settings_.seed) {}

float Emitter::random() {
    return static_cast<float>(random_() >> 8U) * 0x1p-24F;
}

glm::vec3 Emitter::random_place() {
    while (true) {
        glm::vec3 place{random(), random(), random()};
        place = (place * 2.0F - 1.0F) * glm::vec3(1.0F, settings_.shape == EmitterShape::Disc ? 0.0F : 1.0F, 1.0F);
        if (settings_.shape == EmitterShape::Box || glm::dot(place, place) <= 1.0F) {
            return place * settings_.extent;
        }
    }
}

void Emitter::give_birth(float age, float step) {
    const glm::vec3 start =
        glm::vec3(matrix_ * glm::vec4(random_place(), 1.0F)) - travel_ * (step > 0.0F ? age / step : 0.0F);
    const float up = glm::mix(1.0F, std::cos(glm::radians(settings_.spread)), random());
    const float turn = 2 * std::numbers::pi_v<float> * random();
    const float out = std::sqrt(std::max(1 - up * up, 0.0F));
    const glm::vec3 way = glm::mat3(matrix_) * glm::vec3(out * std::cos(turn), up, out * std::sin(turn));
    const glm::vec3 velocity =
        way * (glm::mix(settings_.speed.x, settings_.speed.y, random()) / std::max(glm::length(way), 1e-20F));
    const float life = glm::mix(settings_.life.x, settings_.life.y, random());
    if (!(age < life)) {
        return;
    }
    blocks_.resize(std::max(blocks_.size(), size_ / width + 1));
    ParticleBlock& block = blocks_[size_ / width];
    const std::size_t lane = size_++ % width;
    const Flight flight(settings_.drag, age);
    for (int axis = 0; axis < 3; ++axis) {
        block.position[axis][lane] =
            start[axis] + velocity[axis] * flight.carried + settings_.gravity[axis] * flight.fallen;
        block.velocity[axis][lane] = velocity[axis] * flight.kept + settings_.gravity[axis] * flight.carried;
    }
    block.age[lane] = age / life;
    block.ageing[lane] = 1 / life;
}

void Emitter::advance(float seconds) {
    const Flight flight(settings_.drag, seconds);
    const glm::vec3 fall = settings_.gravity * flight.fallen;
    const glm::vec3 gain = settings_.gravity * flight.carried;
    // From the end, so that what takes a dead one's place has already moved.
    for (std::size_t index = (size_ + ParticleBlock::width - 1) / ParticleBlock::width; index-- > 0;) {
        ParticleBlock& block = blocks_[index];
        const auto move = [&flight](ParticleBlock::Lanes& position, ParticleBlock::Lanes& velocity, float fallen,
                                    float gained) {
            for (std::size_t lane = 0; lane < width; ++lane) {
                position[lane] += velocity[lane] * flight.carried + fallen;
                velocity[lane] = velocity[lane] * flight.kept + gained;
            }
        };
        move(block.position[0], block.velocity[0], fall.x, gain.x);
        move(block.position[1], block.velocity[1], fall.y, gain.y);
        move(block.position[2], block.velocity[2], fall.z, gain.z);
        int dead = 0;
        for (std::size_t lane = 0; lane < width; ++lane) {
            block.age[lane] += block.ageing[lane] * seconds;
            dead += block.age[lane] >= 1.0F ? 1 : 0;
        }
        for (std::size_t lane = dead > 0 ? std::min(width, size_ - index * width) : 0; lane-- > 0;) {
            if (block.age[lane] >= 1.0F) {
                const ParticleBlock& last = blocks_[--size_ / width];
                for (int axis = 0; axis < 3; ++axis) {
                    block.position[axis][lane] = last.position[axis][size_ % width];
                    block.velocity[axis][lane] = last.velocity[axis][size_ % width];
                }
                block.age[lane] = last.age[size_ % width];
                block.ageing[lane] = last.ageing[size_ % width];
            }
        }
    }
}

/// Those of one round that are born from `from` to before `to`, in a step that ends at `step_end` by that round's
/// clock.
void Emitter::emit(double from, double to, double step_end, float step) {
    const std::size_t capacity = std::min(settings_.capacity, EmitterSettings::largest_capacity);
    const auto room = [&] { return capacity - std::min(capacity, size_); };
    // Those that would be born dead take no room, so nothing else would bound their number.
    const double longest_life = std::max(settings_.life.x, settings_.life.y);
    for (const Burst& burst : settings_.bursts) {
        const bool is_due = burst.time >= from && burst.time < to && step_end - burst.time < longest_life;
        for (std::size_t left = is_due ? std::min<std::size_t>(burst.count, room()) : 0; left > 0; --left) {
            give_birth(static_cast<float>(step_end - burst.time), step);
        }
    }
    if (!std::isfinite(settings_.rate) || settings_.rate <= 0.0F) {
        return;
    }
    owed_ += settings_.rate * (to - from);
    const double due = std::floor(owed_);
    owed_ -= due;
    // The youngest first, as they are the ones that a long step leaves alive.
    const auto count = static_cast<std::size_t>(
        std::min({due, static_cast<double>(room()),
                  std::max(0.0, std::ceil((longest_life - (step_end - to)) * settings_.rate))}));
    for (std::size_t index = 0; index < count; ++index) {
        give_birth(static_cast<float>(step_end - to + (owed_ + static_cast<double>(index)) / settings_.rate), step);
    }
}

void Emitter::update(float seconds, const glm::mat4& matrix) {
    // Of a step of more rounds than this, only the last count.
    constexpr double most_rounds = 1000;
    seconds = seconds > 0.0F && std::isfinite(seconds) ? seconds : 0.0F;
    travel_ = std::exchange(placed_, true) ? glm::vec3(matrix[3] - matrix_[3]) : glm::vec3(0.0F);
    matrix_ = matrix;
    advance(seconds);
    const std::size_t capacity = std::min(settings_.capacity, EmitterSettings::largest_capacity);
    for (std::uint64_t left = std::min<std::uint64_t>(std::exchange(ordered_, 0), capacity - std::min(capacity, size_));
         left > 0; --left) {
        give_birth(seconds, 0.0F);
    }
    if (!emitting_) {
        return;
    }
    const double duration = settings_.duration > 0.0F ? settings_.duration : INFINITY;
    double from = std::exchange(clock_, clock_ + seconds);
    if (settings_.loop && clock_ > duration * most_rounds) {
        clock_ = std::fmod(clock_, duration) + duration * (most_rounds - 1);
    }
    while (settings_.loop && clock_ >= duration) {
        emit(std::min(std::exchange(from, 0.0), duration), duration, clock_, seconds);
        clock_ -= duration;
    }
    emit(std::min(from, duration), std::min(clock_, duration), clock_, seconds);
}

bool Emitter::finished() const {
    const bool ends = settings_.duration > 0.0F;
    const bool repeats = ends && settings_.loop;
    const bool gives =
        settings_.rate > 0.0F || std::any_of(settings_.bursts.begin(), settings_.bursts.end(),
                                             [&](const Burst& burst) { return repeats || burst.time >= clock_; });
    const bool goes_on = emitting_ && gives && (!ends || repeats || clock_ < settings_.duration);
    return size_ == 0 && ordered_ == 0 && !goes_on;
}

Box Emitter::bounds() const {
    Box box;
    for (std::size_t index = 0; index < size_; ++index) {
        box.add(glm::vec3(particle(index)));
    }
    float largest = 0.0F;
    for (const float size : settings_.sizes) {
        largest = std::max(largest, std::abs(size));
    }
    // To a square's corner.
    return box.grown(glm::vec3(largest * 0.71F));
}

} // namespace kiln
