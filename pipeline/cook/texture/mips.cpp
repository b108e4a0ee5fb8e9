// The mips of a cut-out keep its alpha-test coverage. Castaño, "Computing Alpha Mipmaps", 2010.

#include "cook/texture/mips.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "base/portable_math.hpp"
#include "kiln/math.hpp"

namespace kiln::pipeline {
namespace {

constexpr std::size_t rows_per_task = 32;
/// The lowest alpha that passes a test at one half.
constexpr int passing_alpha = 128;

/// Mips are made from one another at full precision, and rounded only to be stored.
struct LinearImage {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<glm::vec4> texels;
};

class Srgb {
public:
    Srgb() {
        for (int code = 0; code < 256; ++code) {
            lights_[code] = portable::from_srgb(code);
            ends_[code] = code == 255 ? std::numeric_limits<float>::infinity() : portable::from_srgb(code + 0.5);
        }
        for (std::size_t step = 0; step <= coarse_steps; ++step) {
            const float light = static_cast<float>(step) / coarse_steps;
            coarse_codes_[step] =
                static_cast<std::uint8_t>(std::upper_bound(ends_.begin(), ends_.end(), light) - ends_.begin());
        }
    }

    [[nodiscard]] float to_light(std::uint8_t code) const { return lights_[code]; }

    [[nodiscard]] std::uint8_t to_code(float light) const {
        const std::uint8_t code = coarse_codes_[static_cast<std::size_t>(std::clamp(light, 0.0F, 1.0F) * coarse_steps)];
        return light >= ends_[code] ? code + 1 : code;
    }

private:
    /// Finer than the codes are anywhere, so a lookup is at most one code short.
    static constexpr std::size_t coarse_steps = 4096;

