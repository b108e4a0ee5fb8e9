// DirectDraw Surface. Only the largest mip of the first image is read.

#include <algorithm>
#include <bit>
#include <cmath>

#include "image/readers.hpp"
#include "kiln/texture.hpp"

namespace kiln::pipeline {
namespace {

enum class DdsEncoding { Masks, Bc1, Bc2, Bc3, Bc4, Bc5, Bc6h, Bc7, Halves };

struct DdsFormat {
    DdsEncoding encoding = DdsEncoding::Masks;
    /// For masks: the bits of a pixel, and those of red, green, blue and alpha. Grey has one mask three times.
    std::uint32_t bits = 0;
    std::array<std::uint64_t, 4> masks{};
    bool is_premultiplied = false;
};

[[noreturn]] void fail_dds_format(std::string_view what) {
    fail(Code::TextureUnusable, "it is a DDS {}, which kiln does not read; save it as PNG", what);
}

/// By its DXGI_FORMAT. The typeless, plain and sRGB forms of one format are neighbours.
DdsFormat format_by_number(std::uint32_t number) {
    using enum DdsEncoding;
    constexpr std::uint64_t word = 0xFFFF;
    struct Known {
        std::uint32_t first;
        std::uint32_t last;
        DdsFormat format;
    };
    constexpr auto known = std::to_array<Known>({
        {10, 10, {Halves}},
        {11, 11, {Masks, 64, {word, word << 16U, word << 32U, word << 48U}}},
        {24, 24, {Masks, 32, {0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000}}},
        {27, 29, {Masks, 32, {0xFF, 0xFF00, 0xFF0000, 0xFF000000}}},
        {48, 49, {Masks, 16, {0xFF, 0xFF00, 0, 0}}},
        {56, 56, {Masks, 16, {word, word, word, 0}}},
        {60, 61, {Masks, 8, {0xFF, 0xFF, 0xFF, 0}}},
        {70, 72, {Bc1}},
        {73, 75, {Bc2}},
        {76, 78, {Bc3}},
        {79, 80, {Bc4}},
        {82, 83, {Bc5}},
        {85, 85, {Masks, 16, {0xF800, 0x7E0, 0x1F, 0}}},
        {87, 87, {Masks, 32, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}}},
        {88, 88, {Masks, 32, {0xFF0000, 0xFF00, 0xFF, 0}}},
        {90, 91, {Masks, 32, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}}},
        {92, 93, {Masks, 32, {0xFF0000, 0xFF00, 0xFF, 0}}},
        {94, 95, {Bc6h}},
        {97, 99, {Bc7}},
    });
    const auto* found =
        std::ranges::find_if(known, [number](const Known& one) { return one.first <= number && number <= one.last; });
    if (found == known.end()) {
        fail_dds_format(fmt::format("of DXGI format {}", number));
    }
    return found->format;
}

DdsFormat format_by_code(std::string_view code) {
    using enum DdsEncoding;
    constexpr auto known = std::to_array<std::pair<std::string_view, DdsEncoding>>({{"DXT1", Bc1},
                                                                                    {"DXT2", Bc2},
                                                                                    {"DXT3", Bc2},
                                                                                    {"DXT4", Bc3},
                                                                                    {"DXT5", Bc3},
                                                                                    {"ATI1", Bc4},
                                                                                    {"BC4U", Bc4},
                                                                                    {"ATI2", Bc5},
                                                                                    {"BC5U", Bc5}});
    for (const auto& [name, encoding] : known) {
        if (name == code) {
            return {.encoding = encoding, .is_premultiplied = code == "DXT2" || code == "DXT4"};
        }
    }
    fail_dds_format(code[1] == '\0' ? "with signed or floating-point channels" : fmt::format("of format '{}'", code));
}

/// Leaves the reader at the pixels.
DdsFormat read_dds_format(ByteReader& reader) {
    constexpr std::size_t pixel_flags_offset = 80;
    constexpr std::uint32_t has_alpha = 0x3;
    constexpr std::uint32_t has_code = 0x4;
    constexpr std::uint32_t is_grey = 0x20000;
    constexpr std::uint32_t is_cube_or_volume = 0x200200;
    reader.seek(pixel_flags_offset);
    const auto flags = reader.read<std::uint32_t>();
    const std::string_view code = as_text(reader.take(4));
    const auto bits = reader.read<std::uint32_t>();
    const auto masks = reader.read<std::array<std::uint32_t, 4>>();
    if ((reader.read<std::array<std::uint32_t, 5>>()[1] & is_cube_or_volume) != 0) {
        fail_dds_format("with a cube map or a volume");
    }
    if ((flags & has_code) != 0 && code == "DX10") {
        const auto extension = reader.read<std::array<std::uint32_t, 5>>();
        DdsFormat format = format_by_number(extension[0]);
        format.is_premultiplied = (extension[4] & 7U) == 2;
        return format;
    }
    if ((flags & has_code) != 0) {
        return format_by_code(code);
    }
    if (bits == 0 || bits > 32 || bits % 8 != 0 || (flags & 0xC0220U) != 0) {
        fail_dds_format("with a palette, YUV or signed channels");
    }
    const bool grey = (flags & is_grey) != 0;
    if (std::uint64_t{masks[0]} >> bits != 0 || ((flags & has_alpha) != 0 && std::uint64_t{masks[3]} >> bits != 0)) {
        // Pillow writes such masks for grey, whose bytes are in the usual order.
        if (!grey || bits > 16) {
            fail_dds_format("whose masks lie outside its pixels");
        }
        return {DdsEncoding::Masks, bits, {0xFF, 0xFF, 0xFF, bits == 16 ? 0xFF00U : 0U}};
    }
    return {DdsEncoding::Masks,
            bits,
            {masks[0], masks[grey ? 0 : 1], masks[grey ? 0 : 2], (flags & has_alpha) != 0 ? masks[3] : 0}};
}

