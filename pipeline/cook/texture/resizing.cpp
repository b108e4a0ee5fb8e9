#include "cook/texture/resizing.hpp"

#include <numeric>
#include <optional>
#include <set>

#include "base/parallel.hpp"
#include "cook/texture/coverage.hpp"
#include "format/texture_formats.hpp"

namespace kiln::pipeline {
namespace {

/// The texels along one axis that make up a new one.
struct Taps {
    std::size_t first = 0;
    std::vector<float> shares;
};

Taps area_taps(std::uint64_t texel, std::uint64_t from, std::uint64_t to) {
    // In units of which an old texel has `to`, and a new one has `from`.
    const std::uint64_t start = texel * from;
    Taps taps{start / to};
    for (std::uint64_t edge = taps.first * to; edge < start + from; edge += to) {
        const std::uint64_t overlap = std::min(edge + to, start + from) - std::max(edge, start);
        taps.shares.push_back(static_cast<float>(overlap) / static_cast<float>(from));
    }
    return taps;
}

/// A Catmull-Rom spline keeps detail, and a straight line never overshoots.
Taps interpolating_taps(std::size_t texel, std::int64_t from, std::size_t to, bool is_spline) {
    const double place = (static_cast<double>(texel) + 0.5) * static_cast<double>(from) / static_cast<double>(to) - 0.5;
    const auto below = static_cast<std::int64_t>(std::floor(place));
    const double t = place - static_cast<double>(below);
    const std::array spline = {t * (t * (2 - t) - 1) / 2, (t * t * (3 * t - 5) + 2) / 2, t * (t * (4 - 3 * t) + 1) / 2,
                               t * t * (t - 1) / 2};
    const std::array line = {0.0, 1 - t, t, 0.0};
    const auto inside = [&](std::int64_t tap) {
        return static_cast<std::size_t>(std::clamp<std::int64_t>(below - 1 + tap, 0, from - 1));
    };
    Taps taps{inside(0), std::vector<float>(inside(3) - inside(0) + 1)};
    for (std::int64_t tap = 0; tap < 4; ++tap) {
        taps.shares[inside(tap) - taps.first] += static_cast<float>((is_spline ? spline : line)[tap]);
    }
    return taps;
}

std::vector<Taps> axis_taps(std::uint32_t from, std::uint32_t to, bool is_spline) {
    return parallel_values(to, [=](std::size_t texel) {
        return to <= from ? area_taps(texel, from, to) : interpolating_taps(texel, from, to, is_spline);
    });
}

/// Calls `put` with the number and value of each new texel. It holds only one row of floats for each thread.
template <class TexelAt, class Put>
void resample(glm::uvec2 from, glm::uvec2 to, bool weigh_by_alpha, bool is_spline, TexelAt texel_at, Put put) {
    constexpr std::size_t rows_at_once = 8;
    const std::vector<Taps> columns = axis_taps(from.x, to.x, is_spline);
    const std::vector<Taps> rows = axis_taps(from.y, to.y, is_spline);
    parallel_runs(to.y, rows_at_once, [&](std::size_t first_row, std::size_t end_row) {
        std::vector<glm::vec4> sums;
        for (std::size_t row = first_row; row < end_row; ++row) {
            sums.assign(from.x, glm::vec4(0.0F));
            for (std::size_t tap = 0; tap < rows[row].shares.size(); ++tap) {
                for (std::size_t column = 0; column < from.x; ++column) {
                    const glm::vec4 texel = texel_at((rows[row].first + tap) * from.x + column);
                    const float weight = weigh_by_alpha ? texel.a + least_alpha_weight : 1.0F;
                    sums[column] += texel * glm::vec4(weight, weight, weight, 1.0F) * rows[row].shares[tap];
                }
            }
            for (std::size_t column = 0; column < to.x; ++column) {
                glm::vec4 sum(0.0F);
                for (std::size_t tap = 0; tap < columns[column].shares.size(); ++tap) {
                    sum += sums[columns[column].first + tap] * columns[column].shares[tap];
                }
                put(row * to.x + column,
                    glm::vec4(glm::vec3(sum) / (weigh_by_alpha ? sum.a + least_alpha_weight : 1.0F), sum.a));
            }
        }
    });
}

bool has_few_distinct_colors(const Image& image) {
    constexpr std::size_t few = 256;
    return std::set(image.texels.begin(), image.texels.end()).size() <= few;
}

/// Returns the least size in whole blocks that is a multiple of the image's, if that is small.
std::optional<glm::uvec2> repeated_size(glm::uvec2 size, TextureFormat format) {
    constexpr std::uint64_t most_texels = 1 << 16;
    const std::uint32_t block = format::info_of(format).block_side;
    const glm::uvec2 whole(std::lcm(size.x, block), std::lcm(size.y, block));
    return std::uint64_t{whole.x} * whole.y <= most_texels ? std::optional(whole) : std::nullopt;
}

Image with_repeated_texels(const Image& image, glm::uvec2 size) {
    const glm::uvec2 times = size / glm::uvec2(image.width, image.height);
    return {size.x, size.y, parallel_values(std::size_t{size.x} * size.y, [&](std::size_t index) {
                return image.texels[index / size.x / times.y * image.width + index % size.x / times.x];
            })};
}

void keep_coverage(Image& image, double coverage) {
    const auto alpha_at = [&image](std::size_t index) { return static_cast<float>(image.texels[index][3]) / 255.0F; };
    const float scale = coverage_scale(image.texels.size(), alpha_at, coverage);
    for (std::size_t index = 0; index < image.texels.size(); ++index) {
        image.texels[index][3] = TexelCoder::to_byte(alpha_at(index) * scale);
    }
}

} // namespace

glm::uvec2 stored_size(glm::uvec2 size, TextureFormat format, std::uint32_t max_side) {
    const std::uint32_t block = format::info_of(format).block_side;
    const std::uint64_t longest = std::max(size.x, size.y);
    const std::uint64_t bound = max_side == 0 ? longest + block : std::max(max_side / block * block, block);
    const auto fit = [&](std::uint64_t side) {
        side = longest > bound ? std::max<std::uint64_t>((side * bound + longest / 2) / longest, 1) : side;
        return static_cast<std::uint32_t>((side + block - 1) / block * block);
    };
    return {fit(size.x), fit(size.y)};
}

bool is_bound_by(std::uint32_t max_side, glm::uvec2 size, TextureFormat format) {
    size = repeated_size(size, format).value_or(size);
    return stored_size(size, format, max_side) != stored_size(size, format, 0);
}

Image fitted_to_format(Image image, TextureFormat format, std::uint32_t max_side, const MipSettings& settings) {
    const glm::uvec2 from(image.width, image.height);
    const glm::uvec2 to = stored_size(from, format, max_side);
    if (to == from) {
        return image;
    }
    if (const std::optional<glm::uvec2> whole = repeated_size(from, format);
        whole && !is_bound_by(max_side, from, format) && has_few_distinct_colors(image)) {
        return with_repeated_texels(image, *whole);
    }
    Image result{to.x, to.y, std::vector<Texel>(std::size_t{to.x} * to.y)};
    const TexelCoder coder(settings.kind);
    // A spline's negative shares cannot be weighed by alpha.
    resample(
        from, to, settings.weigh_by_alpha, !settings.weigh_by_alpha,
        [&](std::size_t index) { return coder.to_linear(image.texels[index]); },
        [&](std::size_t index, const glm::vec4& value) { result.texels[index] = coder.to_texel(value); });
    if (settings.keep_coverage && result.texels.size() < image.texels.size()) {
        keep_coverage(result, coverage_of(image));
    }
    return result;
}

LinearImage resized(LinearImage image, glm::uvec2 size, bool weigh_by_alpha) {
    if (size == glm::uvec2(image.width, image.height)) {
        return image;
    }
    LinearImage result{size.x, size.y, std::vector<glm::vec4>(std::size_t{size.x} * size.y)};
    // A spline would draw a dark ring around a sun.
    resample(
        {image.width, image.height}, size, weigh_by_alpha, false,
        [&image](std::size_t index) { return image.texels[index]; },
        [&result](std::size_t index, const glm::vec4& value) { result.texels[index] = value; });
    return result;
}

} // namespace kiln::pipeline
