#include "cook/mesh/quantize.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/parallel.hpp"

namespace kiln::pipeline {
namespace {

constexpr double last_16_bit = 65535.0;
/// A quarter of a texel of a 4096 x 4096 texture.
constexpr double max_uv_move = 0.25 / 4096.0;
constexpr double least_uv_steps = 0x1p13;
/// Ten bits have 1,024 codes. Leaving out the last puts -1, 0 and 1 each on one.
constexpr float ten_bit_steps = 511.0F;

template <class Value, class Encode>
Bytes encode_all(const std::vector<Value>& values, Encode encode) {
    constexpr std::size_t size = sizeof(encode(values[0]));
    Bytes data(values.size() * size);
    for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
        const auto encoded = encode(values[vertex]);
        std::memcpy(&data[vertex * size], &encoded, size);
    }
    return data;
}

template <int Size>
Stream float_stream(Attribute attribute, const std::vector<glm::vec<Size, float>>& values) {
    constexpr std::array formats = {VertexFormat::Float32x2, VertexFormat::Float32x3, VertexFormat::Float32x4};
    const ByteSpan bytes = std::as_bytes(std::span(values));
    return {.attribute = attribute, .format = formats[Size - 2], .data = {bytes.begin(), bytes.end()}};
}

/// Returns the coarsest step, a power of two, that moves no value by more than `max_move` and leaves it `least_steps`
/// across `extent`. Finer bits would only be noise that a pack cannot compress.
double coarsest_step(int components, double max_move, double extent, double least_steps) {
    // Floats round a little more.
    constexpr double margin = 0.98;
    const double most = std::min(2 * margin * max_move / std::sqrt(components), extent / least_steps);
    return most > 0x1p-100 ? std::ldexp(1.0, std::ilogb(most)) : 0.0;
}

/// A dense mesh needs more steps, so that its small triangles keep their shape.
double least_position_steps(std::size_t vertex_count) {
    constexpr double steps_an_edge = 32;
    return std::max(0x1p14, steps_an_edge * std::sqrt(static_cast<double>(vertex_count)));
}

template <int Size>
Stream floats_on_grid(Attribute attribute, std::vector<glm::vec<Size, float>> values, double step) {
    for (std::size_t index = 0; index < values.size() && step > 0.0; ++index) {
        values[index] = glm::floor(glm::vec<Size, double>(values[index]) / step + 0.5) * step;
    }
    return float_stream(attribute, values);
}

/// Sixteen bits on a grid whose step is a power of two, so that round coordinates, at which modular pieces meet, stay
/// exact. If they would move a value by more than `max_move`, floats on such a grid.
template <int Size>
Stream grid_stream(Attribute attribute, const std::vector<glm::vec<Size, float>>& values, double max_move,
                   double least_steps) {
    using Value = glm::vec<Size, float>;
    using Wide = glm::vec<Size, double>;
    Wide low(values[0]);
    Wide high = low;
    for (const Value& value : values) {
        low = glm::min(low, Wide(value));
        high = glm::max(high, Wide(value));
    }
    Stream stream{attribute, Size == 2 ? VertexFormat::Uint16x2 : VertexFormat::Uint16x4};
    const double coarsest = coarsest_step(
        Size, max_move, std::max({high.x - low.x, high.y - low.y, high[Size - 1] - low[Size - 1]}), least_steps);
    Wide step(0.0);
    for (int axis = 0; axis < Size; ++axis) {
        // No finer than floats are at that distance from zero, so decoding is exact.
        const double finest = std::max(std::max(-low[axis], high[axis]) * 0x1p-23, 0x1p-100);
        int exponent = 0;
        std::frexp(std::max((high[axis] - low[axis]) / (last_16_bit - 1), finest), &exponent);
        step[axis] = std::max(std::ldexp(1.0, exponent), coarsest);
        low[axis] = std::floor(low[axis] / step[axis] + 0.5) * step[axis];
        stream.scale[axis] = static_cast<float>(step[axis]);
        stream.offset[axis] = static_cast<float>(low[axis]);
    }
    double worst = 0.0;
    stream.data = encode_all(values, [&](const Value& value) {
        const Wide steps = glm::floor((Wide(value) - low) / step + 0.5);
        const Wide move = low + steps * step - Wide(value);
        worst = std::max(worst, glm::dot(move, move));
        std::array<std::uint16_t, Size == 2 ? 2 : 4> stored{};
        for (int axis = 0; axis < Size; ++axis) {
            stored[axis] = static_cast<std::uint16_t>(steps[axis]);
        }
        return stored;
    });
    return worst <= max_move * max_move ? stream : floats_on_grid(attribute, values, coarsest);
}

template <int Size>
Stream direction_stream(Attribute attribute, const std::vector<glm::vec<Size, float>>& values) {
    constexpr float scale = 1023.0F / ten_bit_steps;
    const auto encode = [](const glm::vec<Size, float>& value) {
        const glm::uvec3 steps(glm::vec3(value) * ten_bit_steps + (ten_bit_steps + 0.5F));
        return steps.x | steps.y << 10U | steps.z << 20U | (Size == 4 && value[Size - 1] > 0.0F ? 3U << 30U : 0U);
    };
    return {attribute, VertexFormat::Unorm1010102, glm::vec4(glm::vec3(scale), Size == 4 ? 2.0F : 0.0F),
            glm::vec4(glm::vec3(-1.0F), Size == 4 ? -1.0F : 0.0F), encode_all(values, encode)};
}

template <class Component>
Bytes encode_unorm(const std::vector<glm::vec4>& values) {
    return encode_all(values, [](const glm::vec4& value) {
        return glm::vec<4, Component>(value * static_cast<float>(std::numeric_limits<Component>::max()) + 0.5F);
    });
}

/// Eight bits are too few for dark linear colours, so they are used only where that is what the file had.
Stream unit_range_stream(Attribute attribute, const std::vector<glm::vec4>& values) {
    const auto in_range = [](const glm::vec4& value) { return glm::clamp(value, 0.0F, 1.0F) == value; };
    const auto is_eight_bit = [](const glm::vec4& value) {
        return glm::all(glm::lessThan(glm::abs(value * 255.0F - glm::floor(value * 255.0F + 0.5F)), glm::vec4(0.002F)));
    };
    if (!std::all_of(values.begin(), values.end(), in_range)) {
        return float_stream(attribute, values);
    }
    if (std::all_of(values.begin(), values.end(), is_eight_bit)) {
        return {.attribute = attribute, .format = VertexFormat::Unorm8x4, .data = encode_unorm<std::uint8_t>(values)};
    }
    return {.attribute = attribute, .format = VertexFormat::Unorm16x4, .data = encode_unorm<std::uint16_t>(values)};
}

/// Adds the streams of four influences, from the one at `first`.
void add_skin_streams(const IndexedMesh& mesh, std::size_t first, VertexLayout layout, std::vector<Stream>& streams) {
    using Four = glm::vec<4, std::uint16_t>;
    const auto four_of = [first](const auto& list) {
        return Four(list[first], list[first + 1], list[first + 2], list[first + 3]);
    };
    Stream& joints = streams.emplace_back(Stream{first == 0 ? Attribute::Joints0 : Attribute::Joints1});
    if (layout == VertexLayout::Compact && mesh.source_joints.size() <= 256) {
        joints.format = VertexFormat::Uint8x4;
        joints.data = encode_all(
            mesh.skins, [&](const VertexSkin& skin) { return glm::vec<4, std::uint8_t>(four_of(skin.joints)); });
    } else {
        joints.format = VertexFormat::Uint16x4;
        joints.data = encode_all(mesh.skins, [&](const VertexSkin& skin) { return four_of(skin.joints); });
    }
    std::vector<glm::vec4> weights;
    weights.reserve(mesh.skins.size());
    for (const VertexSkin& skin : mesh.skins) {
        weights.push_back(glm::vec4(four_of(skin.weights)) / float{whole_weight});
    }
    const Attribute attribute = first == 0 ? Attribute::Weights0 : Attribute::Weights1;
    streams.push_back(layout == VertexLayout::Compact       ? unit_range_stream(attribute, weights)
                      : layout == VertexLayout::Interleaved ? Stream{.attribute = attribute,
                                                                     .format = VertexFormat::Unorm16x4,
                                                                     .data = encode_unorm<std::uint16_t>(weights)}
                                                            : float_stream(attribute, weights));
}

template <class Value>
std::vector<Value> or_filled(const IndexedMesh& mesh, const std::vector<Value>& values, Value filler) {
    return values.empty() ? std::vector<Value>(mesh.positions.size(), filler) : values;
}

/// Sixteen bits between 0 and 1, or over a wider range if the colours leave that.
Stream wide_color_stream(std::vector<glm::vec4> colors) {
    glm::vec4 low(0.0F);
    glm::vec4 high(1.0F);
    for (const glm::vec4& color : colors) {
        low = glm::min(low, color);
        high = glm::max(high, color);
    }
    std::ranges::for_each(colors, [&](glm::vec4& color) { color = (color - low) / (high - low); });
    return {Attribute::Color, VertexFormat::Unorm16x4, high - low, low, encode_unorm<std::uint16_t>(colors)};
}

/// Gives the streams one buffer, with `spare` bytes at the end of each vertex.
void interleave(std::span<Stream> streams, std::uint32_t spare) {
    std::uint32_t stride = 0;
    for (Stream& stream : streams) {
        stream.offset_in_vertex = std::exchange(stride, stride + size_of(stream.format));
    }
    std::ranges::for_each(streams, [=](Stream& stream) { stream.stride = stride + spare; });
}

Stream dual_quaternion_stream(const IndexedMesh& mesh) {
    return {.attribute = Attribute::DualQuaternion,
            .format = VertexFormat::Uint16x2,
            .scale = glm::vec4(1.0F / whole_weight, 0.0F, 0.0F, 0.0F),
            .data = encode_all(mesh.skins, [](const VertexSkin& skin) { return skin.dual_quaternion; })};
}

bool has_dual_quaternions(const IndexedMesh& mesh) {
    return std::ranges::any_of(mesh.skins, [](const VertexSkin& skin) { return skin.dual_quaternion > 0; });
}

/// The first buffer has all that a depth pass needs.
std::vector<Stream> interleaved_streams(const IndexedMesh& mesh, std::size_t influences, double max_move) {
    const double step = coarsest_step(3, max_move, longest_side(bounds_of(mesh.positions)),
                                      least_position_steps(mesh.positions.size()));
    std::vector<Stream> streams = {floats_on_grid(Attribute::Position, mesh.positions, step)};
    for (std::size_t first = 0; first < influences && !mesh.skins.empty(); first += 4) {
        add_skin_streams(mesh, first, VertexLayout::Interleaved, streams);
    }
    if (has_dual_quaternions(mesh)) {
        streams.push_back(dual_quaternion_stream(mesh));
    }
    interleave(streams, mesh.skins.empty() || has_dual_quaternions(mesh) ? 0 : size_of(VertexFormat::Uint16x2));
    const std::size_t second_buffer = streams.size();
    streams.push_back(direction_stream(Attribute::Normal, mesh.normals));
    streams.push_back(direction_stream(Attribute::Tangent, mesh.tangents));
    streams.push_back(floats_on_grid(Attribute::Uv0, or_filled(mesh, mesh.uvs[0], glm::vec2(0.0F)), max_uv_move / 16));
    // With no bound on its error, it never falls back on floats.
    streams.push_back(
        grid_stream(Attribute::Uv1, or_filled(mesh, mesh.uvs[1], glm::vec2(0.0F)), HUGE_VAL, last_16_bit));
    streams.push_back(wide_color_stream(or_filled(mesh, mesh.colors, glm::vec4(1.0F))));
    interleave(std::span(streams).subspan(second_buffer), 0);
    return streams;
}

std::vector<Stream> float_streams(const IndexedMesh& mesh) {
    return {float_stream(Attribute::Position, mesh.positions),
            float_stream(Attribute::Normal, mesh.normals),
            float_stream(Attribute::Tangent, mesh.tangents),
            float_stream(Attribute::Uv0, or_filled(mesh, mesh.uvs[0], glm::vec2(0.0F))),
            float_stream(Attribute::Uv1, or_filled(mesh, mesh.uvs[1], glm::vec2(0.0F))),
            float_stream(Attribute::Color, or_filled(mesh, mesh.colors, glm::vec4(1.0F)))};
}

std::vector<Stream> compact_streams(const IndexedMesh& mesh, double max_move) {
    std::vector<std::function<Stream()>> makers = {[&] {
                                                       return grid_stream(Attribute::Position, mesh.positions, max_move,
                                                                          least_position_steps(mesh.positions.size()));
                                                   },
                                                   [&] { return direction_stream(Attribute::Normal, mesh.normals); }};
    if (!mesh.tangents.empty()) {
        makers.emplace_back([&] { return direction_stream(Attribute::Tangent, mesh.tangents); });
    }
    for (std::size_t set = 0; set < uv_set_count; ++set) {
        if (!mesh.uvs[set].empty()) {
            makers.emplace_back([&mesh, set] {
                return grid_stream(set == 0 ? Attribute::Uv0 : Attribute::Uv1, mesh.uvs[set], max_uv_move,
                                   least_uv_steps);
            });
        }
    }
    if (!mesh.colors.empty()) {
        makers.emplace_back([&] { return unit_range_stream(Attribute::Color, mesh.colors); });
    }
    std::vector<Stream> streams(makers.size());
    parallel_for(makers.size(), [&](std::size_t index) { streams[index] = makers[index](); });
    return streams;
}

} // namespace

