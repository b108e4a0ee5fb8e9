#include "cook/texture/alpha.hpp"

#include <algorithm>

namespace kiln::pipeline {
namespace {

/// Painting and resizing leave alpha a little off 0 and 255.
constexpr int most_clear = 15;
constexpr int least_solid = 240;
constexpr int least_opaque = 250;

bool is_opaque(const Image& image) {
    return std::all_of(image.texels.begin(), image.texels.end(),
                       [](const Texel& texel) { return texel[3] >= least_opaque; });
}

/// Whether a texel that is partly clear lies near both a clear and a solid one.
bool on_an_edge(const Image& image, std::int64_t x, std::int64_t y, std::int64_t reach) {
    int least = 255;
    int most = 0;
    for (const std::int64_t distance : {std::int64_t{1}, reach / 2, reach}) {
        for (std::int64_t row = y - distance; row <= y + distance; row += distance) {
            for (std::int64_t column = x - distance; column <= x + distance; column += distance) {
                const int alpha = image.texels[std::clamp<std::int64_t>(row, 0, image.height - 1) * image.width +
                                               std::clamp<std::int64_t>(column, 0, image.width - 1)][3];
                least = std::min(least, alpha);
                most = std::max(most, alpha);
            }
        }
    }
    return least <= most_clear && most >= least_solid;
}

} // namespace

AlphaMode classify_alpha(const Image& image) {
    if (is_opaque(image)) {
        return AlphaMode::Opaque;
    }
    const std::int64_t reach = std::max<std::int64_t>(2, std::max(image.width, image.height) / 128);
    std::size_t solid = 0;
    std::size_t clear = 0;
    for (const Texel& texel : image.texels) {
        solid += texel[3] >= least_solid ? 1 : 0;
        clear += texel[3] <= most_clear ? 1 : 0;
    }
    // Thin stalks never get solid, so a cut-out may have some texels that are partly clear and not at an edge.
    const std::size_t allowance = solid / 200;
    std::size_t edges = image.texels.size() - solid - clear;
    if (clear == 0 || solid == 0 || edges > 3 * solid + allowance) {
        return AlphaMode::Blend;
    }
    std::size_t veiled = 0;
    for (std::int64_t index = 0; index < std::ssize(image.texels) && veiled <= edges / 2 + allowance; ++index) {
        if (const int alpha = image.texels[index][3];
            alpha < least_solid && alpha > most_clear &&
            !on_an_edge(image, index % image.width, index / image.width, reach)) {
            --edges;
            ++veiled;
        }
    }
    return edges <= 2 * solid && veiled <= edges / 2 + allowance ? AlphaMode::Cutout : AlphaMode::Blend;
}

void brightness_to_missing_alpha(Image& image) {
    if (is_opaque(image)) {
        for (Texel& texel : image.texels) {
            texel[3] = static_cast<std::uint8_t>((texel[0] + texel[1] + texel[2] + 1) / 3);
        }
    }
}

bool is_grey(const Image& image) {
    constexpr int noise = 2;
    return std::all_of(image.texels.begin(), image.texels.end(), [](const Texel& texel) {
        return std::abs(texel[0] - texel[1]) <= noise && std::abs(texel[2] - texel[1]) <= noise;
    });
}

} // namespace kiln::pipeline
