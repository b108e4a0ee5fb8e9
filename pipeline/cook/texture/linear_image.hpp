#pragma once

// Texels as floats that can be averaged, and their conversion from and to bytes.

#include <algorithm>
#include <vector>

#include "base/portable_math.hpp"
#include "image/image.hpp"

namespace kiln::pipeline {

enum class TexelKind {
    /// sRGB, averaged as light.
    Color,
    /// Directions, averaged and made unit length again.
    Normal,
    /// Averaged as they are.
    Data,
};

/// Is added to alpha where that weighs colours, so that they count equally where all is clear.
inline constexpr float least_alpha_weight = 1e-4F;

struct LinearImage {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    /// In rows from the top.
    std::vector<glm::vec4> texels;
};

/// Takes and returns a direction as a normal map holds it, from 0 to 1.
[[nodiscard]] inline glm::vec3 with_unit_length(const glm::vec3& stored) {
    const glm::vec3 direction = stored * 2.0F - 1.0F;
    return glm::length(direction) > 1e-3F ? glm::normalize(direction) * 0.5F + 0.5F : glm::vec3(0.5F, 0.5F, 1.0F);
}

class TexelCoder {
public:
    explicit TexelCoder(TexelKind kind);

    [[nodiscard]] glm::vec4 to_linear(const Texel& texel) const {
        const glm::vec4 plain = glm::vec4(texel[0], texel[1], texel[2], texel[3]) / 255.0F;
        const auto& lights = srgb_.lights;
        return kind_ == TexelKind::Color ? glm::vec4(lights[texel[0]], lights[texel[1]], lights[texel[2]], plain.a)
                                         : plain;
    }

    /// Cuts off what lies outside 0 to 1.
    [[nodiscard]] Texel to_texel(const glm::vec4& linear) const {
        const glm::vec3 value = kind_ == TexelKind::Normal ? with_unit_length(linear) : glm::vec3(linear);
        const auto code = [&](float one) { return kind_ == TexelKind::Color ? to_srgb(one) : to_byte(one); };
        return {code(value.r), code(value.g), code(value.b), to_byte(linear.a)};
    }

    [[nodiscard]] static std::uint8_t to_byte(float value) {
        return static_cast<std::uint8_t>(portable::nearest_whole(std::clamp(value, 0.0F, 1.0F) * 255.0F));
    }

private:
    /// Finer than the sRGB codes are anywhere, so a lookup is at most one code short.
    static constexpr std::size_t coarse_steps = 4096;

    struct SrgbTables {
        std::array<float, 256> lights{};
        /// The light at which each code gives way to the next.
        std::array<float, 256> ends{};
        std::array<std::uint8_t, coarse_steps + 1> coarse_codes{};
    };
    [[nodiscard]] static const SrgbTables& srgb_tables();

    [[nodiscard]] std::uint8_t to_srgb(float light) const {
        const std::uint8_t code =
            srgb_.coarse_codes[static_cast<std::size_t>(std::clamp(light, 0.0F, 1.0F) * coarse_steps)];
        return light >= srgb_.ends[code] && code < 255 ? code + 1 : code;
    }

    TexelKind kind_;
    const SrgbTables& srgb_;
};

[[nodiscard]] Image to_bytes(const LinearImage& image, TexelKind kind, float alpha_scale = 1.0F);

/// Returns an image's own floats if it has any, and else its bytes as floats. Grey data keeps its 16 bits.
[[nodiscard]] LinearImage to_linear(Image image, TexelKind kind);

} // namespace kiln::pipeline
