#include "base/paths.hpp"
#include "export/exporting.hpp"
#include "export/texture_containers.hpp"
#include "export/texture_image.hpp"
#include "files/cooked_tree.hpp"
#include "format/texture_formats.hpp"

namespace kiln::pipeline {
namespace {

/// A cube's faces are side by side.
Bytes png_of(const Texture& texture, std::size_t mip) {
    const Mip stored = texture.mip(mip);
    if (texture.format() == TextureFormat::R16 && texture.face_count() == 1) {
        std::vector<std::uint16_t> values(stored.data.size() / 2);
        std::memcpy(values.data(), stored.data.data(), stored.data.size());
        return write_grey_png(stored.width, values);
    }
    Image strip{static_cast<std::uint32_t>(stored.width * texture.face_count()), stored.height};
    strip.texels.resize(std::size_t{strip.width} * strip.height);
    for (std::size_t face = 0; face < texture.face_count(); ++face) {
        const Image image = decode_texture(texture, mip, face);
        for (std::size_t row = 0; row < image.height; ++row) {
            std::copy_n(&image.texels[row * image.width], image.width,
                        &strip.texels[row * strip.width + face * image.width]);
        }
    }
    return write_png(strip);
}

} // namespace

ExportedFile export_texture(const ExportOptions& options, Diagnostics& diagnostics) {
    const Texture texture = require(Texture::open(CookedTree(options.model).file()));
    if (options.lod >= texture.mip_count()) {
        fail(Code::CookedFile, "it has no mip {}; its last is {}", options.lod, texture.mip_count() - 1);
    }
    const std::string extension = extension_of(options.output.string());
    if (extension == "png" && format::info_of(texture.format()).is_hdr) {
        diagnostics.warn(Code::FeatureDropped, "a PNG cuts off HDR values at white; .ktx2 and .dds keep them");
    }
    const format::TextureFormatInfo& info = format::info_of(texture.format());
    if (extension != "png" && !info.has_srgb() && !info.is_hdr && holds_color(texture)) {
        diagnostics.warn(
            Code::FeatureDropped,
            fmt::format("its colours are sRGB, and {} has no sRGB form; the shader must decode them", info.name));
    }
    if (const Mip top = texture.mip(options.lod);
        extension != "png" && (top.width % info.block_side != 0 || top.height % info.block_side != 0)) {
        diagnostics.warn(
            Code::FeatureDropped,
            fmt::format("its first mip is {}×{}, which is not whole blocks; Direct3D 11 and WebGPU refuse that, so "
                        "cook it at that size with max_size",
                        top.width, top.height));
    }
    const Bytes file = (extension == "ktx2"  ? write_ktx2
                        : extension == "dds" ? write_dds
                                             : png_of)(texture, options.lod);
    return {options.output, std::string(as_text(file))};
}

} // namespace kiln::pipeline
