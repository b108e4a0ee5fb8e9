#pragma once

// A pack stores a vertex as its difference from what the triangles around it predict. Touma and Gotsman, "Triangle Mesh
// Compression", 1998. docs/formats.md describes the bytes.

#include <array>
#include <bit>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "kiln/math.hpp"
#include "kiln/vertex_stream.hpp"

namespace kiln::format {

/// Earlier vertices: the two others of one of a vertex's triangles, and the far one of the triangle across their edge.
struct Neighbours {
    std::uint32_t near = 0;
    std::uint32_t other = 0;
    std::uint32_t across = 0;
};

/// Returns the neighbours of each vertex, or nothing if an index is out of range. They are counted from 1, and 0 stands
/// for a vertex of zeros.
[[nodiscard]] std::optional<std::vector<Neighbours>> find_neighbours(std::span<const std::byte> indices,
                                                                     std::size_t index_size, std::size_t vertex_count);

enum class Predictor : std::uint8_t { Nearest, Midpoint, Parallelogram };

/// What is known of a value's components together.
enum class Constraint : std::uint8_t {
    None,
    /// Their sum is that of the prediction, as with skin weights.
    Sum,
    /// The first three are a direction in ten bits each.
    UnitLength,
};

/// How a stream treats a vertex that has the position of an earlier one, its twin.
enum class Twins : std::uint8_t {
    Ignored,
    /// The twin's value is the prediction.
    Predict,
    /// The stream has the positions. It says which vertices have twins, and has no residuals for those.
    Listed,
};

/// Starts the coded bytes of a stream of vertices.
struct PredictedHead {
    VertexFormat format = VertexFormat::Uint16x4;
    Predictor predictor = Predictor::Nearest;
    Constraint constraint = Constraint::None;
    Twins twins = Twins::Ignored;
    /// How many components are coded. The others are 0.
    std::uint32_t components = 0;
    /// For floats: each is this times a whole number. With 0, their bits are coded in their order of size.
    float step = 0.0F;
};
static_assert(sizeof(PredictedHead) == 12);

/// Starts the coded bytes of a BVH. It has what turns the coded positions into its steps.
struct BvhHead {
    Box bounds;
    glm::vec3 scale{1.0F};
    glm::vec3 offset{0.0F};
};

/// The components of one value as whole numbers. Arithmetic on them wraps round.
using Wholes = glm::uvec4;

[[nodiscard]] inline std::uint32_t zigzag(std::uint32_t value) {
    return value << 1U ^ (0U - (value >> 31U));
}

[[nodiscard]] inline std::uint32_t unzigzag(std::uint32_t code) {
    return code >> 1U ^ (0U - (code & 1U));
}

/// Turns a float's bits into a signed number that rises with it, and back.
[[nodiscard]] inline std::uint32_t in_order_of_size(std::uint32_t bits) {
    return bits ^ ((0U - (bits >> 31U)) >> 1U);
}

[[nodiscard]] inline float to_float(std::uint32_t whole, float step) {
    return step == 0.0F ? std::bit_cast<float>(in_order_of_size(whole))
                        : static_cast<float>(static_cast<std::int32_t>(whole)) * step;
}

/// A number is a symbol of one byte, which zstd gives a Huffman code, and the low bits that the symbol leaves open.
struct NumberSymbol {
    static constexpr std::uint32_t first_with_bits = 16;
    static constexpr std::uint32_t count = 128;

    [[nodiscard]] static constexpr std::uint32_t of(std::uint32_t number) {
        const auto bits = static_cast<std::uint32_t>(std::bit_width(number)) - 3;
        return number < first_with_bits ? number : 4 + 4 * bits + (number >> bits);
    }
    [[nodiscard]] static constexpr std::uint32_t bits(std::uint32_t symbol) {
        return symbol < first_with_bits ? 0 : symbol / 4 - 2;
    }
    [[nodiscard]] static constexpr std::uint32_t least(std::uint32_t symbol) {
        return symbol < first_with_bits ? symbol : (4 + symbol % 4) << bits(symbol);
    }
};

/// `values` start with the vertex of zeros.
[[nodiscard]] inline Wholes predict(Predictor predictor, const Wholes* values, const Neighbours& around) {
    const Wholes near = values[around.near];
    return predictor == Predictor::Parallelogram ? near + values[around.other] - values[around.across]
           : predictor == Predictor::Midpoint    ? near + Wholes(glm::ivec4(values[around.other] - near) >> 1)
                                                 : near;
}

/// The component of a direction that follows from the other two: the largest of its prediction.
class ImpliedComponent {
public:
    explicit ImpliedComponent(const Wholes& predicted) {
        const auto size = [&predicted](int axis) { return zigzag(predicted[axis] - middle); };
        axis_ = size(1) > size(0) ? 1 : 0;
        axis_ = size(2) > size(axis_) ? 2 : axis_;
        is_negative_ = (size(axis_) & 1U) != 0;
    }

    /// The axes in the order in which they are coded. The implied one is last.
    [[nodiscard]] std::array<int, 3> axes() const { return {axis_ == 0 ? 1 : 0, axis_ == 2 ? 1 : 2, axis_}; }

    [[nodiscard]] std::uint32_t from(std::uint32_t first, std::uint32_t second) const {
        const int x = static_cast<int>(first & 1023U) - int{middle};
        const int y = static_cast<int>(second & 1023U) - int{middle};
        const int rest = std::max(int{middle * middle} - x * x - y * y, 0);
        const auto size = (static_cast<std::uint32_t>(std::sqrt(static_cast<float>(4 * rest))) + 1) / 2;
        return is_negative_ ? middle - size : middle + size;
    }

private:
    static constexpr std::uint32_t middle = 511;

    int axis_ = 0;
    bool is_negative_ = false;
};

/// Decodes the segments of a mesh that depend on its triangles. It is safe on any input.
class GeometryDecoder {
public:
    /// The indices must stay in memory.
    GeometryDecoder(std::span<const std::byte> indices, std::size_t index_size)
        : indices_(indices), index_size_(index_size) {}

    /// Each returns whether `coded` fills `bytes` exactly. The stream of positions must come first.
    [[nodiscard]] bool decode_vertices(std::span<const std::byte> coded, std::size_t count, std::span<std::byte> bytes);
    [[nodiscard]] bool decode_bvh(std::span<const std::byte> coded, std::span<std::byte> bytes) const;

private:
    std::span<const std::byte> indices_;
    std::size_t index_size_;
    /// These count vertices from 1. A vertex with no twin has 0.
    std::vector<Neighbours> neighbours_;
    std::vector<std::uint32_t> twins_;
    std::vector<Wholes> positions_;
    std::vector<Wholes> values_;
    PredictedHead position_head_;
};

} // namespace kiln::format
