#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <vector>

#include "kiln/handle.hpp"
#include "kiln/math.hpp"
#include "kiln/texture.hpp"

namespace kiln {

/// The volume in which particles are born, with uniform density. A disc lies in the x-z plane.
enum class EmitterShape : std::uint8_t { Box, Sphere, Disc };
/// How particles are blended into the picture.
enum class ParticleBlend : std::uint8_t { Additive, Alpha };

/// A number of particles that are all born at one moment.
struct Burst {
    /// Seconds from the emitter's start.
    float time = 0.0F;
    /// The number of particles.
    std::uint32_t count = 0;
};

/// Describes a particle emitter.
struct EmitterSettings {
    /// The largest number of `sizes` or `colors` that the renderer uses.
    static constexpr std::size_t most_keys = 8;
    /// The largest value of `capacity`.
    static constexpr std::uint32_t largest_capacity = 10'000'000;

    /// The random seed. The same seed and the same time steps give the same particles.
    std::uint32_t seed = 1;
    /// Particles born per second.
    float rate = 0.0F;
    /// Particles born at fixed times, in addition to `rate`.
    std::vector<Burst> bursts;
    /// The time in seconds after which emission ends. 0 means never.
    float duration = 0.0F;
    /// Whether emission starts again after `duration`.
    bool loop = false;
    /// The volume in which particles are born.
    EmitterShape shape = EmitterShape::Box;
    /// Half the shape's size along each axis, in metres.
    glm::vec3 extent{0.0F};
    /// The range of lifetimes in seconds. Each particle gets a random value from it.
    glm::vec2 life{1.0F};
    /// The range of initial speeds in metres per second.
    glm::vec2 speed{1.0F};
    /// The largest angle in degrees between a particle's initial direction and the emitter's +Y. 180 allows any
    /// direction.
    float spread = 15.0F;
    /// A constant acceleration in world space, in metres per second squared.
    glm::vec3 gravity{0.0F};
    /// The rate of slowing, per second: speed falls by the factor exp(-drag * time).
    float drag = 0.0F;
    /// Particle widths in metres, spread evenly over a lifetime and interpolated. Keys past `most_keys` are ignored.
    std::vector<float> sizes = {0.2F};
    /// Linear colours with opacity, spread over a lifetime in the same way.
    std::vector<glm::vec4> colors = {glm::vec4(1.0F)};
    /// The particles' texture. Without one, a particle is a soft dot.
    Ref<Texture> texture;
    /// How the particles are blended into the picture.
    ParticleBlend blend = ParticleBlend::Additive;
    /// The largest number of live particles. None is born while that many are alive.
    std::uint32_t capacity = 10'000;
};

namespace detail {

/// Eight particles, of which the last block may use fewer.
struct ParticleBlock {
    static constexpr std::size_t width = 8;
    using Lanes = std::array<float, width>;

    /// In the world, by axis.
    std::array<Lanes, 3> position{};
    std::array<Lanes, 3> velocity{};
    /// From 0 to 1, and its growth a second.
    Lanes age{};
    Lanes ageing{};
};

} // namespace detail

/// Simulates the particles of one emitter. Particles live in world space, and do not follow the emitter after birth.
/// Their paths are computed exactly, so they do not depend on the time step.
class Emitter {
public:
    /// Makes an emitter with no live particles.
    explicit Emitter(EmitterSettings settings);

    /// Return the settings. A change takes effect at the next update, except for a change of the seed.
    [[nodiscard]] EmitterSettings& settings() { return settings_; }
    [[nodiscard]] const EmitterSettings& settings() const { return settings_; }

    /// Advances the particles by `seconds`. `matrix` is the emitter's current world matrix; the particles born in this
    /// step are spread along its path from the previous position. It allocates only when it needs more room than
    /// before.
    void update(float seconds, const glm::mat4& matrix);
    /// Pauses or resumes emission. While paused, the emitter's clock stops, and only `burst` creates particles.
    void set_emitting(bool emitting) { emitting_ = emitting; }
    /// Makes the next update move the emitter without leaving a trail of particles along the way.
    void jump() { placed_ = false; }
    /// Creates `count` extra particles at the start of the next update.
    void burst(std::uint32_t count) { ordered_ += count; }
    /// Returns whether no particle is alive and the settings will create no more.
    [[nodiscard]] bool finished() const;

    /// Returns the number of live particles.
    [[nodiscard]] std::size_t size() const { return size_; }
    /// Returns a particle's world position as x, y and z, and its age from 0 to 1 as w. `index` must be less than
    /// `size()`.
    [[nodiscard]] glm::vec4 particle(std::size_t index) const {
        const ParticleBlock& block = blocks_[index / ParticleBlock::width];
        const std::size_t lane = index % ParticleBlock::width;
        return {block.position[0][lane], block.position[1][lane], block.position[2][lane], block.age[lane]};
    }
    /// Returns the box around all live particles at their largest size. It visits each particle.
    [[nodiscard]] Box bounds() const;

private:
    using ParticleBlock = detail::ParticleBlock;

    void advance(float seconds);
    void emit(double from, double to, double step_end, float step);
    void give_birth(float age, float step);
    [[nodiscard]] float random();
    [[nodiscard]] glm::vec3 random_place();

    EmitterSettings settings_;
    std::vector<ParticleBlock> blocks_;
    std::size_t size_ = 0;
    std::mt19937 random_;
    double clock_ = 0.0;
    /// The share of a particle that the rate has built up.
    double owed_ = 0.0;
    std::uint64_t ordered_ = 0;
    glm::mat4 matrix_{1.0F};
    glm::vec3 travel_{0.0F};
    bool placed_ = false;
    bool emitting_ = true;
};

} // namespace kiln
