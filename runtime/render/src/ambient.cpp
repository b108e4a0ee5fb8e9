// Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment Maps", 2001.
//
// Spherical harmonics up to the second order, each weighted by how much of it a matt surface passes on.

#include "ambient.hpp"

#include <cmath>
#include <vector>

#include <glm/gtc/color_space.hpp>

namespace kiln::render {
namespace {

/// Samples along each side of a face of the cube.
constexpr std::uint32_t samples_a_side = 16;

/// Through a place on a face, each way from -1 to 1, as the sky is shown.
glm::vec3 direction_through(std::size_t face, glm::vec2 at) {
    const std::array<glm::vec3, 6> ways = {glm::vec3(1, -at.y, at.x), {-1, -at.y, -at.x}, {at.x, 1, -at.y},
                                           {at.x, -1, at.y},          {at.x, -at.y, -1},  {-at.x, -at.y, 1}};
    return ways[face];
}

/// `light.glsl` has the same.
glm::vec3 gradient_at(const Sky& sky, float height) {
    const float near_horizon = std::pow(1 - std::abs(height), height >= 0 ? 3.0F : 9.0F);
    return glm::mix(height >= 0 ? sky.zenith : sky.ground, sky.horizon, near_horizon);
}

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
        const glm::uvec2 texel((place + 1.0F) / 2.0F * static_cast<float>(side_));
        const std::uint8_t* stored = &texels_[4 * (texel.y * side_ + texel.x)];
        const glm::vec3 color = glm::vec3(stored[0], stored[1], stored[2]) / 255.0F;
        return srgb_ ? glm::convertSRGBToLinear(color) : color;
    }

private:
    bool srgb_;
    std::size_t side_ = 0;
    std::vector<std::uint8_t> texels_;
};

Ambient::Factors integrate(const Sky& sky) {
    constexpr std::array weights = {1.0F, 2.0F, 2.0F, 2.0F, 15.0F / 4, 15.0F / 4, 15.0F / 4, 15.0F / 16, 5.0F / 16};
    Ambient::Factors factors{};
    float whole = 0.0F;
    for (std::size_t number = 0; number < 6; ++number) {
        const std::optional<Face> face = sky.cube ? std::optional(Face(*sky.cube, number)) : std::nullopt;
        for (std::uint32_t sample = 0; sample < samples_a_side * samples_a_side; ++sample) {
            const glm::vec2 place = (glm::vec2(glm::uvec2(sample % samples_a_side, sample / samples_a_side)) + 0.5F) *
                                        (2.0F / samples_a_side) -
                                    1.0F;
            const glm::vec3 n = glm::normalize(direction_through(number, place));
            const float solid_angle = std::pow(1 + glm::dot(place, place), -1.5F);
            const glm::vec4 light(face ? face->at(place) : gradient_at(sky, n.y), 0.0F);
            const std::array terms = {
                1.0F, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.x * n.z, n.x * n.x - n.y * n.y, 3 * n.z * n.z - 1};
            for (std::size_t term = 0; term < terms.size(); ++term) {
                factors[term] += light * (terms[term] * weights[term] * solid_angle);
            }
            whole += solid_angle;
        }
    }
    for (glm::vec4& factor : factors) {
        factor /= whole;
    }
    return factors;
}

} // namespace

const Ambient::Factors& Ambient::of(const Sky& sky) {
    const std::array gradient = {sky.zenith, sky.horizon, sky.ground};
    if (sky.cube.hash() != cube_ || (!sky.cube && gradient != gradient_)) {
        cube_ = sky.cube.hash();
        gradient_ = gradient;
        factors_ = integrate(sky);
    }
    return factors_;
}

} // namespace kiln::render
