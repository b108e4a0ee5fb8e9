#include <algorithm>

#include "image/readers.hpp"

namespace kiln::pipeline {
namespace {

constexpr std::size_t header_size = 18;
constexpr int longest_run = 128;

enum class Pixels { Mapped = 1, Color = 2, Grey = 3 };

struct TgaHeader {
    std::size_t comment_size = 0;
    int map_kind = 0;
    int image_kind = 0;
    std::size_t map_first = 0;
    std::size_t map_size = 0;
    int map_bits = 0;
    std::uint16_t width = 0;
    std::uint16_t height = 0;
    int bits = 0;
    int flags = 0;

    [[nodiscard]] Pixels pixels() const { return static_cast<Pixels>(image_kind & 3); }
    [[nodiscard]] bool run_length() const { return (image_kind & 8) != 0; }
    [[nodiscard]] bool has_alpha_bits() const { return (flags & 15) != 0; }
    [[nodiscard]] bool from_right() const { return (flags & 16) != 0; }
    [[nodiscard]] bool from_top() const { return (flags & 32) != 0; }
};

TgaHeader read_tga_header(ByteReader& reader) {
    TgaHeader header;
    header.comment_size = reader.read<std::uint8_t>();
    header.map_kind = reader.read<std::uint8_t>();
    header.image_kind = reader.read<std::uint8_t>();
    header.map_first = reader.read<std::uint16_t>();
    header.map_size = reader.read<std::uint16_t>();
    header.map_bits = reader.read<std::uint8_t>();
    reader.take(4); // Where on a screen the image goes.
    header.width = reader.read<std::uint16_t>();
    header.height = reader.read<std::uint16_t>();
    header.bits = reader.read<std::uint8_t>();
    header.flags = reader.read<std::uint8_t>();
    return header;
}

bool is_color_depth(int bits) {
    return bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

Texel read_color(ByteReader& reader, int bits, const TgaHeader& header) {
    if (bits <= 16) {
        const int word = reader.read<std::uint16_t>();
        const auto five = [word](int shift) {
            return static_cast<std::uint8_t>(format::widen_to_byte(word >> shift & 31, 5));
        };
        const bool clear = bits == 16 && header.has_alpha_bits() && word >> 15 == 0;
        return {five(10), five(5), five(0), static_cast<std::uint8_t>(clear ? 0 : 255)};
    }
    const auto [blue, green, red] = reader.read<std::array<std::uint8_t, 3>>();
    return {red, green, blue, bits == 32 ? reader.read<std::uint8_t>() : std::uint8_t{255}};
}

Texel read_pixel(ByteReader& reader, const TgaHeader& header, const std::vector<Texel>& map) {
    if (header.pixels() == Pixels::Color) {
        return read_color(reader, header.bits, header);
    }
    if (header.pixels() == Pixels::Grey) {
        const auto grey = reader.read<std::uint8_t>();
        return {grey, grey, grey, header.bits == 16 ? reader.read<std::uint8_t>() : std::uint8_t{255}};
    }
    const std::size_t index = header.bits == 16 ? reader.read<std::uint16_t>() : reader.read<std::uint8_t>();
    if (index - header.map_first >= map.size()) {
        fail(Code::FileMalformed, "the TGA uses a colour outside its palette at offset {}; save it again",
             reader.offset());
    }
    return map[index - header.map_first];
}

} // namespace

bool looks_like_tga(ByteSpan file) {
    if (file.size() < header_size) {
        return false;
    }
    ByteReader reader(file);
    const TgaHeader header = read_tga_header(reader);
    const bool depth_fits =
        header.pixels() == Pixels::Color ? is_color_depth(header.bits) : header.bits == 8 || header.bits == 16;
    const bool map_fits = header.map_kind == 1 ? is_color_depth(header.map_bits)
                                               : header.map_kind == 0 && header.pixels() != Pixels::Mapped;
    return (header.image_kind & ~11) == 0 && (header.image_kind & 3) != 0 && depth_fits && map_fits;
}

Image read_tga(ByteSpan file, const Limits& limits) {
    ByteReader reader(file);
    const TgaHeader header = read_tga_header(reader);
    check_image_size(header.width, header.height, limits);
    reader.take(header.comment_size);
    std::vector<Texel> map(header.map_kind == 1 ? header.map_size : 0);
    std::generate(map.begin(), map.end(), [&] { return read_color(reader, header.map_bits, header); });
    reader.require(std::size_t{header.width} * header.height / (header.run_length() ? longest_run : 1));

    Image image = blank_image(header.width, header.height);
    for (auto texel = image.texels.begin(); texel != image.texels.end();) {
        const int packet = header.run_length() ? reader.read<std::uint8_t>() : 0;
        const auto count = std::min<std::ptrdiff_t>(packet % longest_run + 1, image.texels.end() - texel);
        texel = packet >= longest_run ? std::fill_n(texel, count, read_pixel(reader, header, map))
                                      : std::generate_n(texel, count, [&] { return read_pixel(reader, header, map); });
    }
    if (header.from_right()) {
        std::reverse(image.texels.begin(), image.texels.end());
    }
    if (header.from_top() == header.from_right()) {
        flip_rows(image);
    }
    ignore_unused_alpha(image);
    return image;
}

} // namespace kiln::pipeline
