#include "kiln/vertex_stream.hpp"

#include <array>
#include <cstring>

namespace kiln {
namespace {

template <class Component, int Count>
glm::vec4 read_components(const std::byte* source) {
    std::array<Component, Count> stored{};
    std::memcpy(stored.data(), source, sizeof stored);
    glm::vec4 value(0.0F);
    for (int component = 0; component < Count; ++component) {
        value[component] = static_cast<float>(stored[component]);
    }
    return value;
}

glm::vec4 read_10x3_2(const std::byte* source) {
    std::uint32_t word = 0;
    std::memcpy(&word, source, sizeof word);
    return glm::vec4(word & 1023U, (word >> 10U) & 1023U, (word >> 20U) & 1023U, word >> 30U) /
           glm::vec4(1023.0F, 1023.0F, 1023.0F, 3.0F);
}

glm::vec4 read_value(VertexFormat format, const std::byte* source) {
    switch (format) {
        case VertexFormat::Float32x2:
            return read_components<float, 2>(source);
        case VertexFormat::Float32x3:
            return read_components<float, 3>(source);
        case VertexFormat::Float32x4:
            return read_components<float, 4>(source);
        case VertexFormat::Uint8x4:
            return read_components<std::uint8_t, 4>(source);
        case VertexFormat::Uint16x2:
            return read_components<std::uint16_t, 2>(source);
        case VertexFormat::Uint16x4:
            return read_components<std::uint16_t, 4>(source);
        case VertexFormat::Unorm8x4:
            return read_components<std::uint8_t, 4>(source) / 255.0F;
        case VertexFormat::Unorm16x4:
            return read_components<std::uint16_t, 4>(source) / 65535.0F;
        case VertexFormat::Unorm1010102:
            return read_10x3_2(source);
    }
    return glm::vec4(0.0F);
}

} // namespace

glm::vec4 VertexStream::operator[](std::size_t vertex) const {
    return read_value(format, data.data() + vertex * stride) * scale + offset;
}

std::uint32_t size_of(VertexFormat format) {
    constexpr std::array<std::uint32_t, 9> sizes = {8, 12, 16, 4, 4, 8, 4, 8, 4};
    return sizes[static_cast<std::size_t>(format)];
}

std::string_view to_string(Attribute attribute) {
    constexpr std::array<std::string_view, 11> names = {"position", "normal",   "tangent",        "uv0",
                                                        "uv1",      "color",    "joints0",        "weights0",
                                                        "joints1",  "weights1", "dual_quaternion"};
    return names[static_cast<std::size_t>(attribute)];
}

std::string_view to_string(VertexFormat format) {
    constexpr std::array<std::string_view, 9> names = {"float32x2", "float32x3", "float32x4", "uint8x4",     "uint16x2",
                                                       "uint16x4",  "unorm8x4",  "unorm16x4", "unorm1010102"};
    return names[static_cast<std::size_t>(format)];
}

} // namespace kiln
