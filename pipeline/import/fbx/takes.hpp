#pragma once

#include <map>
#include <optional>
#include <set>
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

struct Take {
    std::string name;
    /// In seconds.
    double start = 0.0;
    double end = 0.0;
    /// From the bottom up.
    std::vector<Layer> layers;
    /// By the index of a model object, in the order of the layers.
    std::map<std::uint32_t, std::vector<LayerChannel>> models;
};

struct Animation {
    double frame_rate = 30.0;
    std::vector<Curve> curves;
    /// Only those that have a key for some node.
    std::vector<Take> takes;
    /// The properties besides transforms that change in some take, with the index of their object.
    std::set<std::pair<std::uint32_t, std::string_view>> other_properties;
};

[[nodiscard]] Animation read_animation(const Document& document);

} // namespace kiln::pipeline::fbx
