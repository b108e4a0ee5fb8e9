#include <png.h>

#include "image/readers.hpp"

namespace kiln::pipeline {
namespace {

/// Deflate cannot shrink data by more than this.
constexpr std::uint64_t best_deflate_ratio = 1032;

[[noreturn]] void on_png_error(png_structp /*png*/, png_const_charp message) {
    fail(Code::FileMalformed, "the PNG is damaged ({}); save it again", message);
}

/// Warnings are about colour profiles and other chunks that kiln does not use.
void on_png_warning(png_structp /*png*/, png_const_charp /*message*/) {}

void on_read(png_structp png, png_bytep destination, std::size_t count) {
    std::memcpy(destination, static_cast<ByteReader*>(png_get_io_ptr(png))->take(count).data(), count);
}

struct PngDecoder {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, on_png_error, on_png_warning);
    png_infop info = png_create_info_struct(png);

    PngDecoder() = default;
    PngDecoder(const PngDecoder&) = delete;
    PngDecoder& operator=(const PngDecoder&) = delete;
    ~PngDecoder() { png_destroy_read_struct(&png, &info, nullptr); }
};

template <class Pixel>
void read_rows(png_structp png, std::vector<Pixel>& pixels, std::size_t width) {
    std::vector<png_bytep> rows;
    for (std::size_t first = 0; first < pixels.size(); first += width) {
        rows.push_back(reinterpret_cast<png_bytep>(&pixels[first]));
    }
    png_read_image(png, rows.data());
}

Bytes encode(png_image description, const void* texels) {
    description.version = PNG_IMAGE_VERSION;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(description);
    Bytes bytes(size);
    if (png_image_write_to_memory(&description, bytes.data(), &size, 0, texels, 0, nullptr) == 0) {
        fail(Code::WriteFailed, "cannot encode a PNG: {}", static_cast<const char*>(description.message));
    }
    bytes.resize(size);
    return bytes;
}

} // namespace

Image read_png(ByteSpan file, const Limits& limits) {
    ByteReader reader(file);
    const PngDecoder decoder;
    png_structp png = decoder.png;
    png_set_read_fn(png, &reader, on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png, decoder.info);
    const std::uint32_t width = png_get_image_width(png, decoder.info);
    const std::uint32_t height = png_get_image_height(png, decoder.info);
    check_image_size(width, height, limits);
    reader.require(png_get_rowbytes(png, decoder.info) * height / best_deflate_ratio);

    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
    png_set_swap(png);
    png_set_interlace_handling(png);
    png_read_update_info(png, decoder.info);

    Image image = blank_image(width, height);
    if (png_get_bit_depth(png, decoder.info) == 8) {
        read_rows(png, image.texels, width);
        return image;
    }
    std::vector<std::array<std::uint16_t, 4>> fine(image.texels.size());
    read_rows(png, fine, width);
    image.fine_red.resize(fine.size());
    for (std::size_t texel = 0; texel < fine.size(); ++texel) {
        image.fine_red[texel] = fine[texel][0];
        for (std::size_t channel = 0; channel < 4; ++channel) {
            image.texels[texel][channel] = static_cast<std::uint8_t>((fine[texel][channel] + 128) / 257);
        }
    }
    return image;
}

Bytes write_png(const Image& image, PngEffort effort) {
    return encode({.width = image.width,
                   .height = image.height,
                   .format = PNG_FORMAT_RGBA,
                   .flags = effort == PngEffort::Quick ? PNG_IMAGE_FLAG_FAST : 0U},
                  image.texels.data());
}

Bytes write_grey_png(std::uint32_t width, std::span<const std::uint16_t> values) {
    return encode(
        {.width = width, .height = static_cast<png_uint_32>(values.size() / width), .format = PNG_FORMAT_LINEAR_Y},
        values.data());
}

} // namespace kiln::pipeline
