#include "cook/texture/cook_texture.hpp"

#include "base/cooked_names.hpp"
#include "cook/sealing.hpp"
#include "cook/texture/alpha.hpp"
#include "cook/texture/bump.hpp"
#include "cook/texture/encoding/block_encoding.hpp"
#include "cook/texture/mips.hpp"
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

TextureFormat choose_format(const Image& image, TextureUse use, const TextureSettings& settings) {
    if (use == TextureUse::Height) {
        return TextureFormat::R16;
    }
    if (use == TextureUse::Normal) {
        return settings.normal_format.value_or(settings.format.value_or(TextureFormat::Bc5));
    }
    const bool one_channel = use == TextureUse::Opacity ||
                             (use == TextureUse::Data && is_grey(image) && classify_alpha(image) == AlphaMode::Opaque);
    return settings.format.value_or(one_channel ? TextureFormat::Bc4 : TextureFormat::Bc7);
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

/// Each face has all its mips.
Bytes write_texture(std::span<const std::vector<Image>> faces, TextureFormat format, bool srgb, Effort effort,
                    const Limits& limits) {
    const std::vector<Image>& first = faces.front();
    std::size_t payload = 0;
    for (const Image& mip : first) {
        payload += mip_size(format, mip.width, mip.height) * faces.size();
    }
    check_file_size(payload, limits);
    std::vector<Bytes> encoded(first.size());
    for (std::size_t mip = 0; mip < first.size(); ++mip) {
        encoded[mip] = encode_image(first[mip], format, effort);
        for (const std::vector<Image>& face : faces.subspan(1)) {
            const Bytes more = encode_image(face[mip], format, effort);
            encoded[mip].insert(encoded[mip].end(), more.begin(), more.end());
        }
    }
    return format::write_texture({format,
                                  srgb,
                                  first[0].width,
                                  first[0].height,
                                  static_cast<std::uint8_t>(faces.size()),
                                  {encoded.begin(), encoded.end()}});
}

/// No GPU has an sRGB form of the formats with one or two channels.
bool is_srgb(TextureUse use, TextureFormat format) {
    return is_color(use) && format::info_of(format).has_srgb();
}

std::vector<Image> with_mips(Image image, TextureUse use, TextureFormat format, const TextureSettings& settings) {
    const AlphaMode alpha = alpha_in_use(image, use, settings);
    const TexelKind kind = is_srgb(use, format)        ? TexelKind::Color
                           : use == TextureUse::Normal ? TexelKind::Normal
                                                       : TexelKind::Data;
    std::vector<Image> mips;
    if (settings.mips && use != TextureUse::Height) {
        mips = make_mips(image, {kind, alpha != AlphaMode::Opaque, alpha == AlphaMode::Cutout});
    }
    mips.insert(mips.begin(), std::move(image));
    for (Image& mip : mips) {
        arrange_channels(mip, use, format, alpha);
    }
    return mips;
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

Bytes cook_texture(Image image, TextureUse use, const TextureSettings& settings, const Limits& limits) {
    if (use == TextureUse::Opacity) {
        brightness_to_missing_alpha(image);
    }
    if (use == TextureUse::Normal && settings.flip_green) {
        for (Texel& texel : image.texels) {
            texel[1] = static_cast<std::uint8_t>(255 - texel[1]);
        }
    }
    if (use == TextureUse::Bump) {
        image = normals_from_heights(image);
        use = TextureUse::Normal;
    } else if (use == TextureUse::Opaque) {
        std::for_each(image.texels.begin(), image.texels.end(), [](Texel& texel) { texel[3] = 255; });
        use = TextureUse::Color;
    }
    const TextureFormat format = choose_format(image, use, settings);
    const std::vector<Image> mips = with_mips(std::move(image), use, format, settings);
    return write_texture({&mips, 1}, format, is_srgb(use, format), settings.effort, limits);
}

Bytes cook_cube(std::vector<Image> faces, const TextureSettings& settings, const Limits& limits) {
    const TextureFormat format = settings.format.value_or(TextureFormat::Bc7);
    const TextureSettings opaque{.alpha = AlphaMode::Opaque, .mips = settings.mips};
    std::vector<std::vector<Image>> mips(faces.size());
    std::transform(faces.begin(), faces.end(), mips.begin(),
                   [&](Image& face) { return with_mips(std::move(face), TextureUse::Color, format, opaque); });
    return write_texture(mips, format, is_srgb(TextureUse::Color, format), settings.effort, limits);
}

} // namespace kiln::pipeline
