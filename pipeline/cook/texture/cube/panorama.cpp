#include "cook/texture/cube/panorama.hpp"

#include "base/parallel.hpp"
#include "cook/texture/resizing.hpp"

namespace kiln::pipeline {
namespace {

/// Returns the angle of (x, y) in turns, from -0.5 to 0.5, within a millionth. Abramowitz and Stegun, 4.4.49.
float turns_of(float x, float y) {
    constexpr std::array factors = {0.0028662257F,  -0.0161657367F, 0.0429096138F,
                                    -0.0752896400F, 0.1065626393F,  -0.1420889944F,
                                    0.1999355085F,  -0.3333314528F, 1.0F};
    const float tangent = std::min(std::abs(x), std::abs(y)) / std::max({std::abs(x), std::abs(y), 1e-30F});
    float sum = 0.0F;
    for (const float factor : factors) {
        sum = sum * tangent * tangent + factor;
    }
    float turns = sum * tangent / static_cast<float>(2 * portable::pi);
    turns = std::abs(y) > std::abs(x) ? 0.25F - turns : turns;
    return std::copysign(x < 0.0F ? 0.5F - turns : turns, y);
}

glm::vec4 light_from(const LinearImage& panorama, const glm::vec3& way, float turns) {
    const glm::vec2 share(glm::fract(0.5F + turns + turns_of(way.x, way.z)),
                          2.0F * turns_of(way.y, std::sqrt(way.x * way.x + way.z * way.z)));
    const glm::vec2 place = share * glm::vec2(panorama.width, panorama.height) - 0.5F;
    const glm::ivec2 corner(glm::floor(place));
    const glm::ivec2 size(panorama.width, panorama.height);
    const auto at = [&](int right, int down) {
        const std::size_t row = std::clamp(corner.y + down, 0, size.y - 1);
        return panorama.texels[row * size.x + (corner.x + right + size.x) % size.x];
    };
    const glm::vec2 rest = place - glm::vec2(corner);
    return glm::mix(glm::mix(at(0, 0), at(1, 0), rest.x), glm::mix(at(0, 1), at(1, 1), rest.x), rest.y);
}

/// Near the poles, pixels are so narrow that samples would miss some. This averages each with its neighbours in the
/// row, over about the width of a pixel at the horizon.
void blur_near_poles(LinearImage& panorama) {
    const std::size_t width = panorama.width;
    parallel_for(panorama.height, [&](std::size_t y) {
        const double degrees = 180 * (static_cast<double>(y) + 0.5) / panorama.height;
        const std::size_t reach =
            std::min(static_cast<std::size_t>(0.5 / portable::sine_cosine(degrees).sine), width / 2);
        const std::span<glm::vec4> row = std::span(panorama.texels).subspan(y * width, width);
        const std::vector<glm::vec4> sharp(row.begin(), reach > 0 ? row.end() : row.begin());
        for (std::size_t x = 0; x < sharp.size(); ++x) {
            glm::vec4 sum(0.0F);
            for (std::size_t other = x + width - reach; other <= x + width + reach; ++other) {
                sum += sharp[other % width];
            }
            row[x] = sum / static_cast<float>(2 * reach + 1);
        }
    });
}

} // namespace

Cube cube_from_panorama(LinearImage panorama, std::uint32_t side, float degrees) {
    // With this many samples along a texel, none of the panorama's pixels is missed, so a small sun keeps its power.
    constexpr std::uint32_t samples = 3;
    constexpr std::size_t texels_per_task = 4096;
    if (const std::uint32_t enough = 8 * side; panorama.width > enough) {
        panorama = resized(std::move(panorama), {enough, enough / 2});
    }
    blur_near_poles(panorama);
    Cube cube;
    for (std::size_t face = 0; face < cube.size(); ++face) {
        cube[face] = {side, side, std::vector<glm::vec4>(std::size_t{side} * side)};
        parallel_runs(cube[face].texels.size(), texels_per_task, [&](std::size_t first, std::size_t end) {
            for (std::size_t texel = first; texel < end; ++texel) {
                glm::vec3 sum(0.0F);
                for (std::size_t sample = 0; sample < std::size_t{samples} * samples; ++sample) {
                    const std::size_t row = texel / side * samples + sample / samples;
                    const std::size_t fine = (row * side + texel % side) * samples + sample % samples;
                    sum += glm::vec3(
                        light_from(panorama, ray_through(face, fine, side * samples).direction, degrees / 360));
                }
                cube[face].texels[texel] = {sum / float{samples * samples}, 1.0F};
            }
        });
    }
    return cube;
}

} // namespace kiln::pipeline
