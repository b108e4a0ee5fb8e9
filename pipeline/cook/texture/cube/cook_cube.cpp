#include "cook/texture/cube/cook_cube.hpp"

#include <bit>

#include "cook/texture/cube/panorama.hpp"
#include "cook/texture/cube/prefilter.hpp"
#include "cook/texture/resizing.hpp"
#include "format/irradiance.hpp"
#include "format/texture_formats.hpp"

namespace kiln::pipeline {
namespace {

/// The smallest prefiltered mip, for a roughness of 1, still needs some texels to show where the light comes from.
constexpr std::uint32_t least_prefiltered_side = 8;
/// The side of the faces from which the irradiance is summed.
constexpr std::uint32_t irradiance_side = 128;

Cube to_cube(std::vector<Image> images, TextureFormat format, const TextureSettings& settings) {
    const std::uint32_t max_side = settings.max_size;
    const auto opaque_light = [](Image& image) {
        convert_float_colors(image, false);
        LinearImage light = to_linear(std::move(image), TexelKind::Color);
        for (glm::vec4& texel : light.texels) {
            texel = {glm::max(glm::vec3(texel), 0.0F), 1.0F};
        }
        return light;
    };
    if (images.size() == 1) {
        // The power of two that is nearest to a quarter of the way round.
        const std::uint32_t side = std::bit_floor(std::max(images[0].width * 3 / 8, 1U));
        return cube_from_panorama(opaque_light(images[0]), stored_size(glm::uvec2(side), format, max_side).x,
                                  settings.rotation);
    }
    const glm::uvec2 size = stored_size(glm::uvec2(images[0].width), format, max_side);
    Cube cube;
    std::ranges::transform(images, cube.begin(), [&](Image& face) { return resized(opaque_light(face), size); });
    return cube;
}

format::Irradiance irradiance_of(const Cube& cube) {
    format::IrradianceSum sum;
    for (std::size_t face = 0; face < cube.size(); ++face) {
        const std::uint32_t side = std::min(cube[face].width, irradiance_side);
        const LinearImage small = resized(cube[face], glm::uvec2(side));
        for (std::size_t texel = 0; texel < small.texels.size(); ++texel) {
            sum.add(ray_through(face, texel, side), small.texels[texel]);
        }
    }
    return sum.result();
}

std::array<std::vector<LinearImage>, 6> with_mips(Cube cube, bool has_mips, bool is_prefiltered) {
    std::array<std::vector<LinearImage>, 6> faces;
    const std::uint32_t side = cube[0].width;
    const std::optional<Prefilter> prefilter = is_prefiltered ? std::optional<Prefilter>(cube) : std::nullopt;
    const auto count = static_cast<std::uint32_t>(
        !has_mips ? 1 : std::bit_width(is_prefiltered ? std::max(side / least_prefiltered_side, 2U) : side));
    for (std::size_t face = 0; face < faces.size(); ++face) {
        faces[face].push_back(std::move(cube[face]));
        for (std::uint32_t mip = 1; mip < count; ++mip) {
            const float roughness = static_cast<float>(mip) / static_cast<float>(count - 1);
            faces[face].push_back(prefilter ? prefilter->face(face, side >> mip, roughness)
                                            : halved(faces[face].back()));
        }
    }
    return faces;
}

/// Six faces of bytes with plain mips need no floats, which take four times the memory.
Bytes cook_plain_cube(std::vector<Image> images, TextureFormat format, const TextureSettings& settings,
                      const Limits& limits) {
    const MipSettings filter{format::info_of(format).has_srgb() ? TexelKind::Color : TexelKind::Data};
    std::array<std::vector<Image>, 6> faces;
    Cube small;
    for (std::size_t face = 0; face < faces.size(); ++face) {
        std::ranges::for_each(images[face].texels, [](Texel& texel) { texel[3] = 255; });
        Image image = fitted_to_format(std::move(images[face]), format, settings.max_size, filter);
        small[face] = to_linear(fitted_to_format(image, TextureFormat::Rgba8, irradiance_side, {}), TexelKind::Color);
        faces[face] = settings.mips ? make_mips(image, filter) : std::vector<Image>();
        faces[face].insert(faces[face].begin(), std::move(image));
    }
    const format::Irradiance irradiance = irradiance_of(small);
    return write_texture(faces, {format, filter.kind, false, irradiance}, settings, limits);
}

} // namespace

Bytes cook_cube(std::vector<Image> images, const TextureSettings& settings, const Limits& limits,
                const TextureWarning& warn) {
    const bool is_hdr = std::ranges::any_of(images, [](const Image& image) { return !image.floats.empty(); });
    const TextureFormat format = is_hdr ? settings.hdr_format.value_or(settings.format_or(TextureFormat::Bc6h))
                                        : settings.format_or(TextureFormat::Bc7);
    if (images.size() > 1 && settings.rotation != 0.0F) {
        fail(Code::Config, "only a panorama has a 'rotation'; remove it from this cube of six faces");
    }
    const bool may_prefilter = settings.mips && settings.prefilter.value_or(is_hdr || images.size() == 1);
    if (images.size() > 1 && !is_hdr && !may_prefilter && !format::info_of(format).is_hdr) {
        return cook_plain_cube(std::move(images), format, settings, limits);
    }
    Cube cube = to_cube(std::move(images), format, settings);
    const auto brightest = [](const LinearImage& face) {
        return std::ranges::max(face.texels, {}, [](const glm::vec4& one) { return std::max({one.r, one.g, one.b}); });
    };
    std::array<glm::vec4, 6> peaks{};
    std::ranges::transform(cube, peaks.begin(), brightest);
    warn_of_clipping(peaks, format, warn);

    const format::Irradiance irradiance = irradiance_of(cube);
    TextureForm form{format, TexelKind::Color, may_prefilter && cube[0].width > 1, irradiance};
    std::array<std::vector<LinearImage>, 6> faces = with_mips(std::move(cube), settings.mips, form.is_prefiltered);
    if (format::info_of(format).is_hdr) {
        return write_texture(faces, form, settings, limits);
    }
    std::array<std::vector<Image>, 6> coded;
    for (std::size_t face = 0; face < faces.size(); ++face) {
        for (const LinearImage& mip : std::exchange(faces[face], {})) {
            coded[face].push_back(to_bytes(mip, TexelKind::Color));
        }
    }
    form.kind = format::info_of(format).has_srgb() ? TexelKind::Color : TexelKind::Data;
    return write_texture(coded, form, settings, limits);
}

} // namespace kiln::pipeline
