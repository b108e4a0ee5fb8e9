// The merged image of a Photoshop file, PSD or PSB. Its layers are not read.

#include <algorithm>

#include "image/readers.hpp"

namespace kiln::pipeline {
namespace {

enum class PsdMode : std::uint16_t { Grey = 1, Indexed = 2, Rgb = 3 };

/// Expands one row of PackBits.
void unpack_row(ByteSpan packed, std::span<std::byte> row) {
    const auto require = [](bool holds) {
        if (!holds) {
            fail(Code::FileMalformed, "the PSD has a damaged row of pixels; save it again");
        }
    };
    while (!row.empty()) {
        require(!packed.empty());
        const auto code = load<std::int8_t>(packed.data());
        const std::size_t count = code == -128 ? 0 : 1 + static_cast<std::size_t>(std::abs(code));
        const std::size_t stored = code >= 0 ? count : std::min<std::size_t>(count, 1);
        require(count <= row.size() && stored < packed.size());
        for (std::size_t index = 0; index < count; ++index) {
            row[index] = packed[1 + (code >= 0 ? index : 0)];
        }
        row = row.subspan(count);
        packed = packed.subspan(1 + stored);
    }
}

/// Returns false if the file says that it was saved without its merged image.
bool has_merged_image(ByteSpan resources) {
    constexpr std::uint16_t version_info = 1057;
    constexpr std::size_t flag_offset = 4;
    constexpr std::size_t least_size = 12;
    for (ByteReader reader(resources); reader.remaining() >= least_size;) {
        reader.take(4);
        const auto id = reader.read_big_endian<std::uint16_t>();
        // Names and data are padded to even lengths.
        reader.take(reader.read<std::uint8_t>() | 1U);
        const ByteSpan data = reader.take(reader.read_big_endian<std::uint32_t>());
        reader.take(std::min(data.size() % 2, reader.remaining()));
        if (id == version_info && data.size() > flag_offset) {
            return data[flag_offset] != std::byte{0};
        }
    }
    return true;
}

class PsdReader {
public:
    explicit PsdReader(ByteSpan file) : reader_(file) {}

    Image read(const Limits& limits) && {
        reader_.seek(4);
        is_large_ = reader_.read_big_endian<std::uint16_t>() == 2;
        reader_.take(6);
        channels_ = reader_.read_big_endian<std::uint16_t>();
        const auto height = reader_.read_big_endian<std::uint32_t>();
        const auto width = reader_.read_big_endian<std::uint32_t>();
        const auto bits = reader_.read_big_endian<std::uint16_t>();
        const auto mode = static_cast<PsdMode>(reader_.read_big_endian<std::uint16_t>());
        colors_ = mode == PsdMode::Rgb ? 3 : 1;
        sample_size_ = bits / 8;
        if (mode < PsdMode::Grey || mode > PsdMode::Rgb || (bits != 8 && bits != 16) || channels_ < colors_) {
            fail(Code::TextureUnusable,
                 "it is a PSD that is not RGB, grey or indexed with 8 or 16 bits; convert it to "
                 "one of those, or save it as PNG");
        }
        check_image_size(width, height, limits);
        const ByteSpan palette = reader_.take(reader_.read_big_endian<std::uint32_t>());
        if (!has_merged_image(reader_.take(reader_.read_big_endian<std::uint32_t>()))) {
            fail(Code::TextureUnusable, "it is a PSD without a merged image; save it with 'Maximize compatibility' on");
        }
        const bool is_matted = has_transparency(reader_.take(read_length()));
        read_channels(width, height);
        constexpr std::size_t palette_size = 256;
        ByteReader(palette).require(mode == PsdMode::Indexed ? 3 * palette_size : 0);
        for (Texel& texel : image_.texels) {
            const std::uint8_t first = texel[0];
            for (std::size_t channel = 0; channel < 3; ++channel) {
                const int value = mode == PsdMode::Indexed
                                      ? std::to_integer<int>(palette[channel * palette_size + first])
                                  : mode == PsdMode::Grey ? first
                                                          : texel[channel];
                // A transparent image is stored as it looks over white.
                texel[channel] = static_cast<std::uint8_t>(is_matted ? std::max(value + texel[3] - 255, 0) : value);
            }
        }
        is_matted ? divide_by_alpha(image_) : ignore_unused_alpha(image_);
        return std::move(image_);
    }

private:
    std::uint64_t read_length() {
        return is_large_ ? reader_.read_big_endian<std::uint64_t>() : reader_.read_big_endian<std::uint32_t>();
    }

    /// A negative count of layers says that the first extra channel is the merged image's transparency.
    [[nodiscard]] bool has_transparency(ByteSpan layers) const {
        const std::size_t length_size = is_large_ ? 8 : 4;
        const bool has_layers = layers.size() >= length_size + 2 &&
                                as_text(layers.first(length_size)).find_first_not_of('\0') != std::string_view::npos;
        return has_layers && channels_ > colors_ && load<std::int8_t>(&layers[length_size]) < 0;
    }

    void read_channels(std::uint32_t width, std::uint32_t height) {
        constexpr std::size_t best_ratio = 64;
        const auto compression = reader_.read_big_endian<std::uint16_t>();
        if (compression > 1) {
            fail(Code::TextureUnusable, "it is a PSD whose merged image is compressed with ZIP; save it as PNG");
        }
        const std::size_t row_size = width * sample_size_;
        ByteReader lengths(reader_.take(compression == 0 ? 0 : channels_ * height * (is_large_ ? 4 : 2)));
        reader_.require(row_size * height / (compression == 0 ? 1 : best_ratio));
        image_ = blank_image(width, height);
        image_.fine_red.resize(sample_size_ == 2 ? image_.texels.size() : 0);
        Bytes unpacked(row_size);
        for (std::size_t channel = 0; channel < std::min(channels_, colors_ + 1); ++channel) {
            for (std::size_t first = 0; first < image_.texels.size(); first += width) {
                if (compression == 1) {
                    unpack_row(reader_.take(is_large_ ? lengths.read_big_endian<std::uint32_t>()
                                                      : lengths.read_big_endian<std::uint16_t>()),
                               unpacked);
                }
                copy_row(compression == 1 ? unpacked : reader_.take(row_size), first, channel == colors_ ? 3 : channel);
            }
        }
    }

    void copy_row(ByteSpan row, std::size_t first, std::size_t channel) {
        for (std::size_t column = 0; column < image_.width; ++column) {
            const int value = sample_size_ == 2 ? byte_swapped(load<std::uint16_t>(&row[2 * column]))
                                                : 257 * std::to_integer<int>(row[column]);
            image_.texels[first + column][channel] = static_cast<std::uint8_t>((value + 128) / 257);
            if (channel == 0 && sample_size_ == 2) {
                image_.fine_red[first + column] = static_cast<std::uint16_t>(value);
            }
        }
    }

    ByteReader reader_;
    bool is_large_ = false;
    std::size_t channels_ = 0;
    std::size_t colors_ = 0;
    std::size_t sample_size_ = 0;
    Image image_;
};

} // namespace

Image read_psd(ByteSpan file, const Limits& limits) {
    return PsdReader(file).read(limits);
}

} // namespace kiln::pipeline