void decode_masks(ByteSpan pixels, const DdsFormat& format, Image& image) {
    const std::size_t size = format.bits / 8;
    image.fine_red.resize(std::popcount(format.masks[0]) > 8 ? image.texels.size() : 0);
    for (std::size_t index = 0; index < image.texels.size(); ++index) {
        std::uint64_t pixel = 0;
        std::memcpy(&pixel, &pixels[index * size], size);
        const auto scaled = [pixel](std::uint64_t mask, std::uint64_t most) {
            const std::uint64_t range = mask >> std::countr_zero(mask);
            return (((pixel & mask) >> std::countr_zero(mask)) * most + range / 2) / range;
        };
        for (std::size_t channel = 0; channel < 4; ++channel) {
            if (format.masks[channel] != 0) {
                image.texels[index][channel] = static_cast<std::uint8_t>(scaled(format.masks[channel], 255));
            }
        }
        if (!image.fine_red.empty()) {
            image.fine_red[index] = static_cast<std::uint16_t>(scaled(format.masks[0], 65535));
        }
    }
}

void decode_as(TextureFormat format, ByteSpan blocks, Image& image) {
    decode_mip(format, {image.width, image.height, blocks},
               {image.texels.data()->data(), image.texels.size() * sizeof(Texel)});
}

/// BC2 and BC3 have eight bytes of alpha, and then a BC1 block that always has four colours.
void decode_with_alpha(ByteSpan blocks, bool is_explicit, Image& image) {
    constexpr std::size_t half = 8;
    Bytes colors;
    Bytes alphas;
    for (std::size_t start = 0; start < blocks.size(); start += 2 * half) {
        append(alphas, load<std::uint64_t>(&blocks[start]));
        const auto [first, second] = load<std::array<std::uint16_t, 2>>(&blocks[start + half]);
        const auto indices = load<std::uint32_t>(&blocks[start + half + 4]);
        append(colors, std::array{std::max(first, second), std::min(first, second)});
        append(colors, first > second ? indices : first < second ? indices ^ 0x55555555U : 0U);
    }
    Image alpha = image;
    decode_as(TextureFormat::Bc4, alphas, alpha);
    decode_as(TextureFormat::Bc1, colors, image);
    const std::size_t blocks_per_row = (image.width + 3) / 4;
    for (std::size_t index = 0; index < image.texels.size(); ++index) {
        const std::size_t x = index % image.width;
        const std::size_t y = index / image.width;
        const auto nibbles = load<std::uint64_t>(&alphas[half * (y / 4 * blocks_per_row + x / 4)]);
        image.texels[index][3] = is_explicit
                                     ? static_cast<std::uint8_t>(17 * (nibbles >> 4 * (y % 4 * 4 + x % 4) & 15U))
                                     : alpha.texels[index][0];
    }
}

Image read_dds_floats(ByteReader& reader, std::uint32_t width, std::uint32_t height, TextureFormat format) {
    const ByteSpan data = reader.take(mip_size(format, width, height));
    Image image{.width = width, .height = height, .floats = std::vector<glm::vec4>(std::size_t{width} * height)};
    decode_hdr_mip(format, {width, height, data}, image.floats);
    set_texels_from_floats(image);
    return image;
}

} // namespace

Image read_dds(ByteSpan file, const Limits& limits) {
    using enum DdsEncoding;
    constexpr std::size_t size_offset = 12;
    ByteReader reader(file);
    reader.seek(size_offset);
    const auto [height, width] = reader.read<std::array<std::uint32_t, 2>>();
    const DdsFormat format = read_dds_format(reader);
    const DdsEncoding encoding = format.encoding;
    const bool has_floats = encoding == Bc6h || encoding == Halves;
    check_image_size(width, height, limits, has_floats);
    if (has_floats) {
        return read_dds_floats(reader, width, height, encoding == Bc6h ? TextureFormat::Bc6h : TextureFormat::Rgba16f);
    }
    const ByteSpan data = reader.take(
        encoding == Masks
            ? std::size_t{width} * height * format.bits / 8
            : mip_size(encoding == Bc1 || encoding == Bc4 ? TextureFormat::Bc1 : TextureFormat::Bc7, width, height));
    Image image = blank_image(width, height);
    if (encoding == Masks) {
        decode_masks(data, format, image);
        ignore_unused_alpha(image);
    } else if (encoding == Bc2 || encoding == Bc3) {
        decode_with_alpha(data, encoding == Bc2, image);
    } else {
        decode_as(encoding == Bc1   ? TextureFormat::Bc1
                  : encoding == Bc4 ? TextureFormat::Bc4
                  : encoding == Bc5 ? TextureFormat::Bc5
                                    : TextureFormat::Bc7,
                  data, image);
    }
    // One channel is grey, and two are the x and y of a normal.
    const bool has_two = encoding == Bc5 || (encoding == Masks && format.masks[1] != 0 && format.masks[2] == 0);
    for (std::size_t index = 0; (encoding == Bc4 || has_two) && index < image.texels.size(); ++index) {
        Texel& texel = image.texels[index];
        const double x = texel[0] / 127.5 - 1;
        const double y = texel[1] / 127.5 - 1;
        texel[1] = has_two ? texel[1] : texel[0];
        texel[2] =
            has_two ? static_cast<std::uint8_t>(128 + 127.4 * std::sqrt(std::max(1 - x * x - y * y, 0.0))) : texel[0];
    }
    if (format.is_premultiplied) {
        divide_by_alpha(image);
    }
    return image;
}

} // namespace kiln::pipeline
