#include "kiln-gl/preview/picture_output.hpp"
#include <cstring>
#include "cli/console.hpp"
#include "files/signature.hpp"

namespace kiln::tool {

namespace {

/// What `--json` prints.
constexpr auto counts = std::to_array<std::pair<std::string_view, std::uint64_t FrameStats::*>>(
    {{"draw_calls", &FrameStats::draw_calls},
     {"instances", &FrameStats::instances},
     {"triangles", &FrameStats::triangles},
     {"mesh_uploads", &FrameStats::mesh_uploads},
     {"texture_uploads", &FrameStats::texture_uploads},
     {"bytes_uploaded", &FrameStats::bytes_uploaded}});

} // namespace

pipeline::Image to_image(const Picture& picture) {
    pipeline::Image image{picture.size.x, picture.size.y, std::vector<pipeline::Texel>(picture.rgba.size() / 4), {}};
    std::memcpy(image.texels.data(), picture.rgba.data(), picture.rgba.size());
    return image;
}

DynamicTexture to_texture(const pipeline::Image& image) {
    DynamicTexture texture = pipeline::require(DynamicTexture::create(image.width, image.height));
    pipeline::require(texture.set_texels({image.texels.front().data(), 4 * image.texels.size()}));
    return texture;
}

void paste(const pipeline::Image& part, glm::uvec2 corner, pipeline::Image& whole) {
    for (std::size_t row = 0; row < part.height; ++row) {
        std::copy_n(&part.texels[row * part.width], part.width,
                    &whole.texels[(corner.y + row) * whole.width + corner.x]);
    }
}

void add_counts(const FrameStats& frame, FrameStats& sums) {
    for (const auto& [name, member] : counts) {
        sums.*member += frame.*member;
    }
}

void write_picture(const PictureOptions& options, const OpenAssets& assets, const pipeline::Image& image,
                   const FrameStats& stats) {
    assets.warn_of_unused_settings();
    // Only now is it known which images the model uses.
    pipeline::OverwritePolicy policy = options.policy;
    policy.inputs = assets.inputs();
    policy.check({options.output, pipeline::OutputKind::Render});
    const pipeline::Bytes png = pipeline::write_png(image, pipeline::PngEffort::Small);
    write_result(options.output, pipeline::with_signature(std::string(pipeline::as_text(png)), "render"));
    if (options.as_json) {
        for (const auto& [name, member] : counts) {
            fmt::print("{}\n  \"{}\": {}", name == counts.front().first ? "{" : ",", name, stats.*member);
        }
        fmt::print("\n}}\n");
    }
}

} // namespace kiln::tool
