#include "cook/texture/texture_file.hpp"

#include "cook/sealing.hpp"
#include "cook/texture/encoding/block_encoding.hpp"
#include "cook/texture/encoding/encoding_error.hpp"
#include "cook/texture/encoding/rdo.hpp"
#include "format/texture_formats.hpp"
#include "image/astc.hpp"

namespace kiln::pipeline {
namespace {

/// Mip after mip, and face after face in each.
template <class AnyImage>
std::vector<const AnyImage*> in_stored_order(std::span<const std::vector<AnyImage>> faces, TextureFormat format,
                                             const Limits& limits) {
    std::vector<const AnyImage*> images;
    std::size_t payload = 0;
    for (std::size_t mip = 0; mip < faces.front().size(); ++mip) {
        for (const std::vector<AnyImage>& face : faces) {
            images.push_back(&face[mip]);
            payload += mip_size(format, face[mip].width, face[mip].height);
        }
    }
    check_file_size(payload, limits);
    return images;
}

Bytes write_encoded(std::vector<Bytes> encoded, format::TextureContent content, const TextureForm& form) {
    for (std::size_t first = 0; first < encoded.size(); first += content.faces) {
        for (Bytes& face : std::span(encoded).subspan(first + 1, content.faces - 1)) {
            encoded[first].insert(encoded[first].end(), face.begin(), face.end());
            face = {};
        }
        content.mips.emplace_back(encoded[first]);
    }
    content.format = form.format;
    content.is_prefiltered = form.is_prefiltered;
    content.irradiance = form.irradiance;
    return format::write_texture(content);
}

} // namespace

Bytes write_texture(std::span<const std::vector<Image>> faces, const TextureForm& form, const TextureSettings& settings,
                    const Limits& limits) {
    const std::vector<const Image*> images = in_stored_order(faces, form.format, limits);
    const TexelEncoding encoding{form.format, form.kind == TexelKind::Color,
                                 form.kind == TexelKind::Normal && format::is_astc(form.format)};
    std::vector<Bytes> encoded(images.size());
    if (format::is_astc(form.format)) {
        encoded = encode_astc(images, encoding, settings.effort);
    } else {
        std::ranges::transform(images, encoded.begin(),
                               [&](const Image* image) { return encode_image(*image, form.format, settings.effort); });
    }
    if (settings.rdo > 0.0F && has_rdo(form.format)) {
        reduce_rate(images, faces.size(), form.format, settings.rdo, encoded);
    }
    double error = 0.0;
    for (std::size_t face = 0; face < faces.size(); ++face) {
        error += mean_squared_error(*images[face], encoding, encoded[face]) / static_cast<double>(faces.size());
    }
    return write_encoded(std::move(encoded),
                         {.srgb = encoding.srgb,
                          .width = images[0]->width,
                          .height = images[0]->height,
                          .faces = static_cast<std::uint8_t>(faces.size()),
                          .rms_error = static_cast<float>(std::sqrt(error)),
                          .has_y_in_alpha = encoding.has_y_in_alpha},
                         form);
}

Bytes write_texture(std::span<const std::vector<LinearImage>> faces, const TextureForm& form,
                    const TextureSettings& settings, const Limits& limits) {
    const std::vector<const LinearImage*> images = in_stored_order(faces, form.format, limits);
    std::vector<Bytes> encoded(images.size());
    std::ranges::transform(images, encoded.begin(), [&](const LinearImage* image) {
        return encode_image(*image, form.format, settings.effort);
    });
    double error = 0.0;
    for (std::size_t face = 0; face < faces.size(); ++face) {
        error += mean_squared_error(*images[face], form.format, encoded[face]) / static_cast<double>(faces.size());
    }
    return write_encoded(std::move(encoded),
                         {.width = images[0]->width,
                          .height = images[0]->height,
                          .faces = static_cast<std::uint8_t>(faces.size()),
                          .rms_error = static_cast<float>(std::sqrt(error))},
                         form);
}

void warn_of_clipping(std::span<const glm::vec4> texels, TextureFormat format, const TextureWarning& warn) {
    // Lossy compression leaves values a little outside their range.
    constexpr float slack = 0.05F;
    const bool is_hdr = format::info_of(format).is_hdr;
    const float most = is_hdr ? largest_half_value : 1.0F;
    const float least = format == TextureFormat::Rgba16f ? -most : 0.0F;
    float lowest = least;
    float highest = 1.0F;
    for (const glm::vec4& texel : texels) {
        lowest = std::min({lowest, texel.r, texel.g, texel.b});
        highest = std::max({highest, texel.r, texel.g, texel.b});
    }
    const bool is_too_high = highest > most * (1 + slack);
    if (warn && (is_too_high || lowest < least - slack * highest)) {
        warn(fmt::format("the image has values {} to {:.6g}, which {} cuts off at {}; {}", is_too_high ? "up" : "down",
                         is_too_high ? highest : lowest, to_string(format), is_too_high ? most : least,
                         format == TextureFormat::R16 || (is_hdr && is_too_high) ? "scale them into that range"
                                                                                 : "cook it as rgba16f"));
    }
}

} // namespace kiln::pipeline
