#include "pack/geometry_encoder.hpp"

#include "base/portable_math.hpp"
#include "cook/mesh/distinct.hpp"

namespace kiln::pipeline {
namespace {

using format::Constraint;
using format::NumberSymbol;
using format::PredictedHead;
using format::Predictor;
using format::Twins;
using format::Wholes;

/// Adds the symbols in `parts` equal pieces, and then the bits.
void add_numbers(std::span<const std::uint32_t> numbers, std::size_t parts, std::vector<Bytes>& pieces) {
    Bytes bits(sizeof(std::uint32_t));
    std::uint64_t pending = 0;
    std::uint32_t pending_count = 0;
    for (std::size_t part = 0; part < parts; ++part) {
        Bytes& symbols = pieces.emplace_back();
        for (const std::uint32_t number : numbers.subspan(part * (numbers.size() / parts), numbers.size() / parts)) {
            const std::uint32_t symbol = NumberSymbol::of(number);
            symbols.push_back(static_cast<std::byte>(symbol));
            pending |= std::uint64_t{number - NumberSymbol::least(symbol)} << pending_count;
            for (pending_count += NumberSymbol::bits(symbol); pending_count >= 8; pending_count -= 8, pending >>= 8U) {
                bits.push_back(static_cast<std::byte>(pending));
            }
        }
    }
    // The reader loads eight bytes at a time.
    append(bits, pending);
    const auto size = static_cast<std::uint32_t>(bits.size() - sizeof(std::uint32_t));
    std::memcpy(bits.data(), &size, sizeof size);
    pieces.push_back(std::move(bits));
}

float estimated_bits(std::span<const std::uint32_t> numbers, std::size_t parts) {
    float bits = 0.0F;
    for (std::size_t part = 0; part < parts; ++part) {
        const std::span<const std::uint32_t> own =
            numbers.subspan(part * (numbers.size() / parts), numbers.size() / parts);
        std::array<float, NumberSymbol::count> counts{};
        std::ranges::for_each(own, [&counts](std::uint32_t number) { ++counts[NumberSymbol::of(number)]; });
        for (std::uint32_t symbol = 0; symbol < counts.size(); ++symbol) {
            bits += counts[symbol] *
                    (static_cast<float>(NumberSymbol::bits(symbol)) +
                     portable::rough_log2(static_cast<float>(own.size() + 1) / std::max(counts[symbol], 1.0F)));
        }
    }
    return bits;
}

/// Returns the largest power of two of which each float is a multiple that fits 31 bits, or 0.
float common_step(const VertexStream& stream) {
    const ByteSpan floats = stream.data;
    int finest = 0;
    int largest = -200;
    for (std::size_t at = 0; at < floats.size(); at += sizeof(float)) {
        const auto bits = load<std::uint32_t>(&floats[at]);
        const int exponent = static_cast<int>(bits >> 23U & 255U) - 127;
        if (bits != 0 && at % stream.stride < size_of(stream.format)) {
            finest = std::min(finest, exponent - 23 + std::countr_zero(bits | 1U << 23U));
            largest = std::max(largest, exponent);
        }
    }
    return largest - finest < 30 && finest > -100 ? std::ldexp(1.0F, finest) : 0.0F;
}

glm::uvec4 wholes_at(const std::byte* bytes, const PredictedHead& head) {
    using enum VertexFormat;
    if (head.format == Uint8x4 || head.format == Unorm8x4) {
        return load<glm::u8vec4>(bytes);
    }
    if (head.format == Uint16x4 || head.format == Unorm16x4) {
        return load<glm::u16vec4>(bytes);
    }
    if (head.format == Uint16x2) {
        return {load<glm::u16vec2>(bytes), 0, 0};
    }
    if (head.format == Unorm1010102) {
        return glm::uvec4(load<std::uint32_t>(bytes)) >> glm::uvec4(0, 10, 20, 30) & 1023U;
    }
    glm::uvec4 wholes(0);
    for (int component = 0; component < static_cast<int>(size_of(head.format) / sizeof(float)); ++component) {
        const auto value = load<float>(bytes + component * sizeof(float));
        wholes[component] = head.step == 0.0F
                                ? format::in_order_of_size(std::bit_cast<std::uint32_t>(value))
                                : static_cast<std::uint32_t>(static_cast<std::int32_t>(value / head.step));
    }
    return wholes;
}

Wholes residual_of(Constraint constraint, Wholes predicted, Wholes value) {
    if (constraint == Constraint::UnitLength) {
        const format::ImpliedComponent implied(predicted);
        return implied.swapped(value - (predicted & ~implied.mask()) - (implied.mask() & implied.from(value)));
    }
    const Wholes residual = value - predicted;
    return residual + Wholes{constraint == Constraint::Sum ? residual[1] + residual[2] + residual[3] : 0};
}

} // namespace

std::vector<std::uint32_t> GeometryEncoder::residuals_of(const PredictedHead& head, std::size_t stride) const {
    std::vector<Wholes> residuals;
    for (std::size_t vertex = 1; vertex < vertices_.size(); vertex += stride) {
        if (const format::PredictedVertex& own = vertices_[vertex]; own.twin == 0 || head.twins != Twins::Listed) {
            residuals.push_back(residual_of(head.constraint, predict(head, vertices_.data(), own), own.value));
        }
    }
    std::vector<std::uint32_t> numbers;
    numbers.reserve(residuals.size() * head.components);
    for (int component = 0; component < static_cast<int>(head.components); ++component) {
        std::ranges::transform(residuals, std::back_inserter(numbers),
                               [component](const Wholes& residual) { return format::zigzag(residual[component]); });
    }
    return numbers;
}

std::vector<std::uint32_t> GeometryEncoder::find_twins() {
    std::vector<Wholes> positions(vertices_.size());
    std::ranges::transform(vertices_, positions.begin(), &format::PredictedVertex::value);
    const Distinct places = number_distinct(positions.data(), positions.size(), 4);
    std::vector<std::uint32_t> latest(places.count);
    std::vector<std::uint32_t> distances;
    has_twins_ = true;
    for (std::uint32_t vertex = 1; vertex < positions.size(); ++vertex) {
        const std::uint32_t twin = vertices_[vertex].twin = std::exchange(latest[places.numbers[vertex]], vertex);
        distances.push_back(twin == 0 ? 0 : vertex - twin);
    }
    return distances;
}

std::vector<Bytes> GeometryEncoder::encode_vertices(const VertexStream& stream) {
    const bool has_floats = stream.format <= VertexFormat::Float32x4;
    PredictedHead head{.format = stream.format,
                       .offset_in_vertex = static_cast<std::uint16_t>(stream.offset_in_vertex),
                       .step = has_floats ? common_step(stream) : 0.0F};
    Wholes used{};
    for (std::size_t vertex = 1; vertex < vertices_.size(); ++vertex) {
        vertices_[vertex].value = std::bit_cast<Wholes>(wholes_at(&stream.data[(vertex - 1) * stream.stride], head));
        used = used | vertices_[vertex].value;
    }
    const bool is_direction = stream.format == VertexFormat::Unorm1010102;
    head.components = used[3] != 0 ? 4 : used[2] != 0 || is_direction ? 3 : used[1] != 0 ? 2 : used[0] != 0 ? 1 : 0;
    const bool has_positions = !has_twins_;
    std::vector<Bytes> pieces(1);
    if (has_positions) {
        add_numbers(find_twins(), 1, pieces);
    }
    // Every way is tried on a sample of the vertices.
    const std::size_t stride = vertices_.size() / 8192 + 1;
    const Constraint special = is_direction ? Constraint::UnitLength : Constraint::Sum;
    float least = std::numeric_limits<float>::infinity();
    for (PredictedHead trial = head;
         const Predictor predictor : {Predictor::Nearest, Predictor::Midpoint, Predictor::Parallelogram}) {
        for (const Constraint constraint : {Constraint::None, special}) {
            for (const Twins twins : {Twins::Ignored, Twins::Predict}) {
                trial = {head.format,     predictor,
                         constraint,      has_positions ? Twins::Listed : twins,
                         head.components, head.offset_in_vertex,
                         head.step};
                const float bits = estimated_bits(residuals_of(trial, stride), head.components);
                head = bits < least ? trial : head;
                least = std::min(least, bits);
            }
        }
    }
    append(pieces[0], head);
    add_numbers(residuals_of(head, 1), head.components, pieces);
    return pieces;
}

std::vector<Bytes> GeometryEncoder::encode_bvh(const Mesh& mesh) {
    const VertexStream positions = mesh.stream(0);
    std::vector<Bytes> pieces(2);
    append(pieces[0], format::BvhHead{mesh.bounds(), positions.scale, positions.offset});
    std::ranges::transform(mesh.tree(), std::back_inserter(pieces[1]),
                           [](const TreeNode& node) { return static_cast<std::byte>(node.triangle_count()); });
    std::vector<std::uint32_t> starts;
    std::uint32_t previous = 0;
    std::for_each(mesh.tree().rbegin(), mesh.tree().rend(), [&](const TreeNode& node) {
        if (node.triangle_count() > 0) {
            starts.push_back(
                format::zigzag(node.target() + node.triangle_count() - std::exchange(previous, node.target())));
        }
    });
    add_numbers(starts, 1, pieces);
    return pieces;
}

} // namespace kiln::pipeline
