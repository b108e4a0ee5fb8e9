#include "kiln-gl/preview/texture_picture.hpp"

#include <glm/gtc/color_space.hpp>

#include "cli/console.hpp"
#include "cook/texture/mips.hpp"
#include "diff/describe.hpp"
#include "export/texture_image.hpp"
#include "format/texture_formats.hpp"
#include "kiln-gl/preview/picture_output.hpp"

namespace kiln::tool {
namespace {

pipeline::Image exposed_face(const Texture& texture, std::size_t mip, std::size_t face, float stops) {
    pipeline::Image image = pipeline::decode_texture(texture, mip, face);
    if (std::vector<glm::vec4> light(stops == 0.0F ? 0 : image.texels.size());
        !light.empty() && decode_hdr_mip(texture.format(), texture.mip(mip, face), light)) {
        for (std::size_t index = 0; index < light.size(); ++index) {
            const glm::vec3 linear = glm::vec3(light[index]) * std::exp2(stops);
            const glm::u8vec3 bytes(
                glm::round(255.0F * glm::convertLinearToSRGB(glm::mix(linear, glm::vec3(0.0F), glm::isnan(linear)))));
            image.texels[index] = {bytes.r, bytes.g, bytes.b, image.texels[index][3]};
        }
    }
    return image;
}

pipeline::Image unfolded(const Texture& texture, std::size_t mip, float stops) {
    constexpr std::array<glm::uvec2, 6> cells = {{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}}};
    const glm::uvec2 size(texture.mip(mip).width, texture.mip(mip).height);
    pipeline::Image cross{4 * size.x, 3 * size.y, std::vector<pipeline::Texel>(std::size_t{12} * size.x * size.y)};
    for (std::size_t face = 0; face < cells.size(); ++face) {
        paste(exposed_face(texture, mip, face, stops), cells[face] * size, cross);
    }
    return cross;
}

} // namespace

pipeline::Image texture_picture(const Texture& texture, std::size_t mip, std::size_t channel, float stops) {
    constexpr std::size_t first_single = 2;
    if (mip >= texture.mip_count()) {
        pipeline::fail(pipeline::Code::CookedFile, "it has no mip {}; its last is {}", mip, texture.mip_count() - 1);
    }
    pipeline::Image image =
        texture.face_count() > 1 ? unfolded(texture, mip, stops) : exposed_face(texture, mip, 0, stops);
    for (pipeline::Texel& texel : std::span(image.texels).first(channel == 0 ? 0 : image.texels.size())) {
        if (channel >= first_single) {
            texel.fill(std::uint8_t{texel[channel - first_single]});
        }
        texel[3] = 255;
    }
    return image;
}

pipeline::Image texture_thumbnail(const Texture& texture, std::uint32_t side) {
    const bool is_cube = texture.face_count() > 1;
    const auto is_large = [side](const auto& image) { return std::max(image.width, image.height) > side; };
    std::size_t mip = 0;
    while (mip + 1 < texture.mip_count() && is_large(texture.mip(mip))) {
        ++mip;
    }
    pipeline::Image image = is_cube ? unfolded(texture, mip, 0.0F) : pipeline::decode_texture(texture, mip, 0);
    if (is_large(image)) {
        std::vector<pipeline::Image> smaller = pipeline::make_mips(image, {});
        image = std::move(*std::ranges::find_if_not(smaller, is_large));
    }
    return image;
}

std::vector<std::string> texture_facts(const Texture& texture) {
    const bool is_normal_map = pipeline::is_normal_map(texture);
    std::vector<std::string> facts = {
        fmt::format("{}×{}{} {}, {}", texture.width(), texture.height(), texture.face_count() > 1 ? " cube" : "",
                    to_string(texture.format()), counted(texture.mip_count(), "mip")),
        fmt::format("{}, {}, {}",
                    is_normal_map    ? "normals"
                    : texture.srgb() ? "sRGB"
                                     : "linear",
                    counted(is_normal_map ? 2 : format::info_of(texture.format()).channels, "channel"),
                    readable_size(texture.file().bytes().size()))};
    if (const std::optional<float> error = texture.rms_error()) {
        const pipeline::Json psnr = pipeline::describe_psnr(*error);
        facts.push_back(psnr.is_number() ? fmt::format("PSNR {:.1f} dB", psnr.get<double>()) : "lossless");
    }
    return facts;
}

} // namespace kiln::tool
