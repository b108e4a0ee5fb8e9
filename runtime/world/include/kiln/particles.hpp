#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <vector>

#include "kiln/handle.hpp"
#include "kiln/math.hpp"
#include "kiln/texture.hpp"

namespace kiln {

/// Where particles are born: anywhere in it, alike. A disc lies in x and z.
enum class EmitterShape : std::uint8_t { Box, Sphere, Disc };
enum class ParticleBlend : std::uint8_t { Additive, Alpha };

struct Burst {
    /// Seconds from the emitter's start.
    float time = 0.0F;
    std::uint32_t count = 0;
};

/// A pair is the least and the most, between which each particle has its own.
struct EmitterSettings {
    static constexpr std::size_t most_keys = 8;
    static constexpr std::uint32_t largest_capacity = 10'000'000;

    /// The same seed and steps give the same particles.
    std::uint32_t seed = 1;
    /// Particles a second.
    float rate = 0.0F;
    std::vector<Burst> bursts;
    /// Seconds after which it ends, or with `loop` starts over; 0 for never.
    float duration = 0.0F;
    bool loop = false;
    EmitterShape shape = EmitterShape::Box;
    /// Half of the shape's size along each axis.
    glm::vec3 extent{0.0F};
    /// In seconds, and in metres a second.
    glm::vec2 life{1.0F};
    glm::vec2 speed{1.0F};
    /// Degrees from the emitter's +Y within which they fly; 180 is any way.
    float spread = 15.0F;
    /// In the world, in metres a second squared.
    glm::vec3 gravity{0.0F};
    /// Speed falls to a share of 1/e in one over this many seconds.
    float drag = 0.0F;
    /// Widths in metres, and linear colours with their opacity, each spread evenly over a life. Past `most_keys` they
    /// are not drawn by.
    std::vector<float> sizes = {0.2F};
    std::vector<glm::vec4> colors = {glm::vec4(1.0F)};
    /// With none, a particle is a soft dot.
    Ref<Texture> texture;
    ParticleBlend blend = ParticleBlend::Additive;
    /// While this many are alive, none is born.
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

/// Particles and their source. Once born they do not follow it. Their paths are exact whatever the steps.
class Emitter {
public:
    explicit Emitter(EmitterSettings settings);

    /// Changes show from the next update, but for the seed.
    [[nodiscard]] EmitterSettings& settings() { return settings_; }
    [[nodiscard]] const EmitterSettings& settings() const { return settings_; }

    /// `matrix` places the source now; those born in this step are spread along its way there. It allocates only where
    /// it needs more room than before.
    void update(float seconds, const glm::mat4& matrix);
    /// Off, none is born but by `burst`, and its clock stands still.
    void set_emitting(bool emitting) { emitting_ = emitting; }
    /// The next update takes it to its new place at once, with no trail.
    void jump() { placed_ = false; }
    /// That many more are born at the start of the next update.
    void burst(std::uint32_t count) { ordered_ += count; }
    /// None is alive, and its settings will give no more.
    [[nodiscard]] bool finished() const;

    [[nodiscard]] std::size_t size() const { return size_; }
    /// A particle's position, and as w its age from 0 to 1.
    [[nodiscard]] glm::vec4 particle(std::size_t index) const {
        const ParticleBlock& block = blocks_[index / ParticleBlock::width];
        const std::size_t lane = index % ParticleBlock::width;
        return {block.position[0][lane], block.position[1][lane], block.position[2][lane], block.age[lane]};
    }
    /// Around all of them at their largest. It reads each.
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
