#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "format/block_palettes.hpp"
#include "kiln/math.hpp"

namespace kiln::pipeline {

using format::Texel;

struct Image {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    /// Red, green, blue and alpha, in rows from the top.
    std::vector<Texel> texels;
    /// The first channel in full, if the file has 16 bits of it; else empty.
    std::vector<std::uint16_t> fine_red;
    /// The linear values of a file that has floats; else empty. `texels` then has them cut off at 0 and 1, and not as
    /// sRGB.
    std::vector<glm::vec4> floats;
    /// How the floats are to be read if they are colours. They are as the file has them, since they may be data.
    bool is_premultiplied = false;
    std::optional<glm::mat3> to_srgb_primaries;
};

/// Turns an image's floats into colours with sRGB's primaries. With `has_opacity`, their alpha is made straight.
void convert_float_colors(Image& image, bool has_opacity);

/// Makes an image's floats finite, and sets its texels from them.
void set_texels_from_floats(Image& image);

/// Decodes an image by its content, whatever it is named. A sound image of a kind that kiln does not read fails with
/// Code::TextureUnusable.
[[nodiscard]] Image read_image(ByteSpan file, const Limits& limits);

enum class PngEffort { Quick, Small };

[[nodiscard]] Bytes write_png(const Image& image, PngEffort effort = PngEffort::Quick);
/// Returns a grey PNG with 16 bits per texel. The values are in rows from the top.
[[nodiscard]] Bytes write_grey_png(std::uint32_t width, std::span<const std::uint16_t> values);

} // namespace kiln::pipeline
