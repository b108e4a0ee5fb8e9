// Radiance's RGBE pictures. Ward, "Real Pixels", Graphics Gems II, 1991. As in image editors, an EXPOSURE in the header
// is not undone.

#include <charconv>
#include <cmath>

#include "base/text.hpp"
#include "image/readers.hpp"

namespace kiln::pipeline {
namespace {

using Rgbe = std::array<std::uint8_t, 4>;

[[noreturn]] void fail_radiance(std::string_view what) {
    fail(Code::FileMalformed, "the Radiance HDR's {} is damaged; save it again", what);
}

std::string_view read_radiance_line(ByteReader& reader, ByteSpan file) {
    const std::size_t length = as_text(file).substr(reader.offset()).find('\n');
    if (length == std::string_view::npos) {
        fail_truncated(file.size());
    }
    return trim(as_text(reader.take(length + 1)));
}

/// One half of a line such as "-Y 512 +X 1024".
struct RadianceAxis {
    bool is_x = false;
    /// Whether it runs from the right, or from the bottom.
    bool is_reversed = false;
    std::uint32_t count = 0;

    [[nodiscard]] std::size_t step(std::size_t index, std::size_t width) const {
        return (is_reversed ? count - 1 - index : index) * (is_x ? 1 : width);
    }
};

RadianceAxis take_axis(std::string_view& text) {
    if (text.size() < 3 || (text[0] != '-' && text[0] != '+') || (text[1] != 'X' && text[1] != 'Y')) {
        fail_radiance("size");
    }
    RadianceAxis axis{text[1] == 'X', (text[0] == '-') == (text[1] == 'X')};
    text = trim(text.substr(2));
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), axis.count);
    if (error != std::errc()) {
        fail_radiance("size");
    }
    text = trim(text.substr(end - text.data()));
    return axis;
}

/// Each channel is run-length coded by itself.
void read_channel_runs(ByteReader& reader, std::span<Rgbe> line) {
    constexpr std::size_t is_run = 128;
    for (std::size_t channel = 0; channel < 4; ++channel) {
        for (std::size_t done = 0; done < line.size();) {
            const std::size_t code = reader.read<std::uint8_t>();
            const std::size_t count = code > is_run ? code - is_run : code;
            if (count == 0 || count > line.size() - done) {
                fail_radiance("run-length coding");
            }
            const ByteSpan values = reader.take(code > is_run ? 1 : count);
            for (std::size_t index = 0; index < count; ++index) {
                line[done++][channel] = std::to_integer<std::uint8_t>(values[code > is_run ? 0 : index]);
            }
        }
    }
}

void read_scanline(ByteReader& reader, std::span<Rgbe> line) {
    unsigned shift = 0;
    for (std::size_t done = 0; done < line.size();) {
        const auto pixel = reader.read<Rgbe>();
        if (done == 0 && pixel[0] == 2 && pixel[1] == 2 && pixel[2] < 128 && line.size() < 0x8000) {
            if (pixel[2] * std::size_t{256} + pixel[3] != line.size()) {
                fail_radiance("run-length coding");
            }
            read_channel_runs(reader, line);
            return;
        }
        // In the older coding, such a pixel repeats the one before. Several in a row are the digits of one count.
        if (done > 0 && pixel[0] == 1 && pixel[1] == 1 && pixel[2] == 1) {
            const std::size_t count = std::size_t{pixel[3]} << shift;
            if (count > line.size() - done || shift > 16) {
                fail_radiance("run-length coding");
            }
            std::ranges::fill(line.subspan(done, count), line[done - 1]);
            done += count;
            shift += 8;
        } else {
            line[done++] = pixel;
            shift = 0;
        }
    }
}

} // namespace

Image read_radiance(ByteSpan file, const Limits& limits) {
    ByteReader reader(file);
    for (std::string_view line; !(line = read_radiance_line(reader, file)).empty();) {
        if (line.starts_with("FORMAT=") && !line.ends_with("rgbe")) {
            fail(Code::TextureUnusable, "it is a Radiance HDR whose colours are not RGB; save it as RGBE or OpenEXR");
        }
    }
    std::string_view size = read_radiance_line(reader, file);
    const RadianceAxis outer = take_axis(size);
    const RadianceAxis inner = take_axis(size);
    if (outer.is_x == inner.is_x) {
        fail_radiance("size");
    }
    Image image{(inner.is_x ? inner : outer).count, (inner.is_x ? outer : inner).count};
    check_image_size(image.width, image.height, limits, true);
    reader.require(std::size_t{outer.count} * sizeof(Rgbe));
    image.floats.resize(std::size_t{image.width} * image.height);
    std::vector<Rgbe> line(inner.count);
    for (std::size_t row = 0; row < outer.count; ++row) {
        read_scanline(reader, line);
        for (std::size_t column = 0; column < line.size(); ++column) {
            const auto [red, green, blue, exponent] = line[column];
            const float unit = exponent == 0 ? 0.0F : std::ldexp(1.0F, exponent - 136);
            image.floats[outer.step(row, image.width) + inner.step(column, image.width)] = {
                glm::vec3(red, green, blue) * unit, 1.0F};
        }
    }
    set_texels_from_floats(image);
    return image;
}

} // namespace kiln::pipeline
