// The filters follow appendix B of the extension's specification. meshoptimizer has them too, but rounds differently
// in each of its versions.

#include <algorithm>
#include <cmath>

#include <meshoptimizer.h>

#include "import/gltf/document.hpp"

namespace kiln::pipeline::gltf {
namespace {

/// Replaces each element of `bytes` by what `convert` makes of it.
template <class Element, class Convert>
void convert_elements(Bytes& bytes, Convert convert) {
    for (std::size_t start = 0; start < bytes.size(); start += sizeof(Element)) {
        const auto converted = convert(load<Element>(&bytes[start]));
        static_assert(sizeof converted == sizeof(Element));
        std::memcpy(&bytes[start], &converted, sizeof converted);
    }
}

template <class Integer>
Integer to_normalised(double value) {
    constexpr double least = std::is_signed_v<Integer> ? -1.0 : 0.0;
    return static_cast<Integer>(std::round(std::clamp(value, least, 1.0) * std::numeric_limits<Integer>::max()));
}

template <class Integer>
std::array<Integer, 4> from_octahedral(std::array<Integer, 4> stored) {
    glm::dvec3 direction(glm::dvec2(stored[0], stored[1]) / std::max<double>(stored[2], 1.0), 0.0);
    direction.z = 1.0 - std::abs(direction.x) - std::abs(direction.y);
    const double fold = std::max(-direction.z, 0.0);
    direction.x -= std::copysign(fold, direction.x);
    direction.y -= std::copysign(fold, direction.y);
    direction = glm::normalize(direction);
    return {to_normalised<Integer>(direction.x), to_normalised<Integer>(direction.y),
            to_normalised<Integer>(direction.z), stored[3]};
}

std::array<std::int16_t, 4> from_three_of_quaternion(std::array<std::int16_t, 4> stored) {
    const glm::dvec3 three = glm::dvec3(stored[0], stored[1], stored[2]) / (std::sqrt(2.0) * (stored[3] | 3));
    const glm::dvec4 in_order(std::sqrt(std::max(1.0 - glm::dot(three, three), 0.0)), three);
    std::array<std::int16_t, 4> result{};
    for (int step = 0; step < 4; ++step) {
        result[((stored[3] & 3) + step) % 4] = to_normalised<std::int16_t>(in_order[step]);
    }
    return result;
}

template <class Integer>
std::array<Integer, 4> from_ycocg(std::array<Integer, 4> stored) {
    const int most = std::max((1 << std::bit_width(stored[3])) - 1, 1);
    const int luma = stored[0];
    const auto orange = static_cast<std::make_signed_t<Integer>>(stored[1]);
    const auto green = static_cast<std::make_signed_t<Integer>>(stored[2]);
    const int alpha = stored[3] & (most >> 1);
    const auto scaled = [most](int value) { return to_normalised<Integer>(static_cast<double>(value) / most); };
    return {scaled(luma + orange - green), scaled(luma + green), scaled(luma - orange - green),
            scaled(alpha << 1 | (alpha & 1))};
}

void apply_filter(const Value& filter, std::size_t stride, Bytes& bytes) {
    const std::string_view name = filter.text("NONE");
    if (name == "OCTAHEDRAL" && stride == 4) {
        convert_elements<std::array<std::int8_t, 4>>(bytes, from_octahedral<std::int8_t>);
    } else if (name == "OCTAHEDRAL" && stride == 8) {
        convert_elements<std::array<std::int16_t, 4>>(bytes, from_octahedral<std::int16_t>);
    } else if (name == "QUATERNION" && stride == 8) {
        convert_elements<std::array<std::int16_t, 4>>(bytes, from_three_of_quaternion);
    } else if (name == "COLOR" && stride == 4) {
        convert_elements<std::array<std::uint8_t, 4>>(bytes, from_ycocg<std::uint8_t>);
    } else if (name == "COLOR" && stride == 8) {
        convert_elements<std::array<std::uint16_t, 4>>(bytes, from_ycocg<std::uint16_t>);
    } else if (name == "EXPONENTIAL" && stride % 4 == 0) {
        convert_elements<std::int32_t>(
            bytes, [](std::int32_t stored) { return std::ldexp(static_cast<float>(stored << 8 >> 8), stored >> 24); });
    } else if (name != "NONE") {
        filter.fail_here("is unknown, or does not fit the stride");
    }
}

} // namespace

Bytes decode_meshopt(const Value& extension, ByteSpan compressed, Document& document) {
    constexpr std::size_t longest_stride = 256;
    // The vertex codec takes at least a byte for this many.
    constexpr std::size_t best_ratio = 1024;
    const std::string_view mode = extension["mode"].text();
    const std::size_t count = extension["count"].whole();
    const std::size_t stride = extension["byteStride"].whole();
    const bool has_vertices = mode == "ATTRIBUTES";
    const bool fits =
        has_vertices ? stride > 0 && stride % 4 == 0 && stride <= longest_stride
                     : (stride == 2 || stride == 4) && (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0));
    if (!fits || count * stride > best_ratio * compressed.size()) {
        extension.fail_here("has a mode, a count and a stride that do not fit its data");
    }
    document.charge(count * stride);
    Bytes bytes(count * stride);
    using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
    const Decoder decode = has_vertices          ? meshopt_decodeVertexBuffer
                           : mode == "TRIANGLES" ? Decoder{meshopt_decodeIndexBuffer}
                                                 : Decoder{meshopt_decodeIndexSequence};
    if (count > 0 && decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(compressed.data()),
                            compressed.size()) != 0) {
        extension.fail_here("cannot be decompressed, or needs a newer meshoptimizer than kiln was built with");
    }
    apply_filter(extension["filter"], stride, bytes);
    return bytes;
}

} // namespace kiln::pipeline::gltf
