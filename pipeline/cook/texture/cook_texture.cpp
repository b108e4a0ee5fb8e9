#include "cook/texture/cook_texture.hpp"

#include "base/cooked_names.hpp"
#include "base/parallel.hpp"
#include "cook/texture/alpha.hpp"
#include "cook/texture/bump.hpp"
#include "cook/texture/coverage.hpp"
#include "cook/texture/resizing.hpp"
#include "format/texture_formats.hpp"

namespace kiln::pipeline {
namespace {

bool is_color(TextureUse use) {
    return use == TextureUse::Color || use == TextureUse::Cutout;
}

/// What the image's alpha means in that use.
AlphaMode alpha_in_use(const Image& image, TextureUse use, const TextureSettings& settings) {
    if (use == TextureUse::Color || use == TextureUse::Opacity) {
        return settings.alpha ? *settings.alpha : classify_alpha(image);
    }
    return use == TextureUse::Cutout ? AlphaMode::Cutout : AlphaMode::Opaque;
}

bool leaves_unit_range(const Image& image) {
    constexpr float slack = 0.05F;
    return std::ranges::any_of(image.floats, [](const glm::vec4& texel) {
        return std::min({texel.r, texel.g, texel.b}) < -slack || std::max({texel.r, texel.g, texel.b}) > 1 + slack;
    });
}

TextureFormat choose_format(const Image& image, TextureUse use, const TextureSettings& settings) {
    if (use == TextureUse::Height) {
        return TextureFormat::R16;
    }
    const auto or_default = [&settings](std::optional<TextureFormat> own, TextureFormat usual) {
        return own.value_or(settings.format_or(usual));
    };
    if (use == TextureUse::Normal) {
        return or_default(settings.normal_format, TextureFormat::Bc5);
    }
    const auto is_opaque = [&image] { return classify_alpha(image) == AlphaMode::Opaque; };
    if (!image.floats.empty() && (is_color(use) || settings.hdr_format || leaves_unit_range(image))) {
        return or_default(settings.hdr_format,
                          is_color(use) && is_opaque() ? TextureFormat::Bc6h : TextureFormat::Rgba16f);
    }
    const bool one_channel = use == TextureUse::Opacity || (use == TextureUse::Data && is_grey(image) && is_opaque());
    return settings.format_or(one_channel ? TextureFormat::Bc4 : TextureFormat::Bc7);
}

/// Puts what the use reads where the format keeps it.
void arrange_channels(Image& mip, TextureUse use, TextureFormat format, AlphaMode alpha) {
    // BC1 makes a clear texel black, so alpha that is not opacity must not reach it.
    const bool drop_alpha = use == TextureUse::Opacity || (format == TextureFormat::Bc1 && alpha == AlphaMode::Opaque);
    for (std::size_t index = 0; drop_alpha && index < mip.texels.size(); ++index) {
        Texel& texel = mip.texels[index];
        texel = use == TextureUse::Opacity ? Texel{texel[3], texel[3], texel[3], 255}
                                           : Texel{texel[0], texel[1], texel[2], 255};
    }
}

/// No GPU has an sRGB form of the formats with one or two channels.
TexelKind kind_of(TextureUse use, TextureFormat format) {
    const format::TextureFormatInfo& info = format::info_of(format);
    return is_color(use) && (info.has_srgb() || info.is_hdr) ? TexelKind::Color
           : use == TextureUse::Normal                       ? TexelKind::Normal
                                                             : TexelKind::Data;
}

/// Floats may hold a normal's components as they are, from -1 to 1.
void unsign_normals(Image& image) {
    if (std::ranges::any_of(image.floats, [](const glm::vec4& texel) { return std::min(texel.x, texel.y) < -0.05F; })) {
        for (glm::vec4& texel : image.floats) {
            texel = {glm::vec3(texel) * 0.5F + 0.5F, texel.a};
        }
        set_texels_from_floats(image);
    }
}

/// Returns the use that the changed image has.
TextureUse convert_for_use(Image& image, TextureUse use, const TextureSettings& settings) {
    if (use == TextureUse::Opacity) {
        brightness_to_missing_alpha(image);
        image.floats = {};
    } else if (use == TextureUse::Normal) {
        unsign_normals(image);
        if (settings.flip_green) {
            std::ranges::for_each(image.texels, [](Texel& texel) { texel[1] = static_cast<std::uint8_t>(~texel[1]); });
            std::ranges::for_each(image.floats, [](glm::vec4& texel) { texel.g = 1.0F - texel.g; });
        }
    } else if (use == TextureUse::Bump) {
        image = normals_from_heights(image);
    } else if (use == TextureUse::Opaque) {
        std::ranges::for_each(image.texels, [](Texel& texel) { texel[3] = 255; });
        std::ranges::for_each(image.floats, [](glm::vec4& texel) { texel.a = 1.0F; });
    }
    if (is_color(use) || use == TextureUse::Opaque) {
        const bool has_opacity = !image.floats.empty() && alpha_in_use(image, use, settings) != AlphaMode::Opaque;
        std::ranges::for_each(image.floats, [](glm::vec4& texel) { texel.a = std::clamp(texel.a, 0.0F, 1.0F); });
        convert_float_colors(image, has_opacity);
    }
    return use == TextureUse::Bump ? TextureUse::Normal : use == TextureUse::Opaque ? TextureUse::Color : use;
}

/// A heightmap keeps its size, which is that of its terrain.
Bytes cook_heights(Image image, const TextureSettings& settings, const Limits& limits) {
    if (!image.floats.empty()) {
        image.fine_red = parallel_values(image.floats.size(), [&image](std::size_t index) {
            return static_cast<std::uint16_t>(
                portable::nearest_whole(std::clamp(image.floats[index].r, 0.0F, 1.0F) * 65535.0F));
        });
    }
    std::vector<Image> mips(1);
    mips[0] = std::move(image);
    return write_texture({&mips, 1}, {TextureFormat::R16, TexelKind::Data}, settings, limits);
}

Bytes cook_bytes(Image image, TextureUse use, const TextureForm& form, const TextureSettings& settings,
                 const Limits& limits) {
    const AlphaMode alpha = alpha_in_use(image, use, settings);
    const MipSettings filter{form.kind, alpha != AlphaMode::Opaque, alpha == AlphaMode::Cutout};
    if (!image.floats.empty()) {
        const TexelKind kind = is_color(use) ? TexelKind::Color : TexelKind::Data;
        image = to_bytes(to_linear(std::move(image), kind), kind);
    }
    image = fitted_to_format(std::move(image), form.format, settings.max_size, filter);
    std::vector<Image> mips = settings.mips ? make_mips(image, filter) : std::vector<Image>();
    mips.insert(mips.begin(), std::move(image));
    for (Image& mip : mips) {
        arrange_channels(mip, use, form.format, alpha);
    }
    return write_texture(std::span(&std::as_const(mips), 1), form, settings, limits);
}

Bytes cook_floats(Image image, TextureUse use, const TextureForm& form, const TextureSettings& settings,
                  const Limits& limits) {
    const AlphaMode alpha = alpha_in_use(image, use, settings);
    const bool weigh_by_alpha = alpha != AlphaMode::Opaque && is_color(use);
    if (weigh_by_alpha && form.format == TextureFormat::Bc6h) {
        fail(Code::TextureUnusable, "it has transparency, and bc6h has no alpha; use rgba16f, or set alpha to opaque");
    }
    const glm::uvec2 size = stored_size({image.width, image.height}, form.format, settings.max_size);
    const double coverage = coverage_of(image);
    const bool shrinks = std::size_t{size.x} * size.y < image.texels.size();
    std::vector<LinearImage> mips(1);
    mips[0] = to_linear(std::move(image), form.kind);
    mips[0] = resized(std::move(mips[0]), size, weigh_by_alpha);
    while (settings.mips && mips.back().texels.size() > 1) {
        mips.push_back(halved(mips.back(), weigh_by_alpha));
    }
    for (std::size_t mip = shrinks ? 0 : 1; mip < mips.size() && alpha == AlphaMode::Cutout; ++mip) {
        std::vector<glm::vec4>& texels = mips[mip].texels;
        const float scale =
            coverage_scale(texels.size(), [&texels](std::size_t index) { return texels[index].a; }, coverage);
        std::ranges::for_each(texels, [scale](glm::vec4& texel) { texel.a = std::min(texel.a * scale, 1.0F); });
    }
    for (LinearImage& mip : mips) {
        for (glm::vec4& texel : mip.texels) {
            texel = use == TextureUse::Opacity  ? glm::vec4(glm::vec3(texel.a), 1.0F)
                    : use == TextureUse::Normal ? glm::vec4(with_unit_length(texel), texel.a)
                                                : texel;
        }
    }
    return write_texture(std::span(&std::as_const(mips), 1), form, settings, limits);
}

} // namespace

ImageTraits traits_of(Image image, const TextureSettings& settings) {
    ImageTraits traits{.alpha = alpha_in_use(image, TextureUse::Color, settings), .grey = is_grey(image)};
    brightness_to_missing_alpha(image);
    traits.opacity = alpha_in_use(image, TextureUse::Opacity, settings);
    return traits;
}

std::string_view suffix_for(TextureUse use) {
    return texture_suffixes[static_cast<std::size_t>(use)];
}

Bytes cook_texture(Image image, TextureUse use, const TextureSettings& settings, const Limits& limits,
                   const TextureWarning& warn) {
    use = convert_for_use(image, use, settings);
    const TextureFormat format = choose_format(image, use, settings);
    warn_of_clipping(image.floats, format, warn);
    if (use == TextureUse::Height) {
        return cook_heights(std::move(image), settings, limits);
    }
    const auto cook = format::info_of(format).is_hdr ? cook_floats : cook_bytes;
    return cook(std::move(image), use, {format, kind_of(use, format)}, settings, limits);
}

} // namespace kiln::pipeline
