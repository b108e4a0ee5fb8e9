#include "cook/texture/mips.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "cook/texture/coverage.hpp"

namespace kiln::pipeline {
namespace {

constexpr std::size_t rows_per_task = 32;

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
    glm::vec4 sum(0.0F);
    float total = 0.0F;
    for (std::size_t row = 0; row < row_count; ++row) {
        for (std::size_t column = 0; column < column_count; ++column) {
            const glm::vec4 texel = texel_at(rows.first + row, columns.first + column);
            const float share = rows.shares[row] * columns.shares[column];
            const float weight = weigh_by_alpha ? share * (texel.a + least_alpha_weight) : share;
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

} // namespace

LinearImage halved(const LinearImage& image, bool weigh_by_alpha) {
    return halve(image.width, image.height, weigh_by_alpha,
                 [&image](std::size_t index) { return image.texels[index]; });
}

std::vector<Image> make_mips(const Image& image, const MipSettings& settings) {
    std::vector<Image> mips;
    if (image.texels.size() == 1) {
        return mips;
    }
    const double coverage = settings.keep_coverage ? coverage_of(image) : 0.0;
    const TexelCoder coder(settings.kind);
    LinearImage mip = halve(image.width, image.height, settings.weigh_by_alpha,
                            [&](std::size_t index) { return coder.to_linear(image.texels[index]); });
    while (true) {
        const auto alpha_at = [&mip](std::size_t index) { return mip.texels[index].a; };
        mips.push_back(to_bytes(mip, settings.kind,
                                settings.keep_coverage ? coverage_scale(mip.texels.size(), alpha_at, coverage) : 1.0F));
        if (mip.texels.size() == 1) {
            return mips;
        }
        mip = halved(mip, settings.weigh_by_alpha);
    }
}

} // namespace kiln::pipeline
