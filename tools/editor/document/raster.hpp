#pragma once

#include <memory>
#include <variant>

#include "base/bytes.hpp"
#include "kiln/terrain.hpp"

namespace kiln::editing {

enum class RasterKind : std::uint8_t { Heights, Splat };

/// The values of a rectangle of a raster, in rows.
struct RasterPart {
    Region region{.height = 0};
    std::vector<std::uint16_t> values;
};

/// An image that brushes change: a heightmap, or a splat map with red, green, blue and alpha. Copies share their values
/// until one is changed.
class Raster {
public:
    explicit Raster(Terrain heights) : content_(std::move(heights)) {}
    Raster(RasterKind kind, glm::uvec2 size, std::vector<std::uint16_t> values);
    /// Reads an image file of any format.
    [[nodiscard]] static Raster read(RasterKind kind, const Blob& file);

    [[nodiscard]] RasterKind kind() const { return static_cast<RasterKind>(content_.index()); }
    [[nodiscard]] glm::uvec2 size() const;
    [[nodiscard]] std::size_t channels() const { return kind() == RasterKind::Splat ? 4 : 1; }
    [[nodiscard]] std::span<const std::uint16_t> values() const;
    /// For a heightmap.
    [[nodiscard]] const Terrain& terrain() const { return std::get<Terrain>(content_); }

    [[nodiscard]] Region whole() const { return {0, 0, size().x, size().y}; }
    [[nodiscard]] RasterPart part(const Region& region) const;
    void set(const RasterPart& part);
    /// Rounds a region to what the file can hold: 16 bits of a height, and 8 of a splat map's channel.
    void quantize(const Region& region);

    [[nodiscard]] pipeline::Bytes png() const;
    friend bool operator==(const Raster& one, const Raster& other);

private:
    struct Splat {
        glm::uvec2 size{0};
        std::shared_ptr<std::vector<std::uint16_t>> values;
    };

    std::variant<Terrain, Splat> content_;
};

/// Returns the nearest 8-bit values.
[[nodiscard]] std::vector<std::uint8_t> to_bytes(std::span<const std::uint16_t> values);

} // namespace kiln::editing
