#pragma once

#include <cstdint>
#include <span>

#include "kiln/texture.hpp"

namespace kiln {

/// A view of a `.height.ktex`: 16-bit heights in rows from the top.
class Heightmap {
public:
    static constexpr bool shared_by_content = true;

    [[nodiscard]] static Result<Heightmap> open(const Blob& file, Trust trust = Trust::Checked);

    [[nodiscard]] const Texture& texture() const { return texture_; }
    [[nodiscard]] std::uint32_t width() const { return width_; }
    [[nodiscard]] std::uint32_t height() const { return height_; }
    [[nodiscard]] std::span<const std::uint16_t> values() const { return values_; }

    /// From 0 to 1. Outside the map it is that of the nearest edge.
    [[nodiscard]] float at(std::int64_t x, std::int64_t y) const;

private:
    explicit Heightmap(Texture texture);

    Texture texture_;
    std::uint32_t width_;
    std::uint32_t height_;
    std::span<const std::uint16_t> values_;
};

} // namespace kiln
