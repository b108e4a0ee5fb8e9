#include <array>
#include <cstdio>
#include <memory>

#include <tiffio.h>
#include <glm/vec2.hpp>

#include "image/readers.hpp"

namespace kiln::pipeline {
namespace {

/// A file in memory, as libtiff reads it, with the first error that it reports.
struct TiffSource {
    ByteSpan file;
    std::uint64_t offset = 0;
    std::string error;

    static TiffSource& of(thandle_t handle) { return *static_cast<TiffSource*>(handle); }

    static tmsize_t read(thandle_t handle, void* destination, tmsize_t size) {
        TiffSource& source = of(handle);
        const ByteSpan rest = source.file.subspan(std::min<std::uint64_t>(source.offset, source.file.size()));
        const std::size_t count = std::min(rest.size(), static_cast<std::size_t>(size));
        std::copy_n(rest.begin(), count, static_cast<std::byte*>(destination));
        source.offset += count;
        return static_cast<tmsize_t>(count);
    }

    static toff_t seek(thandle_t handle, toff_t offset, int origin) {
        TiffSource& source = of(handle);
        return source.offset = offset + (origin == SEEK_CUR   ? source.offset
                                         : origin == SEEK_END ? source.file.size()
                                                              : 0);
    }

    static int note_error(TIFF* /*tiff*/, void* handle, const char* /*module*/, const char* format, va_list values) {
        std::array<char, 256> text{};
        std::vsnprintf(text.data(), text.size(), format, values);
        of(handle).error = of(handle).error.empty() ? text.data() : of(handle).error;
        return 1;
    }

    [[noreturn]] void fail_damaged() const {
        fail(Code::FileMalformed, "the TIFF is damaged ({}); save it again", error);
    }
};

using TiffHandle = std::unique_ptr<TIFF, void (*)(TIFF*)>;

TiffHandle open_tiff(TiffSource& source) {
    constexpr tmsize_t largest_buffer = tmsize_t{1} << 31U;
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), largest_buffer);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), TiffSource::note_error, &source);
    // Warnings are about tags that kiln does not use.
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    return {TIFFClientOpenExt(
                "image", "rm", &source, TiffSource::read, [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; },
                TiffSource::seek, [](thandle_t) { return 0; },
                [](thandle_t handle) { return toff_t{TiffSource::of(handle).file.size()}; }, nullptr, nullptr,
                options.get()),
            TIFFClose};
}

