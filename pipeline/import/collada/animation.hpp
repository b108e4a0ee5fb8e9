#pragma once

// A node's transform is a stack of translations, rotations, scales and matrices. A channel animates the numbers of one.

#include "import/clip_baking.hpp"
#include "import/collada/document.hpp"

namespace kiln::pipeline::collada {

struct Channel {
    /// The transform element, and the first of its numbers that the channel sets.
    Element target;
    std::size_t first_number = 0;
    const Table* times = nullptr;
    const Table* values = nullptr;
    /// These may be null.
    const Table* interpolations = nullptr;
    const Table* in_tangents = nullptr;
    const Table* out_tangents = nullptr;
};

struct Animation {
    std::string name;
    double start = 0.0;
    double end = 0.0;
    /// By the `<node>` that they move.
    std::map<Element, std::vector<Channel>> channels;
};

[[nodiscard]] std::vector<Animation> read_animations(Document& document);

/// The transform of a `<node>`, with the channels of one animation.
class TransformStack {
public:
    TransformStack(const Document& document, Element node, std::span<const Channel> channels = {});

    [[nodiscard]] glm::dmat4 matrix_at(double seconds) const;
    /// Returns the times of the keys and steps; the motion's node and function are left for the caller.
    [[nodiscard]] NodeMotion keys() const;

private:
    struct Step {
        std::string_view kind;
        std::array<double, 16> numbers{};
        std::vector<Channel> channels;
    };

    std::vector<Step> steps_;
};

} // namespace kiln::pipeline::collada
