#include "support/hdr.hpp"

#include <cmath>
#include <numbers>

#include "image/astc.hpp"
#include "support/dice.hpp"

namespace kiln::test {

bool has_astc() {
    try {
        return pipeline::encode_astc({}, {TextureFormat::Astc4x4}, pipeline::Effort::Fast).empty();
    } catch (const pipeline::Failure& failure) {
        if (failure.code() != pipeline::Code::TextureUnusable) {
            throw;
        }
        return false;
    }
}

Image paint_light(int width, int height, const std::function<glm::vec4(int x, int y)>& light_at) {
    Image image{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    for (int texel = 0; texel < width * height; ++texel) {
        image.floats.push_back(light_at(texel % width, texel / width));
    }
    pipeline::set_texels_from_floats(image);
    return image;
}

Image panorama(int width, const std::function<glm::vec3(const glm::vec3& direction)>& light_from) {
    return paint_light(width, width / 2, [&](int x, int y) {
        const double turn = ((x + 0.5) / width - 0.5) * 2 * std::numbers::pi;
        const double tilt = (y + 0.5) / width * 2 * std::numbers::pi;
        return glm::vec4(light_from({std::cos(turn) * std::sin(tilt), std::cos(tilt), std::sin(turn) * std::sin(tilt)}),
                         1.0F);
    });
}

std::string radiance(const Image& image) {
    std::string file = fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", image.height, image.width);
    for (const glm::vec4& light : image.floats) {
        int exponent = 0;
        std::frexp(std::max({light.r, light.g, light.b}), &exponent);
        for (int channel = 0; channel < 3; ++channel) {
            file += static_cast<char>(static_cast<int>(std::ldexp(light[channel], 8 - exponent)));
        }
        file += static_cast<char>(exponent + 128);
    }
    return file;
}

std::vector<glm::vec4> light_of(const Texture& texture, std::size_t mip, std::size_t face) {
    const Mip stored = texture.mip(mip, face);
    std::vector<glm::vec4> light(std::size_t{stored.width} * stored.height);
    decode_hdr_mip(texture.format(), stored, light);
    return light;
}

Image photograph(int width, int height) {
    Dice dice;
    return paint(width, height, [&dice](int x, int y) {
        const double shade = 30 * std::sin(x / 7.0 + std::cos(y / 5.0)) + dice.between(-3, 3);
        const auto channel = [shade](double base) { return static_cast<int>(base + shade); };
        return texel(channel(130 + 50 * std::sin(x / 40.0)), channel(120 + 40 * std::cos(y / 30.0)), channel(90));
    });
}

} // namespace kiln::test
