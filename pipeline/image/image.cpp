#include "image/image.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/portable_math.hpp"
#include "files/file_sniffing.hpp"
#include "image/readers.hpp"
#include "os/codec_module.hpp"

namespace kiln::pipeline {

Image read_image(ByteSpan file, const Limits& limits) {
    const std::string_view start = as_text(file);
    if (start.starts_with("\x89PNG")) {
        return read_png(file, limits);
    }
    if (start.starts_with("\xFF\xD8")) {
        return read_jpeg(file, limits);
    }
    if (start.starts_with("BM")) {
        return read_bmp(file, limits);
    }
    if (start.starts_with("DDS ")) {
        return read_dds(file, limits);
    }
    if (start.starts_with("8BPS")) {
        return read_psd(file, limits);
    }
    if (start.starts_with("#?")) {
        return read_radiance(file, limits);
    }
    if (start.starts_with("\x76\x2F\x31\x01")) {
        Image image;
        KILN_CODEC(kiln_read_exr)(
            file,
            [&limits](std::uint64_t width, std::uint64_t height) { check_image_size(width, height, limits, true); },
            image);
        set_texels_from_floats(image);
        return image;
    }
    using namespace std::string_view_literals;
    const bool is_webp = start.starts_with("RIFF") && start.substr(0, 12).ends_with("WEBP");
    if (is_webp || start.starts_with("II*\0"sv) || start.starts_with("MM\0*"sv) || start.starts_with("II+\0"sv) ||
        start.starts_with("MM\0+"sv)) {
        Image image;
        (is_webp ? KILN_CODEC(kiln_read_webp) : KILN_CODEC(kiln_read_tiff))(
            file, [&limits](std::uint64_t width, std::uint64_t height) { check_image_size(width, height, limits); },
            image);
        ignore_unused_alpha(image);
        return image;
    }
    if (looks_like_tga(file)) {
        return read_tga(file, limits);
    }
    refuse_wrong_content(file);
    if (const std::string_view content = describe_content(file); content.find("image") != std::string_view::npos) {
        fail(Code::TextureUnusable, "it is {}, which kiln does not read; save it as PNG", content);
    }
    fail_wrong_kind(file,
                    "an image that kiln reads (PNG, JPEG, TGA, BMP, TIFF, WebP, DDS, PSD, OpenEXR or Radiance HDR)");
}

void check_image_size(std::uint64_t width, std::uint64_t height, const Limits& limits, bool has_floats) {
    if (width == 0 || height == 0) {
        fail(Code::FileMalformed, "the image is {} by {} pixels; save it again", width, height);
    }
    limits.image_side.check(std::max(width, height), "pixels along a side");
    limits.memory_bytes.check(width * height * (sizeof(Texel) + (has_floats ? sizeof(glm::vec4) : 0)),
                              "bytes of pixels");
}

void set_texels_from_floats(Image& image) {
    // Sums of many such values stay in a float's range.
    static constexpr float largest = 1e12F;
    constexpr float infinity_stands_for = 65504.0F;
    image.texels.resize(image.floats.size());
    parallel_runs(image.floats.size(), light_run, [&image](std::size_t first, std::size_t end) {
        for (std::size_t index = first; index < end; ++index) {
            for (int channel = 0; channel < 4; ++channel) {
                float& value = image.floats[index][channel];
                value = std::isnan(value)   ? 0.0F
                        : std::isinf(value) ? std::copysign(infinity_stands_for, value)
                                            : std::clamp(value, -largest, largest);
                image.texels[index][channel] =
                    static_cast<std::uint8_t>(portable::nearest_whole(std::clamp(value, 0.0F, 1.0F) * 255.0F));
            }
        }
    });
}

void convert_float_colors(Image& image, bool has_opacity) {
    const bool divides = has_opacity && image.is_premultiplied;
    if (!divides && !image.to_srgb_primaries) {
        return;
    }
    const glm::mat3 matrix = image.to_srgb_primaries.value_or(glm::mat3(1.0F));
    for (glm::vec4& pixel : image.floats) {
        pixel = {matrix * glm::vec3(pixel) / (divides && pixel.a > 0.0F ? std::min(pixel.a, 1.0F) : 1.0F), pixel.a};
    }
    set_texels_from_floats(image);
}

Image blank_image(std::uint32_t width, std::uint32_t height) {
    return {width, height, std::vector<Texel>(std::size_t{width} * height, Texel{0, 0, 0, 255}), {}};
}

void flip_rows(Image& image) {
    const auto row = [&image](std::size_t index) { return image.texels.data() + index * image.width; };
    for (std::size_t top = 0; top < image.height / 2; ++top) {
        std::swap_ranges(row(top), row(top + 1), row(image.height - 1 - top));
    }
}

void ignore_unused_alpha(Image& image) {
    if (std::all_of(image.texels.begin(), image.texels.end(), [](const Texel& texel) { return texel[3] == 0; })) {
        for (Texel& texel : image.texels) {
            texel[3] = 255;
        }
    }
}

} // namespace kiln::pipeline
