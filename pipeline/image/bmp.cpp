#include <algorithm>
#include <bit>

#include "image/readers.hpp"

namespace kiln::pipeline {
namespace {

constexpr std::size_t file_header_size = 14;
/// The sizes by which the versions of the second header are known.
constexpr std::uint32_t core_header_size = 12;
constexpr std::uint32_t info_header_size = 40;
constexpr std::uint32_t alpha_header_size = 56;

enum class Compression : std::uint32_t { None = 0, Runs8 = 1, Runs4 = 2, Masks = 3, AlphaMasks = 6 };

struct BmpHeader {
    std::size_t pixels_offset = 0;
    std::int64_t width = 0;
    /// Negative where the rows run from the top.
    std::int64_t height = 0;
    unsigned bits = 0;
    Compression compression = Compression::None;
    std::array<std::uint32_t, 4> masks = {0xFF0000, 0xFF00, 0xFF, 0xFF000000};
    std::vector<Texel> palette;

    [[nodiscard]] bool has_runs() const {
        return compression == Compression::Runs8 || compression == Compression::Runs4;
    }
    [[nodiscard]] bool has_masks() const {
        return compression == Compression::Masks || compression == Compression::AlphaMasks;
    }
};

void check_kind(const BmpHeader& header) {
    const bool direct = header.bits == 16 || header.bits == 24 || header.bits == 32;
    const bool mapped = header.bits <= 8 && std::has_single_bit(header.bits);
    const bool runs = (header.compression == Compression::Runs8 && header.bits == 8) ||
                      (header.compression == Compression::Runs4 && header.bits == 4);
    const bool known = header.compression == Compression::None ? direct || mapped : header.has_masks() ? direct : runs;
    if (!known) {
        fail(Code::FileMalformed,
             "the BMP has {} bits a pixel with compression {}, which kiln does not know; save it as PNG", header.bits,
             static_cast<std::uint32_t>(header.compression));
    }
}

BmpHeader read_bmp_header(ByteReader& reader) {
    BmpHeader header;
    reader.seek(file_header_size - 4);
    header.pixels_offset = reader.read<std::uint32_t>();
    const auto size = reader.read<std::uint32_t>();
    const bool core = size == core_header_size;
    header.width = core ? reader.read<std::uint16_t>() : reader.read<std::int32_t>();
    header.height = core ? reader.read<std::uint16_t>() : reader.read<std::int32_t>();
    reader.take(2); // Planes.
    header.bits = reader.read<std::uint16_t>();
    std::size_t colors = 0;
    if (size >= info_header_size) {
        header.compression = reader.read<Compression>();
        reader.take(12); // Byte count and resolution.
        colors = reader.read<std::uint32_t>();
        reader.take(4); // Important colours.
    }
    check_kind(header);
    if (header.has_masks()) {
        const bool alpha = size >= alpha_header_size || header.compression == Compression::AlphaMasks;
        header.masks = {};
        std::generate_n(header.masks.begin(), alpha ? 4 : 3, [&] { return reader.read<std::uint32_t>(); });
    } else if (header.bits == 16) {
        header.masks = {0x7C00, 0x3E0, 0x1F, 0};
    }
    if (header.bits <= 8) {
        // Indices past the colours that the file lists are black.
        header.palette.assign(std::size_t{1} << header.bits, Texel{0, 0, 0, 255});
        reader.seek(file_header_size + size);
        std::generate_n(header.palette.begin(),
                        colors == 0 ? header.palette.size() : std::min(colors, header.palette.size()), [&] {
                            const auto [blue, green, red] = reader.read<std::array<std::uint8_t, 3>>();
                            reader.take(core ? 0 : 1);
                            return Texel{red, green, blue, 255};
                        });
    }
    return header;
}

Texel pixel_at(ByteSpan row, std::size_t column, const BmpHeader& header) {
    const std::size_t bit = column * header.bits;
    if (header.bits <= 8) {
        return header.palette[std::to_integer<std::size_t>(row[bit / 8]) >> (8 - header.bits - bit % 8) &
                              (header.palette.size() - 1)];
    }
    std::uint32_t word = 0;
    std::memcpy(&word, &row[bit / 8], header.bits / 8);
    Texel texel{};
    for (std::size_t channel = 0; channel < texel.size(); ++channel) {
        const std::uint64_t mask = header.masks[channel];
        texel[channel] = static_cast<std::uint8_t>(mask == 0 ? 0 : ((word & mask) * 255 + mask / 2) / mask);
    }
    return texel;
}

void read_runs(ByteReader& reader, const BmpHeader& header, Image& image) {
    enum Escape : std::uint8_t { EndOfRow, EndOfImage, Move };
    std::size_t x = 0;
    std::size_t y = 0;
    const auto put = [&](const Texel& texel) {
        if (x < image.width) {
            image.texels[y * image.width + x++] = texel;
        }
    };
    while (y < image.height) {
        const std::size_t count = reader.read<std::uint8_t>();
        const ByteSpan value = reader.take(1);
        const auto escape = std::to_integer<std::size_t>(value[0]);
        if (count > 0) {
            for (std::size_t pixel = 0; pixel < count; ++pixel) {
                put(pixel_at(value, pixel % (8 / header.bits), header));
            }
        } else if (escape == EndOfRow) {
            x = 0;
            ++y;
        } else if (escape == EndOfImage) {
            return;
        } else if (escape == Move) {
            x += reader.read<std::uint8_t>();
            y += reader.read<std::uint8_t>();
        } else {
            const ByteSpan pixels = reader.take((escape * header.bits + 15) / 16 * 2);
            for (std::size_t pixel = 0; pixel < escape; ++pixel) {
                put(pixel_at(pixels, pixel, header));
            }
        }
    }
}

} // namespace

Image read_bmp(ByteSpan file, const Limits& limits) {
    ByteReader reader(file);
    const BmpHeader header = read_bmp_header(reader);
    const auto width = static_cast<std::size_t>(std::max<std::int64_t>(header.width, 0));
    const auto height = static_cast<std::size_t>(std::abs(header.height));
    check_image_size(width, height, limits);
    reader.seek(header.pixels_offset);
    const std::size_t row_size = (width * header.bits + 7) / 8;
    const std::size_t stride = (row_size + 3) / 4 * 4;
    // Runs can skip pixels, at most 255 rows with each four bytes.
    reader.require(header.has_runs() ? height / 255 * 4 : stride * (height - 1) + row_size);

    Image image = blank_image(static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height));
    if (header.has_runs()) {
        read_runs(reader, header, image);
    }
    for (std::size_t y = 0; y < height && !header.has_runs(); ++y) {
        const ByteSpan row = file.subspan(header.pixels_offset + y * stride, row_size);
        for (std::size_t x = 0; x < width; ++x) {
            image.texels[y * width + x] = pixel_at(row, x, header);
        }
    }
    if (header.height > 0) {
        flip_rows(image);
    }
    ignore_unused_alpha(image);
    return image;
}

} // namespace kiln::pipeline
