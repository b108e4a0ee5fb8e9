#include "cook/texture/line_fit.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/portable_math.hpp"

namespace kiln::pipeline {
namespace {

using format::PBits;
using Ends = std::array<glm::vec4, 2>;

template <class Visit>
void each_texel(TexelMask mask, Visit visit) {
    for (unsigned rest = mask; rest != 0; rest &= rest - 1) {
        visit(static_cast<std::size_t>(std::countr_zero(rest)));
    }
}

float squared(const glm::vec4& vector) {
    return glm::dot(vector, vector);
}

struct Endpoint {
    glm::ivec4 stored{0};
    glm::vec4 decoded{0.0F};
};

Endpoint quantize(const glm::vec4& wanted, const LineFormat& format, int p_bit) {
    const int p_width = format.p_bits == PBits::None ? 0 : 1;
    Endpoint endpoint;
    for (int channel = 0; channel < 4; ++channel) {
        if (const int bits = format.bits[channel]; bits > 0) {
            const float code =
                std::clamp(wanted[channel], 0.0F, 255.0F) * static_cast<float>((1 << (bits + p_width)) - 1) / 255.0F;
            const float stored = (code - static_cast<float>(p_bit)) / static_cast<float>(1 << p_width);
            endpoint.stored[channel] = std::min(portable::nearest_whole(stored), (1 << bits) - 1);
            endpoint.decoded[channel] =
                static_cast<float>(format::widen_to_byte(endpoint.stored[channel] << p_width | p_bit, bits + p_width));
        }
    }
    return endpoint;
}

std::array<int, 2> choose_p_bits(const Ends& ends, const LineFormat& format) {
    if (format.p_bits == PBits::None || format.opaque) {
        return {format.opaque ? 1 : 0, format.opaque ? 1 : 0};
    }
    std::array<float, 2> gains{};
    for (std::size_t end = 0; end < 2; ++end) {
        gains[end] = squared(quantize(ends[end], format, 0).decoded - ends[end]) -
                     squared(quantize(ends[end], format, 1).decoded - ends[end]);
    }
    if (format.p_bits == PBits::PerSubset) {
        gains.fill(gains[0] + gains[1]);
    }
    return {gains[0] > 0.0F ? 1 : 0, gains[1] > 0.0F ? 1 : 0};
}

/// The second endpoint's share at each index, for 2, 3 and 4 bits of index.
constexpr auto shares = [] {
    std::array<std::array<float, 16>, 5> table{};
    for (int bits = 2; bits <= 4; ++bits) {
        for (int index = 0; index < 1 << bits; ++index) {
            table[bits][index] = static_cast<float>(format::bc7_weight(index, bits)) / 64.0F;
        }
    }
    return table;
}();

LineFit fit_between(const Ends& ends, const Points& points, TexelMask mask, const LineFormat& format) {
    LineFit fit{.p_bits = choose_p_bits(ends, format)};
    const Endpoint first = quantize(ends[0], format, fit.p_bits[0]);
    const Endpoint second = quantize(ends[1], format, fit.p_bits[1]);
    fit.endpoints = {first.stored, second.stored};
    const glm::vec4 span = second.decoded - first.decoded;
    const auto last = static_cast<float>((1 << format.index_bits) - 1);
    const glm::vec4 to_index = span * (last / std::max(squared(span), 1.0F));
    each_texel(mask, [&](std::size_t texel) {
        const float place = std::clamp(glm::dot(points[texel] - first.decoded, to_index), 0.0F, last);
        fit.indices[texel] = static_cast<std::uint8_t>(portable::nearest_whole(place));
        const glm::ivec4 decoded(first.decoded + span * shares[format.index_bits][fit.indices[texel]] + 0.5F);
        fit.error += squared(glm::vec4(decoded) - points[texel]);
    });
    return fit;
}

/// The endpoints that are best for the fit's indices, by least squares. Returns false if there are many such.
bool refine(Ends& ends, const LineFit& fit, const Points& points, TexelMask mask, int index_bits) {
    glm::vec3 products(0.0F);
    Ends sums{};
    each_texel(mask, [&](std::size_t texel) {
        const float second = shares[index_bits][fit.indices[texel]];
        const float first = 1.0F - second;
        products += glm::vec3(first * first, first * second, second * second);
        sums[0] += points[texel] * first;
        sums[1] += points[texel] * second;
    });
    const float determinant = products.x * products.z - products.y * products.y;
    if (determinant < 1e-3F) {
        return false;
    }
    ends = {(sums[0] * products.z - sums[1] * products.y) / determinant,
            (sums[1] * products.x - sums[0] * products.y) / determinant};
    return true;
}

} // namespace

Points to_points(const format::TexelBlock& texels) {
    Points points{};
    std::transform(texels.begin(), texels.end(), points.begin(),
                   [](const format::Texel& texel) { return glm::vec4(texel[0], texel[1], texel[2], texel[3]); });
    return points;
}

Line principal_line(const Points& points, TexelMask mask) {
    Line line;
    each_texel(mask, [&](std::size_t texel) { line.mean += points[texel]; });
    line.mean /= static_cast<float>(std::popcount(mask));
    glm::mat4 spread(0.0F);
    each_texel(mask, [&](std::size_t texel) {
        const glm::vec4 offset = points[texel] - line.mean;
        for (int channel = 0; channel < 4; ++channel) {
            spread[channel] += offset * offset[channel];
        }
    });
    int widest = 0;
    for (int channel = 1; channel < 4; ++channel) {
        widest = spread[channel][channel] > spread[widest][widest] ? channel : widest;
    }
    if (const float width = spread[widest][widest]; width > 1e-3F) {
        // Multiplying by the spread again and again turns any direction towards the widest.
        spread /= width;
        line.direction = glm::normalize(spread * (spread * (spread * spread[widest])));
    }
    return line;
}

void LineFit::reverse(int index_bits) {
    std::swap(endpoints[0], endpoints[1]);
    std::swap(p_bits[0], p_bits[1]);
    for (std::uint8_t& index : indices) {
        index = static_cast<std::uint8_t>((1 << index_bits) - 1 - index);
    }
}

LineFit fit_line(const Points& all_channels, TexelMask mask, const LineFormat& format) {
    Points points = all_channels;
    const glm::vec4 used(glm::greaterThan(format.bits, glm::ivec4(0)));
    each_texel(mask, [&](std::size_t texel) { points[texel] *= used; });
    const Line line = principal_line(points, mask);
    float least = 0.0F;
    float most = 0.0F;
    each_texel(mask, [&](std::size_t texel) {
        const float place = glm::dot(points[texel] - line.mean, line.direction);
        least = std::min(least, place);
        most = std::max(most, place);
    });
    Ends ends = {line.mean + line.direction * least, line.mean + line.direction * most};
    const LineFit rough = fit_between(ends, points, mask, format);
    if (rough.error == 0.0F || !refine(ends, rough, points, mask, format.index_bits)) {
        return rough;
    }
    const LineFit refined = fit_between(ends, points, mask, format);
    return refined.error < rough.error ? refined : rough;
}

} // namespace kiln::pipeline
