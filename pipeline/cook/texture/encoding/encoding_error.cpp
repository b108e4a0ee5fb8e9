#include "cook/texture/encoding/encoding_error.hpp"

#include <numeric>

#include "base/parallel.hpp"
#include "format/texture_formats.hpp"

namespace kiln::pipeline {
namespace {

constexpr std::uint32_t band_height = 64;

/// Calls `visit` with each band of a mip's rows, and with the number of its first texel. Returns the sum of the
/// results.
template <class Visit>
double sum_over_bands(const Mip& mip, TextureFormat format, Visit visit) {
    std::vector<double> sums((mip.height + band_height - 1) / band_height);
    parallel_for(sums.size(), [&](std::size_t band) {
        const auto top = static_cast<std::uint32_t>(band * band_height);
        const std::uint32_t height = std::min(band_height, mip.height - top);
        sums[band] = visit(Mip{mip.width, height,
                               mip.data.subspan(mip_size(format, mip.width, top), mip_size(format, mip.width, height))},
                           std::size_t{top} * mip.width);
    });
    return std::accumulate(sums.begin(), sums.end(), 0.0);
}

std::span<std::uint8_t> bytes_of(std::span<Texel> texels) {
    return {texels.data()->data(), texels.size_bytes()};
}

double squared_error(std::span<const Texel> decoded, const Texel* source, std::size_t channels, TextureFormat format) {
    std::array<std::uint64_t, 4> sums{};
    for (const Texel& texel : decoded) {
        const bool is_clear = format == TextureFormat::Bc1 && texel[3] == 0;
        for (std::size_t channel = is_clear ? 3 : 0; channel < 4; ++channel) {
            const int miss = texel[channel] - (*source)[channel];
            sums[channel] += static_cast<unsigned>(miss * miss);
        }
        ++source;
    }
    return static_cast<double>(std::accumulate(sums.begin(), sums.begin() + channels, std::uint64_t{0}));
}

} // namespace

Image decode_image(const Mip& mip, const TexelEncoding& encoding) {
    Image image{mip.width, mip.height, std::vector<Texel>(std::size_t{mip.width} * mip.height)};
    if (format::is_astc(encoding.format)) {
        decode_astc(mip, encoding, bytes_of(image.texels));
    } else {
        sum_over_bands(mip, encoding.format, [&](const Mip& band, std::size_t first) {
            decode_mip(encoding.format, band, bytes_of(std::span(image.texels).subspan(first)));
            return 0.0;
        });
    }
    if (encoding.has_y_in_alpha) {
        std::ranges::for_each(image.texels, [](Texel& texel) { texel = {texel[0], texel[3], 0, 255}; });
    }
    return image;
}

std::size_t measured_channels(const Image& source, const TexelEncoding& encoding) {
    const std::size_t channels = encoding.has_y_in_alpha ? 2 : format::info_of(encoding.format).channels;
    const auto is_opaque = [](const Texel& texel) { return texel[3] == 255; };
    return channels == 4 && std::ranges::all_of(source.texels, is_opaque) ? 3 : channels;
}

double mean_squared_error(const Image& source, const TexelEncoding& encoding, ByteSpan encoded) {
    const TextureFormat format = encoding.format;
    if (!format::info_of(format).is_compressed()) {
        return 0.0;
    }
    const std::size_t channels = measured_channels(source, encoding);
    const Mip mip{source.width, source.height, encoded};
    const auto of_band = [&](const Mip& band, std::size_t first) {
        std::vector<Texel> decoded(std::size_t{band.width} * band.height);
        decode_mip(format, band, bytes_of(decoded));
        return squared_error(decoded, &source.texels[first], channels, format);
    };
    const double sum = format::is_astc(format)
                           ? squared_error(decode_image(mip, encoding).texels, source.texels.data(), channels, format)
                           : sum_over_bands(mip, format, of_band);
    return sum / static_cast<double>(channels * source.texels.size());
}

double mean_squared_error(const LinearImage& source, TextureFormat format, ByteSpan encoded) {
    const auto shown = [](const glm::vec4& texel) {
        const glm::vec3 size = glm::abs(glm::vec3(texel));
        return glm::sign(glm::vec3(texel)) * glm::sqrt(size / (1.0F + size)) * 255.0F;
    };
    const double sum =
        sum_over_bands({source.width, source.height, encoded}, format, [&](const Mip& band, std::size_t first) {
            std::vector<glm::vec4> decoded(std::size_t{band.width} * band.height);
            decode_hdr_mip(format, band, decoded);
            double own = 0.0;
            for (std::size_t texel = 0; texel < decoded.size(); ++texel) {
                const glm::vec3 miss = shown(decoded[texel]) - shown(source.texels[first + texel]);
                own += glm::dot(miss, miss);
            }
            return own;
        });
    return sum / static_cast<double>(3 * source.texels.size());
}

} // namespace kiln::pipeline
