#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "import/fbx/curves.hpp"
#include "import/fbx/transforms.hpp"

namespace kiln::pipeline::fbx {

/// One number through a take: a curve, or a fixed value, or neither.
struct Driver {
    /// Into the animation's curves.
    std::optional<std::size_t> curve;
    std::optional<double> value;
};

struct Layer {
    /// By the format's numbers.
    enum class Blend { Additive = 0, Override = 1, Passthrough = 2 };

    Blend blend = Blend::Additive;
    /// In percent.
    Driver weight;
    /// Whether rotations and scales are combined as such, or number by number.
    bool composes_rotation = true;
    bool composes_scale = true;
};

/// What one layer does to one channel of a node.
struct LayerChannel {
    std::size_t layer = 0;
    Channel channel = Translation;
    std::array<Driver, 3> axes;
};

/// A number that is not part of a transform: a property, or one component of it.
struct PropertyChannel {
    /// The index of the object.
    std::uint32_t object = 0;
    std::string_view property;
    /// As in "X", or empty if the property is a single number.
    std::string_view component;

    friend auto operator<=>(const PropertyChannel&, const PropertyChannel&) = default;
};

/// What each layer does to such a number, by the layer's index.
using PropertyDrivers = std::vector<std::pair<std::size_t, Driver>>;

struct Take {
    std::string name;
    /// In seconds.
    double start = 0.0;
    double end = 0.0;
    /// From the bottom up.
    std::vector<Layer> layers;
    /// By the index of a model object, in the order of the layers.
    std::map<std::uint32_t, std::vector<LayerChannel>> models;
    std::map<PropertyChannel, PropertyDrivers> properties;
};

struct Animation {
    double frame_rate = 30.0;
    std::vector<Curve> curves;
    /// Only those that have a key.
    std::vector<Take> takes;
};

[[nodiscard]] Animation read_animation(const Document& document);

} // namespace kiln::pipeline::fbx
