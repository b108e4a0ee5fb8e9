#include "cook/texture/cube/prefilter.hpp"

#include <bit>

#include "base/parallel.hpp"
#include "cook/texture/resizing.hpp"

namespace kiln::pipeline {
namespace {

/// Returns the even bits of a Morton code.
std::size_t even_bits(std::size_t code) {
    code &= 0x55555555U;
    code = (code | code >> 1U) & 0x33333333U;
    code = (code | code >> 2U) & 0x0F0F0F0FU;
    code = (code | code >> 4U) & 0x00FF00FFU;
    return (code | code >> 8U) & 0xFFFFU;
}

} // namespace

Prefilter::Prefilter(const Cube& cube) {
    // The narrowest lobe is some texels wide even at this size.
    constexpr std::uint32_t most_side = 512;
    constexpr std::uint32_t least_side = 32;
    const std::uint32_t side = std::clamp(std::bit_ceil(cube[0].width), least_side, most_side);
    levels_.resize(std::bit_width(side) - 1);
    glm::dvec2 brightness(0.0);
    for (std::size_t face = 0; face < cube.size(); ++face) {
        const LinearImage image = resized(cube[face], glm::uvec2(side));
        for (std::size_t code = 0; code < image.texels.size(); ++code) {
            const std::size_t texel = even_bits(code >> 1U) * side + even_bits(code);
            const format::CubeRay ray = ray_through(face, texel, side);
            const glm::vec4 light = image.texels[texel];
            Quarters& node = code % 4 == 0 ? levels_.back().emplace_back() : levels_.back().back();
            for (int axis = 0; axis < 3; ++axis) {
                node.directions[axis][code % 4] = ray.direction[axis];
                node.light[axis][code % 4] = light[axis];
            }
            node.solid_angles[code % 4] = ray.solid_angle;
            brightness += glm::dvec2(light.r + light.g + light.b, 1.0) * double{ray.solid_angle};
        }
    }
    const auto mean = static_cast<float>(brightness.x / brightness.y) + 1e-20F;
    for (std::size_t level = levels_.size() - 1; level-- > 0;) {
        levels_[level].resize(levels_[level + 1].size() / 4);
        for (std::size_t index = 0; index < levels_[level + 1].size(); ++index) {
            const Quarters& fine = levels_[level + 1][index];
            Quarters& node = levels_[level][index / 4];
            const auto weighed = [&fine](const std::array<Four, 3>& values) {
                return glm::vec3(sum_of(values[0] * fine.solid_angles), sum_of(values[1] * fine.solid_angles),
                                 sum_of(values[2] * fine.solid_angles));
            };
            const glm::vec3 direction = glm::normalize(weighed(fine.directions));
            const glm::vec3 light = weighed(fine.light) / sum_of(fine.solid_angles);
            for (int axis = 0; axis < 3; ++axis) {
                node.directions[axis][index % 4] = direction[axis];
                node.light[axis][index % 4] = light[axis];
            }
            node.solid_angles[index % 4] = sum_of(fine.solid_angles);
            const float excess = (light.r + light.g + light.b) / mean;
            node.contrast[index % 4] = 1.0F + excess * excess / 4;
        }
    }
}

void Prefilter::gather(std::size_t level, std::size_t node, const glm::vec3& normal, float width_squared,
                       Sums& sums) const {
    // A node is split where its solid angle is more than this share of the lobe's at that place.
    constexpr float finest_share = 0.3F;
    constexpr float largest_node = 0.03F;
    const Quarters& own = levels_[level][node];
    const Four cosines = own.directions[0] * normal.x + own.directions[1] * normal.y + own.directions[2] * normal.z;
    // The denominator of the GGX distribution, at the halfway vector.
    const Four spread = width_squared + (1.0F - width_squared) * most_of(1.0F - cosines, Four{}) * 0.5F;
    const FourWholes is_visible = (cosines > 0.0F) | (cosines * cosines < own.solid_angles);
    const FourWholes is_split =
        is_visible & (own.solid_angles * own.contrast > least_of(spread * finest_share, Four{} + largest_node));
    const Four weights = select(is_split != 0, Four{}, own.solid_angles * most_of(cosines, Four{}) / (spread * spread));
    sums = {sums[0] + own.light[0] * weights, sums[1] + own.light[1] * weights, sums[2] + own.light[2] * weights,
            sums[3] + weights};
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
        if (is_split[quarter] != 0) {
            gather(level + 1, 4 * node + quarter, normal, width_squared, sums);
        }
    }
}

LinearImage Prefilter::face(std::size_t face, std::uint32_t side, float roughness) const {
    constexpr std::size_t texels_per_task = 256;
    // A lobe that is narrower than a texel would alias.
    const float texel_width = 0.5F / static_cast<float>(side);
    const float width = std::max(roughness * roughness, texel_width);
    // A wide lobe leaves no detail that more texels could show.
    const std::uint32_t needed = std::min(side, std::max(static_cast<std::uint32_t>(6.0F / width), 64U));
    LinearImage image{needed, needed, std::vector<glm::vec4>(std::size_t{needed} * needed)};
    parallel_runs(image.texels.size(), texels_per_task, [&](std::size_t first, std::size_t end) {
        for (std::size_t texel = first; texel < end; ++texel) {
            Sums sums{};
            for (std::size_t root = 0; root < levels_[0].size(); ++root) {
                gather(0, root, ray_through(face, texel, needed).direction, width * width, sums);
            }
            image.texels[texel] = {glm::vec3(sum_of(sums[0]), sum_of(sums[1]), sum_of(sums[2])) / sum_of(sums[3]),
                                   1.0F};
        }
    });
    return resized(std::move(image), glm::uvec2(side));
}

} // namespace kiln::pipeline
