#pragma once

#include <cstdint>
#include <span>

#include "kiln/texture.hpp"

namespace kiln {

/// A view of a `.height.ktex` file: a grid of 16-bit heights.
class Heightmap {
public:
    /// Tells `ResourceCache` to keep one object for all files with equal content.
    static constexpr bool shared_by_content = true;

    /// Opens `file` as `Texture::open` does. Also fails if the texture was not cooked for the use `height`.
    [[nodiscard]] static Result<Heightmap> open(const Blob& file, Trust trust = Trust::Checked);

    /// Returns the same file as a texture.
    [[nodiscard]] const Texture& texture() const { return texture_; }
    /// Return the number of columns and of rows.
    [[nodiscard]] std::uint32_t width() const { return width_; }
    [[nodiscard]] std::uint32_t height() const { return height_; }
    /// Returns all heights, in rows from the top.
    [[nodiscard]] std::span<const std::uint16_t> values() const { return values_; }

    /// Returns the height at a column and row, from 0 to 1. A position outside the map is clamped to its edge.
    [[nodiscard]] float at(std::int64_t x, std::int64_t y) const;

private:
    explicit Heightmap(Texture texture);

    Texture texture_;
    std::uint32_t width_;
    std::uint32_t height_;
    std::span<const std::uint16_t> values_;
};

} // namespace kiln