    std::array<float, 256> lights_{};
    /// The light at which each code gives way to the next.
    std::array<float, 256> ends_{};
    std::array<std::uint8_t, coarse_steps + 1> coarse_codes_{};
};

const Srgb& srgb() {
    static const Srgb tables;
    return tables;
}

/// The two or three texels along one axis that a texel of the next mip covers.
struct Footprint {
    std::size_t first = 0;
    std::size_t count = 1;
    std::array<float, 3> shares = {1.0F};
};

Footprint footprint(std::size_t texel, std::uint32_t finer_size) {
    if (finer_size == 1) {
        return {};
    }
    if (finer_size % 2 == 0) {
        return {2 * texel, 2, {0.5F, 0.5F}};
    }
    const std::size_t size = finer_size / 2;
    const auto share = [finer_size](std::size_t parts) {
        return static_cast<float>(parts) / static_cast<float>(finer_size);
    };
    return {2 * texel, 3, {share(size - texel), share(size), share(texel + 1)}};
}

/// The counts are constants for the common size, whose loops then unroll.
template <class Count, class TexelAt>
glm::vec4 mean_of(const Footprint& rows, const Footprint& columns, Count row_count, Count column_count,
                  bool weigh_by_alpha, const TexelAt& texel_at) {
    // Where all is clear, the colours still count equally.
    constexpr float least_weight = 1e-4F;
    glm::vec4 sum(0.0F);
    float total = 0.0F;
    for (std::size_t row = 0; row < row_count; ++row) {
        for (std::size_t column = 0; column < column_count; ++column) {
            const glm::vec4 texel = texel_at(rows.first + row, columns.first + column);
            const float share = rows.shares[row] * columns.shares[column];
            const float weight = weigh_by_alpha ? share * (texel.a + least_weight) : share;
            sum += texel * glm::vec4(weight, weight, weight, share);
            total += weight;
        }
    }
    return {glm::vec3(sum) / total, sum.a};
}

template <class TexelAt>
LinearImage halve(std::uint32_t width, std::uint32_t height, bool weigh_by_alpha, TexelAt texel_at) {
    constexpr std::integral_constant<std::size_t, 2> two;
    const auto at = [&](std::size_t row, std::size_t column) { return texel_at(row * width + column); };
    LinearImage half{std::max(width / 2, 1U), std::max(height / 2, 1U), {}};
    half.texels.resize(std::size_t{half.width} * half.height);
    parallel_runs(half.height, rows_per_task, [&](std::size_t first_row, std::size_t end_row) {
        for (std::size_t row = first_row; row < end_row; ++row) {
            const Footprint rows = footprint(row, height);
            for (std::size_t column = 0; column < half.width; ++column) {
                const Footprint columns = footprint(column, width);
                half.texels[row * half.width + column] =
                    rows.count == two && columns.count == two
                        ? mean_of(rows, columns, two, two, weigh_by_alpha, at)
                        : mean_of(rows, columns, rows.count, columns.count, weigh_by_alpha, at);
            }
        }
    });
    return half;
}

/// What to multiply alpha by for `coverage` of the texels to pass, or as near to that as their values allow.
float coverage_scale(const LinearImage& mip, double coverage) {
    std::vector<float> alphas;
    for (const glm::vec4& texel : mip.texels) {
        if (texel.a > 0.0F) {
            alphas.push_back(texel.a);
        }
    }
    const auto passing = [&alphas](float least) {
        return std::count_if(alphas.begin(), alphas.end(), [least](float alpha) { return alpha >= least; });
    };
    // One texel at least stays, so that nothing vanishes in the distance.
    const auto exact = std::max<std::ptrdiff_t>(std::llround(coverage * static_cast<double>(mip.texels.size())), 1);
    const std::ptrdiff_t wanted = std::min(exact, std::ssize(alphas));
    if (coverage == 0.0 || wanted == 0 || passing(0.5F) == wanted) {
        return 1.0F;
    }
    std::nth_element(alphas.begin(), alphas.begin() + wanted - 1, alphas.end(), std::greater());
    const float last = alphas[wanted - 1];
    // Texels of one alpha pass or fail together; whichever comes nearer is chosen.
    const std::ptrdiff_t without = passing(last * 1.001F);
    const bool let_pass = without == 0 || passing(last) - wanted <= wanted - without;
    return (let_pass ? 0.5001F : 0.4999F) / last;
}

std::uint8_t to_byte(float value) {
    return static_cast<std::uint8_t>(portable::nearest_whole(std::clamp(value, 0.0F, 1.0F) * 255.0F));
}

Image to_bytes(const LinearImage& mip, TexelKind kind, float alpha_scale) {
    Image image{mip.width, mip.height, std::vector<Texel>(mip.texels.size()), {}};
    const Srgb& tables = srgb();
    parallel_runs(mip.texels.size(), rows_per_task * mip.width, [&](std::size_t first, std::size_t end) {
        for (std::size_t index = first; index < end; ++index) {
            glm::vec3 value = mip.texels[index];
            if (const glm::vec3 direction = value * 2.0F - 1.0F; kind == TexelKind::Normal) {
                value = glm::length(direction) > 1e-3F ? glm::normalize(direction) * 0.5F + 0.5F
                                                       : glm::vec3(0.5F, 0.5F, 1.0F);
            }
            for (int channel = 0; channel < 3; ++channel) {
                image.texels[index][channel] =
                    kind == TexelKind::Color ? tables.to_code(value[channel]) : to_byte(value[channel]);
            }
            image.texels[index][3] = to_byte(mip.texels[index].a * alpha_scale);
        }
    });
    return image;
}

} // namespace

std::vector<Image> make_mips(const Image& image, const MipSettings& settings) {
    std::vector<Image> mips;
    if (image.texels.size() == 1) {
        return mips;
    }
    const auto passing = std::count_if(image.texels.begin(), image.texels.end(),
                                       [](const Texel& texel) { return texel[3] >= passing_alpha; });
    const double coverage = static_cast<double>(passing) / static_cast<double>(image.texels.size());
    const Srgb& tables = srgb();
    LinearImage mip = halve(image.width, image.height, settings.weigh_by_alpha, [&](std::size_t index) {
        const auto [red, green, blue, alpha] = image.texels[index];
        const glm::vec4 plain = glm::vec4(red, green, blue, alpha) / 255.0F;
        return settings.kind == TexelKind::Color
                   ? glm::vec4(tables.to_light(red), tables.to_light(green), tables.to_light(blue), plain.a)
                   : plain;
    });
    while (true) {
        mips.push_back(to_bytes(mip, settings.kind, settings.keep_coverage ? coverage_scale(mip, coverage) : 1.0F));
        if (mip.texels.size() == 1) {
            return mips;
        }
        mip = halve(mip.width, mip.height, settings.weigh_by_alpha,
                    [&mip](std::size_t index) { return mip.texels[index]; });
    }
}

} // namespace kiln::pipeline
