#include "ambient.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <glm/gtc/color_space.hpp>

#include "format/irradiance.hpp"

namespace kiln::render {
namespace {

/// Samples along each side of a face of the cube.
constexpr std::uint32_t samples_a_side = 16;

/// `light.glsl` has the same.
glm::vec3 gradient_at(const Sky& sky, float height) {
    const float near_horizon = std::pow(1 - std::abs(height), height >= 0 ? 3.0F : 9.0F);
    return glm::mix(height >= 0 ? sky.zenith : sky.ground, sky.horizon, near_horizon);
}

/// A face of a cube that has no irradiance of its own, as those in version 1 of the format may not.
class Face {
public:
    Face(const Texture& cube, std::size_t face) : srgb_(cube.srgb()) {
        std::size_t mip = 0;
        while (mip + 1 < cube.mip_count() && cube.mip(mip + 1).width >= samples_a_side) {
            ++mip;
        }
        side_ = cube.mip(mip).width;
        texels_.resize(4 * side_ * cube.mip(mip).height);
        decode_mip(cube.format(), cube.mip(mip, face), texels_);
    }

    [[nodiscard]] glm::vec3 at(glm::vec2 place) const {
        const glm::uvec2 texel(place / float{samples_a_side} * static_cast<float>(side_));
        const std::uint8_t* stored = &texels_[4 * (texel.y * side_ + texel.x)];
        const glm::vec3 color = glm::vec3(stored[0], stored[1], stored[2]) / 255.0F;
        return srgb_ ? glm::convertSRGBToLinear(color) : color;
    }

private:
    bool srgb_;
    std::size_t side_ = 0;
    std::vector<std::uint8_t> texels_;
};

format::Irradiance integrate(const Sky& sky) {
    format::IrradianceSum sum;
    for (std::size_t number = 0; number < 6; ++number) {
        const std::optional<Face> face = sky.cube ? std::optional(Face(*sky.cube, number)) : std::nullopt;
        for (std::uint32_t sample = 0; sample < samples_a_side * samples_a_side; ++sample) {
            const glm::vec2 place = glm::vec2(glm::uvec2(sample % samples_a_side, sample / samples_a_side)) + 0.5F;
            const format::CubeRay ray = format::cube_ray(number, place.x, place.y, samples_a_side);
            sum.add(ray, face ? face->at(place) : gradient_at(sky, ray.direction.y));
        }
    }
    return sum.result();
}

} // namespace

const Ambient::Factors& Ambient::of(const Sky& sky) {
    const std::array gradient = {sky.zenith, sky.horizon, sky.ground};
    if (sky.cube.hash() != cube_ || (!sky.cube && gradient != gradient_)) {
        cube_ = sky.cube.hash();
        gradient_ = gradient;
        const bool is_stored = sky.cube && !sky.cube->irradiance().empty();
        const format::Irradiance computed = is_stored ? format::Irradiance() : integrate(sky);
        std::ranges::transform(is_stored ? sky.cube->irradiance() : std::span<const glm::vec3>(computed),
                               factors_.begin(), [](const glm::vec3& factor) { return glm::vec4(factor, 0.0F); });
    }
    return factors_;
}

} // namespace kiln::render
