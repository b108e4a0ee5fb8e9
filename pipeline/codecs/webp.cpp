#include <webp/decode.h>

#include "image/readers.hpp"

namespace kiln::pipeline {

void kiln_read_webp(ByteSpan file, const SizeCheck& check_size, Image& image) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(file.data());
    constexpr std::size_t riff_header_size = 8;
    ByteReader(file).require(riff_header_size);
    ByteReader(file).require(riff_header_size + load<std::uint32_t>(&file[4]));
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(bytes, file.size(), &features) != VP8_STATUS_OK) {
        fail(Code::FileMalformed, "the WebP's header is damaged; save it again");
    }
    if (features.has_animation != 0) {
        fail(Code::TextureUnusable, "it is an animated WebP; save one frame of it as an image");
    }
    check_size(features.width, features.height);
    image.width = features.width;
    image.height = features.height;
    image.texels.resize(std::size_t{image.width} * image.height);
    if (WebPDecodeRGBAInto(bytes, file.size(), image.texels.data()->data(), image.texels.size() * sizeof(Texel),
                           features.width * int{sizeof(Texel)}) == nullptr) {
        fail(Code::FileMalformed, "the WebP is damaged; save it again");
    }
}

} // namespace kiln::pipeline
