#pragma once

// A blend shape is a named weight of a model. It drives one morph target of a mesh, or several if it has in-betweens.

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "kiln/math.hpp"

namespace kiln {

/// What one morph target adds to one vertex. It is three 32-bit words, so a shader can read it as it is.
struct MorphDelta {
    /// The number of steps in a normal's component from 0 to 1.
    static constexpr float normal_steps = 255.0F;
    /// A move that is too long for 16 bits is the sum of several deltas, whose units differ by this factor.
    static constexpr float level_factor = 32768.0F;

    /// The move, in units of the mesh's `step` times `level_factor` to the power of the level.
    std::array<std::int16_t, 3> steps{};
    /// The index of the morph target.
    std::uint16_t target = 0;
    /// The change of the normal as three signed numbers of ten bits, x lowest. The highest two bits are the level.
    std::uint32_t packed = 0;

    /// Returns the move in units of the mesh's `step`.
    [[nodiscard]] glm::vec3 move() const {
        constexpr std::array<float, 4> units = {1.0F, 0x1p15F, 0x1p30F, 0x1p45F};
        return glm::vec3(steps[0], steps[1], steps[2]) * units[packed >> 30U];
    }
    /// Returns what is added to the vertex's normal, which is then normalised.
    [[nodiscard]] glm::vec3 normal() const {
        const auto field = [this](unsigned above) { return static_cast<std::int32_t>(packed << above) >> 22; };
        return glm::vec3(field(22), field(12), field(2)) / normal_steps;
    }
};

/// A mesh's morph targets. Only the vertices that a target changes have a delta for it.
struct MorphTargets {
    /// The number of targets. It is 0 for a mesh without blend shapes, whose spans are empty.
    std::uint32_t count = 0;
    /// The length of one unit of `MorphDelta::move`, in the mesh's own space.
    float step = 0.0F;
    /// Vertex V has the deltas from `starts[V]` up to `starts[V + 1]`. Both spans point into `Mesh::data()`.
    std::span<const std::uint32_t> starts;
    std::span<const MorphDelta> deltas;
};

/// A blend shape of one node of a model. Nodes may have shapes of the same name, such as a face and its teeth.
struct BlendShape {
    /// The name that the artist gave it.
    std::string_view name;
    /// The node whose mesh it changes.
    std::uint32_t node = 0;
    /// Its weight as the model was saved. 0 is the neutral mesh, and 1 is usually the whole shape.
    float weight = 0.0F;
    /// `Model::joint_bounds` hold the vertices at every weight in this range, which includes 0 to 1.
    float least_weight = 0.0F;
    float most_weight = 1.0F;
    /// How far a vertex can move for each unit of weight outside that range, in the space of `Model::joint_bounds`.
    float reach = 0.0F;
};

/// Ties one morph target of a mesh to a blend shape of the model.
struct ShapeTarget {
    /// The index of the shape, for `Model::blend_shape`.
    std::uint32_t shape = 0;
    /// The shape's weight at which this target is whole.
    float full_weight = 1.0F;
    /// How much of the target the mesh's vertex streams already have.
    float baked = 0.0F;
};

/// Writes the weight of each morph target of a mesh. `targets` is the result of `Model::shape_targets`, and
/// `shape_weights` has a weight for each of the model's blend shapes. At the saved weights, all results are 0.
void morph_weights(std::span<const ShapeTarget> targets, std::span<const float> shape_weights,
                   std::span<float> weights);

} // namespace kiln
