#include <cmath>
#include <functional>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "make_art/barrow/barrow.hpp"
#include "make_art/png_file.hpp"

namespace kiln::art {
namespace {

using glm::dvec2;
using glm::dvec3;

/// Two colours mottled, with a grain.
std::string ground(const dvec3& dark, const dvec3& light, int seed) {
    return png_file(128, [&](const dvec2& place) {
        return glm::mix(dark, light, glm::smoothstep(0.25, 0.75, noise(place * 4.0, seed, 4))) *
               (0.9 + 0.2 * noise(place * 32.0, seed + 1, 32));
    });
}

/// Blocks in courses, every other one moved along by half a block.
std::string masonry(const glm::ivec2& counts, const dvec3& cool, const dvec3& warm) {
    return png_file(256, [&](const dvec2& place) {
        dvec2 cell = place * dvec2(counts);
        cell.x += std::fmod(std::floor(cell.y), 2.0) / 2;
        const glm::ivec2 block(static_cast<int>(cell.x) % counts.x, cell.y);
        const dvec2 inside = (0.5 - glm::abs(glm::fract(cell) - 0.5)) / dvec2(counts);
        const double edge = std::min(inside.x, inside.y) + 0.006 * (noise(place * 16.0, 5, 16) - 0.5);
        return glm::mix(cool, warm, chance(block.x, block.y, 1)) * (0.82 + 0.22 * chance(block.x, block.y, 2)) *
               (0.88 + 0.24 * noise(place * 8.0, 3, 8)) * (0.5 + 0.5 * glm::smoothstep(0.001, 0.012, edge));
    });
}

/// An evening, with the sun low in the south-west and flat clouds.
dvec3 sky_towards(const dvec3& way) {
    const double height = std::max(way.y, 0.0);
    const double sunward = std::max(glm::dot(way, glm::normalize(dvec3(-0.7, 0.5, 0.45))), 0.0);
    dvec3 color = glm::mix(dvec3(0.86, 0.8, 0.76), dvec3(0.33, 0.5, 0.8), std::pow(height, 0.6));
    color += dvec3(0.35, 0.25, 0.1) * std::pow(sunward, 8.0);
    const double cloud = noise(dvec2(way.x, way.z) / (height + 0.25) * 1.7 + 40.0, 9);
    color = glm::mix(color, glm::mix(dvec3(1.0, 0.92, 0.84), dvec3(0.78, 0.74, 0.8), glm::smoothstep(0.58, 0.8, cloud)),
                     glm::smoothstep(0.48, 0.64, cloud) * glm::smoothstep(0.02, 0.25, height));
    return glm::mix(color, dvec3(0.4, 0.43, 0.33), glm::smoothstep(0.0, 0.3, -way.y));
}

} // namespace

double chance(std::int64_t x, std::int64_t y, int seed) {
    auto bits = static_cast<std::uint32_t>(x * 374'761'393 + y * 668'265'263 + seed * std::int64_t{974'711});
    bits = (bits ^ bits >> 15U) * 0x2C1B3C6DU;
    bits = (bits ^ bits >> 12U) * 0x297A2D39U;
    return (bits ^ bits >> 15U) / 0x1p32;
}

double noise(const dvec2& point, int seed, int period) {
    double sum = 0.0;
    for (const int scale : {1, 2, 4}) {
        const dvec2 scaled = point * static_cast<double>(scale);
        const dvec2 share = glm::smoothstep(0.0, 1.0, glm::fract(scaled));
        const auto at = [&](int x, int y) {
            const glm::ivec2 corner(glm::mod(glm::floor(scaled) + dvec2(x, y), static_cast<double>(period * scale)));
            return chance(corner.x, corner.y, seed * 8 + scale);
        };
        sum += glm::mix(glm::mix(at(0, 0), at(1, 0), share.x), glm::mix(at(0, 1), at(1, 1), share.x), share.y) / scale;
    }
    return sum / 1.75;
}

Files barrow_textures() {
    Files files = {{"maps/grass.png", ground({0.33, 0.48, 0.2}, {0.48, 0.58, 0.25}, 1)},
                   {"maps/earth.png", ground({0.56, 0.45, 0.32}, {0.68, 0.58, 0.42}, 3)},
                   {"maps/rock.png", ground({0.4, 0.4, 0.42}, {0.56, 0.54, 0.5}, 5)},
                   {"maps/wall.png", masonry({4, 8}, {0.6, 0.6, 0.63}, {0.7, 0.64, 0.55})},
                   {"maps/floor.png", masonry({4, 4}, {0.5, 0.5, 0.55}, {0.6, 0.54, 0.48})}};
    struct Face {
        const char* name;
        dvec3 ahead;
        dvec3 up;
    };
    for (const Face& face : {Face{"front", {0, 0, -1}, {0, 1, 0}},
                             {"back", {0, 0, 1}, {0, 1, 0}},
                             {"right", {1, 0, 0}, {0, 1, 0}},
                             {"left", {-1, 0, 0}, {0, 1, 0}},
                             {"top", {0, 1, 0}, {0, 0, 1}},
                             {"bottom", {0, -1, 0}, {0, 0, -1}}}) {
        files[std::string("sky/") + face.name + ".png"] = png_file(192, [&face](const dvec2& place) {
            return sky_towards(glm::normalize(face.ahead + glm::cross(face.ahead, face.up) * (2 * place.x - 1) +
                                              face.up * (1 - 2 * place.y)));
        });
    }
    return files;
}

} // namespace kiln::art
