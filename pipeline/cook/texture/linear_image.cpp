#include "cook/texture/linear_image.hpp"

#include "base/parallel.hpp"
#include "cook/texture/alpha.hpp"

namespace kiln::pipeline {

TexelCoder::TexelCoder(TexelKind kind) : kind_(kind), srgb_(srgb_tables()) {}

const TexelCoder::SrgbTables& TexelCoder::srgb_tables() {
    static const SrgbTables tables = [] {
        SrgbTables made;
        for (int code = 0; code < 256; ++code) {
            made.lights[code] = portable::from_srgb(code);
            made.ends[code] = portable::from_srgb(code + 0.5);
        }
        for (std::size_t step = 0; step <= coarse_steps; ++step) {
            const float light = static_cast<float>(step) / coarse_steps;
            made.coarse_codes[step] =
                static_cast<std::uint8_t>(std::ranges::upper_bound(made.ends, light) - made.ends.begin());
        }
        return made;
    }();
    return tables;
}

Image to_bytes(const LinearImage& image, TexelKind kind, float alpha_scale) {
    const TexelCoder coder(kind);
    const glm::vec4 scale(1.0F, 1.0F, 1.0F, alpha_scale);
    return {image.width, image.height, parallel_values(image.texels.size(), [&](std::size_t index) {
                return coder.to_texel(image.texels[index] * scale);
            })};
}

LinearImage to_linear(Image image, TexelKind kind) {
    if (!image.floats.empty()) {
        return {image.width, image.height, std::move(image.floats)};
    }
    if (kind == TexelKind::Data && !image.fine_red.empty() && is_grey(image)) {
        return {image.width, image.height, parallel_values(image.texels.size(), [&](std::size_t index) {
                    return glm::vec4(glm::vec3(image.fine_red[index]) / 65535.0F,
                                     static_cast<float>(image.texels[index][3]) / 255.0F);
                })};
    }
    const TexelCoder coder(kind);
    return {image.width, image.height, parallel_values(image.texels.size(), [&](std::size_t index) {
                return coder.to_linear(image.texels[index]);
            })};
}

} // namespace kiln::pipeline
