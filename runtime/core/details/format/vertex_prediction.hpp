#pragma once

// A pack stores a vertex as its difference from what the triangles around it predict. Touma and Gotsman, "Triangle Mesh
// Compression", 1998. docs/formats.md describes the bytes.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>
#include <vector>

#include "kiln/math.hpp"
#include "kiln/vertex_stream.hpp"
#include "vectors.hpp"

namespace kiln::format {

/// The components of one value as whole numbers. Arithmetic on them wraps round.
using Wholes = simd::FourUnsigned;
using SignedWholes = simd::FourWholes;

/// Earlier vertices: the two others of one of a vertex's triangles, and the far one of the triangle across their edge.
struct Neighbours {
    std::uint32_t near = 0;
    std::uint32_t other = 0;
    std::uint32_t across = 0;
};

/// What is known of one vertex while a stream is coded. Vertices are counted from 1, and the first is one of zeros.
struct PredictedVertex {
    Wholes value{};
    Neighbours around;
    /// The last earlier vertex with the same position, or 0.
    std::uint32_t twin = 0;
};

/// Returns the vertices with their neighbours, or none if an index is out of range.
[[nodiscard]] std::vector<PredictedVertex> find_neighbours(std::span<const std::byte> indices, std::size_t index_size,
                                                           std::size_t vertex_count);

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
    std::uint16_t components = 0;
    /// Where the value lies in a vertex. With any but 0, the segment has no elements, and fills its part of the
    /// interleaved vertices of the segment before it.
    std::uint16_t offset_in_vertex = 0;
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

[[nodiscard]] inline std::uint32_t zigzag(std::uint32_t value) {
    return value << 1U ^ (0U - (value >> 31U));
}

/// It takes one number, or Wholes.
template <class Number>
[[nodiscard]] Number unzigzag(Number code) {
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

[[nodiscard]] inline Wholes predict(const PredictedHead& head, const PredictedVertex* vertices,
                                    const PredictedVertex& own) {
    if (head.twins != Twins::Ignored && own.twin != 0) {
        return vertices[own.twin].value;
    }
    const Predictor predictor = head.predictor;
    const Wholes near = vertices[own.around.near].value;
    const Wholes other = vertices[own.around.other].value;
    return predictor == Predictor::Parallelogram ? near + other - vertices[own.around.across].value
           : predictor == Predictor::Midpoint
               ? near + std::bit_cast<Wholes>(std::bit_cast<SignedWholes>(other - near) >> 1)
               : near;
}

/// The component of a direction that follows from the other two: the largest of its prediction.
class ImpliedComponent {
public:
    explicit ImpliedComponent(Wholes predicted) {
        const Wholes offsets = predicted - middle;
        const Wholes sizes = offsets << 1 ^ (0 - (offsets >> 31));
        const auto largest = std::max<std::uint32_t>({sizes[0], sizes[1], sizes[2]});
        const std::size_t is_past_x = sizes[0] != largest ? 1 : 0;
        axis_ = is_past_x + (is_past_x & (sizes[1] != largest ? 1U : 0U));
        sign_ = 0U - (largest & 1U);
    }

    /// Returns all ones in that component, and zeros in the others.
    [[nodiscard]] Wholes mask() const {
        static constexpr std::array masks = {Wholes{~0U, 0, 0, 0}, Wholes{0, ~0U, 0, 0}, Wholes{0, 0, ~0U, 0}};
        return masks[axis_];
    }

    /// Returns what the other two components of `value` leave for it.
    [[nodiscard]] std::uint32_t from(Wholes value) const {
        const auto offsets =
            simd::convert<simd::Four>(std::bit_cast<SignedWholes>(((value & 1023U) - middle) & ~mask()));
        const simd::Four squares = offsets * offsets;
        const float rest = std::max(float{middle * middle} - squares[0] - (squares[1] + squares[2]), 0.0F);
        const auto size = static_cast<std::uint32_t>(static_cast<int>(std::sqrt(4 * rest)) + 1) / 2;
        return middle + ((size ^ sign_) - sign_);
    }

    /// Residuals are coded with that component's in the third place. It changes places with the z's, both ways.
    [[nodiscard]] Wholes swapped(Wholes residual) const {
        const std::uint32_t difference = residual[axis_] ^ residual[2];
        return residual ^ ((mask() | Wholes{0, 0, ~0U, 0}) & difference);
    }

private:
    static constexpr std::uint32_t middle = 511;

    std::size_t axis_ = 0;
    /// All ones if it is negative.
    std::uint32_t sign_ = 0;
};

/// Decodes the segments of a mesh that depend on its triangles. It is safe on any input.
class GeometryDecoder {
public:
    /// The indices must stay in memory.
    GeometryDecoder(std::span<const std::byte> indices, std::size_t index_size)
        : indices_(indices), index_size_(index_size) {}

    /// Each returns whether `coded` fills `bytes` exactly. The stream of positions must come first, and the BVH next.
    [[nodiscard]] bool decode_vertices(std::span<const std::byte> coded, std::size_t count, std::span<std::byte> bytes);
    [[nodiscard]] bool decode_bvh(std::span<const std::byte> coded, std::span<std::byte> bytes) const;

private:
    std::span<const std::byte> indices_;
    std::size_t index_size_;
    /// With the values of the last stream, whose head follows.
    std::vector<PredictedVertex> vertices_;
    PredictedHead head_;
    std::span<std::byte> buffer_;
};

} // namespace kiln::format