template <class Value>
Value field_of(TIFF* tiff, std::uint32_t tag) {
    Value value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

/// Grey or RGB with 8 or 16 bits, or with floats. libtiff's own conversion would multiply these by their alpha, and
/// lose the low bits of a heightmap.
class SampleReader {
public:
    SampleReader(TIFF* tiff, const TiffSource& source, Image& image) : tiff_(tiff), source_(source), image_(image) {}

    [[nodiscard]] bool can_read() const {
        const auto format = field_of<std::uint16_t>(tiff_, TIFFTAG_SAMPLEFORMAT);
        return (photometric_ == PHOTOMETRIC_RGB || photometric_ == PHOTOMETRIC_MINISBLACK) && samples_ >= colors_ &&
               (format == SAMPLEFORMAT_IEEEFP ? bits_ == 32
                                              : format == SAMPLEFORMAT_UINT && (bits_ == 8 || bits_ == 16));
    }

    void read(const SizeCheck& check_size) {
        const bool tiled = TIFFIsTiled(tiff_) != 0;
        const glm::uvec2 block(tiled ? field_of<std::uint32_t>(tiff_, TIFFTAG_TILEWIDTH) : image_.width,
                               tiled ? field_of<std::uint32_t>(tiff_, TIFFTAG_TILELENGTH)
                                     : std::min(field_of<std::uint32_t>(tiff_, TIFFTAG_ROWSPERSTRIP), image_.height));
        check_size(block.x, block.y);
        const std::size_t stride = is_planar_ ? 1 : samples_;
        Bytes buffer(std::size_t{block.x} * block.y * stride * bits_ / 8);
        image_.fine_red.resize(bits_ > 8 ? image_.texels.size() : 0);
        const auto kept = std::min<std::uint16_t>(samples_, colors_ + 1);
        const std::uint16_t planes = is_planar_ ? kept : 1;
        for (std::uint16_t plane = 0; plane < planes; ++plane) {
            for (std::uint32_t top = 0; top < image_.height; top += block.y) {
                for (std::uint32_t left = 0; left < image_.width; left += block.x) {
                    if ((tiled ? TIFFReadEncodedTile(tiff_, TIFFComputeTile(tiff_, left, top, 0, plane), buffer.data(),
                                                     std::ssize(buffer))
                               : TIFFReadEncodedStrip(tiff_, TIFFComputeStrip(tiff_, top, plane), buffer.data(),
                                                      std::ssize(buffer))) < 0) {
                        source_.fail_damaged();
                    }
                    for (std::size_t sample = 0; sample < (is_planar_ ? 1U : kept); ++sample) {
                        copy_block(&buffer[sample * bits_ / 8], stride, {left, top}, block, plane + sample);
                    }
                }
            }
        }
    }

private:
    [[nodiscard]] std::uint16_t value_at(const std::byte* sample) const {
        if (bits_ == 32) {
            const auto value = load<float>(sample);
            return static_cast<std::uint16_t>(value > 0.0F ? std::floor(std::min(value, 1.0F) * 65535 + 0.5F) : 0.0F);
        }
        return bits_ == 16 ? load<std::uint16_t>(sample) : static_cast<std::uint16_t>(257 * load<std::uint8_t>(sample));
    }

    void copy_block(const std::byte* first, std::size_t stride, glm::uvec2 corner, glm::uvec2 block,
                    std::size_t sample) {
        for (std::size_t row = 0; row < std::min(block.y, image_.height - corner.y); ++row) {
            for (std::size_t column = 0; column < std::min(block.x, image_.width - corner.x); ++column) {
                const std::uint16_t value = value_at(first + (row * block.x + column) * stride * bits_ / 8);
                const std::size_t index = (corner.y + row) * image_.width + corner.x + column;
                std::fill_n(&image_.texels[index][sample == colors_ ? 3 : sample], colors_ == 1 && sample == 0 ? 3 : 1,
                            static_cast<std::uint8_t>((value + 128) / 257));
                if (sample == 0 && bits_ > 8) {
                    image_.fine_red[index] = value;
                }
            }
        }
    }

    TIFF* tiff_;
    const TiffSource& source_;
    Image& image_;
    std::uint16_t photometric_ = field_of<std::uint16_t>(tiff_, TIFFTAG_PHOTOMETRIC);
    std::uint16_t samples_ = field_of<std::uint16_t>(tiff_, TIFFTAG_SAMPLESPERPIXEL);
    std::uint16_t bits_ = field_of<std::uint16_t>(tiff_, TIFFTAG_BITSPERSAMPLE);
    std::uint16_t colors_ = photometric_ == PHOTOMETRIC_RGB ? 3 : 1;
    bool is_planar_ = field_of<std::uint16_t>(tiff_, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
};

bool has_premultiplied_alpha(TIFF* tiff) {
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    return TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) != 0 && count > 0 &&
           kinds[0] == EXTRASAMPLE_ASSOCALPHA;
}

/// Turns an image whose rows are in the file's order upright, by the TIFF orientation from 1 to 8.
void turn_upright(Image& image, std::uint16_t orientation) {
    const bool is_transposed = orientation >= ORIENTATION_LEFTTOP;
    const bool starts_right = orientation % 4 == 2 || orientation % 4 == 3;
    const bool starts_low = orientation % 4 == 3 || orientation % 4 == 0;
    const std::size_t stored_width = image.width;
    if (is_transposed) {
        std::swap(image.width, image.height);
    }
    const auto turn = [&](auto& values) {
        const auto stored = values;
        for (std::size_t index = 0; index < values.size(); ++index) {
            const std::size_t x = starts_right ? image.width - 1 - index % image.width : index % image.width;
            const std::size_t y = starts_low ? image.height - 1 - index / image.width : index / image.width;
            values[index] = stored[is_transposed ? x * stored_width + y : y * stored_width + x];
        }
    };
    turn(image.texels);
    turn(image.fine_red);
}

} // namespace

void kiln_read_tiff(ByteSpan file, const SizeCheck& check_size, Image& image) {
    constexpr std::uint16_t most_samples = 16;
    TiffSource source{file};
    const TiffHandle handle = open_tiff(source);
    TIFF* tiff = handle.get();
    if (tiff == nullptr) {
        source.fail_damaged();
    }
    image.width = field_of<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH);
    image.height = field_of<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH);
    check_size(image.width, image.height);
    SampleReader reader(tiff, source, image);
    std::array<char, 1024> reason = {"it has too many channels, or an unknown compression"};
    if (field_of<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL) > most_samples ||
        TIFFIsCODECConfigured(field_of<std::uint16_t>(tiff, TIFFTAG_COMPRESSION)) == 0 ||
        (!reader.can_read() && TIFFRGBAImageOK(tiff, reason.data()) == 0)) {
        fail(Code::TextureUnusable, "it is a kind of TIFF that kiln does not read ({}); save it as PNG", reason.data());
    }
    image.texels.assign(std::size_t{image.width} * image.height, {0, 0, 0, 255});
    const auto orientation = field_of<std::uint16_t>(tiff, TIFFTAG_ORIENTATION);
    if (reader.can_read()) {
        reader.read(check_size);
    } else if (TIFFReadRGBAImageOriented(tiff, image.width, image.height,
                                         reinterpret_cast<std::uint32_t*>(image.texels.data()), orientation, 1) == 0) {
        source.fail_damaged();
    }
    if (orientation > ORIENTATION_TOPLEFT && orientation <= ORIENTATION_LEFTBOT) {
        turn_upright(image, orientation);
    }
    if (!reader.can_read() || has_premultiplied_alpha(tiff)) {
        divide_by_alpha(image);
    }
}

} // namespace kiln::pipeline
