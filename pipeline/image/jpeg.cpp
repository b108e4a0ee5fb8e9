// jpeglib.h needs FILE declared before it, and jerror.h needs jpeglib.h.
#include <cstdio>

#include <jpeglib.h>

#include <jerror.h>

#include "image/readers.hpp"

namespace kiln::pipeline {
namespace {

[[noreturn]] void on_error(j_common_ptr decoder) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    decoder->err->format_message(decoder, message.data());
    fail(Code::FileMalformed, "the JPEG is damaged ({}); save it again", message.data());
}

/// libjpeg paints what is missing grey and only warns; here that is a failure.
void on_message(j_common_ptr decoder, int level) {
    const int code = decoder->err->msg_code;
    if (level < 0 && code == JWRN_JPEG_EOF) {
        fail_truncated(*static_cast<const std::size_t*>(decoder->client_data));
    }
    if (level < 0 && (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)) {
        on_error(decoder);
    }
}

struct JpegDecoder {
    jpeg_error_mgr errors{};
    jpeg_decompress_struct state{};
    std::size_t file_size = 0;

    explicit JpegDecoder(ByteSpan file) : file_size(file.size()) {
        state.err = jpeg_std_error(&errors);
        errors.error_exit = on_error;
        errors.emit_message = on_message;
        state.client_data = &file_size;
        jpeg_create_decompress(&state);
        jpeg_mem_src(&state, reinterpret_cast<const unsigned char*>(file.data()),
                     static_cast<std::uint32_t>(std::min<std::uint64_t>(file.size(), UINT32_MAX)));
    }
    JpegDecoder(const JpegDecoder&) = delete;
    JpegDecoder& operator=(const JpegDecoder&) = delete;
    ~JpegDecoder() { jpeg_destroy_decompress(&state); }
};

/// Photoshop, which writes nearly all such files, stores the inks inverted.
void inks_to_colors(Image& image, bool inverted) {
    for (Texel& texel : image.texels) {
        const auto light = [&](std::size_t channel) { return inverted ? texel[channel] : 255 - texel[channel]; };
        for (std::size_t channel = 0; channel < 3; ++channel) {
            texel[channel] = static_cast<std::uint8_t>((light(channel) * light(3) + 127) / 255);
        }
        texel[3] = 255;
    }
}

} // namespace

Image read_jpeg(ByteSpan file, const Limits& limits) {
    JpegDecoder decoder(file);
    jpeg_decompress_struct& state = decoder.state;
    jpeg_read_header(&state, TRUE);
    check_image_size(state.image_width, state.image_height, limits);
    const bool inks = state.num_components == 4;
    state.out_color_space = inks ? JCS_CMYK : JCS_EXT_RGBA;
    // The one transform whose SIMD and plain versions give the same pixels.
    state.dct_method = JDCT_ISLOW;
    jpeg_start_decompress(&state);

    // It grows as rows arrive, so a header that promises more than the file holds takes little memory.
    Image image{state.output_width, state.output_height, {}, {}};
    while (state.output_scanline < state.output_height) {
        image.texels.resize(image.texels.size() + image.width);
        auto* row = reinterpret_cast<JSAMPROW>(&image.texels[image.texels.size() - image.width]);
        jpeg_read_scanlines(&state, &row, 1);
    }
    if (inks) {
        inks_to_colors(image, state.saw_Adobe_marker != FALSE);
    }
    return image;
}

} // namespace kiln::pipeline