double position_rounding(const IndexedMesh& mesh, double max_move) {
    const double extent = longest_side(bounds_of(mesh.positions));
    const double step = std::max(coarsest_step(3, max_move, extent, least_position_steps(mesh.positions.size())),
                                 extent * 2 / last_16_bit);
    return std::min(step * std::sqrt(3.0) / 2, max_move);
}

float direction_steps(VertexLayout layout) {
    return layout == VertexLayout::Float ? 0x1p20F : ten_bit_steps;
}

bool has_coarse_second_uvs(const IndexedMesh& mesh) {
    constexpr float widest = 16.0F;
    Box box;
    std::ranges::for_each(mesh.uvs[1], [&box](const glm::vec2& uv) { box.add(glm::vec3(uv, 0.0F)); });
    return longest_side(box) > widest;
}

std::vector<Stream> quantize(const IndexedMesh& mesh, const MeshSettings& settings, double max_move) {
    const VertexLayout layout = settings.layout;
    if (layout == VertexLayout::Interleaved) {
        return interleaved_streams(mesh, settings.influences, max_move);
    }
    std::vector<Stream> streams =
        layout == VertexLayout::Compact ? compact_streams(mesh, max_move) : float_streams(mesh);
    for (std::size_t first = 0; first < max_influences; first += 4) {
        if (std::any_of(mesh.skins.begin(), mesh.skins.end(),
                        [first](const VertexSkin& skin) { return skin.weights[first] > 0; })) {
            add_skin_streams(mesh, first, layout, streams);
        }
    }
    if (has_dual_quaternions(mesh)) {
        streams.push_back(dual_quaternion_stream(mesh));
    }
    return streams;
}

} // namespace kiln::pipeline
