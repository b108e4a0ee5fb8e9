#include "editor/document/raster.hpp"

#include <algorithm>
#include <cstring>

#include "base/results.hpp"
#include "cook/level/cook_level.hpp"
#include "image/image.hpp"

namespace kiln::editing {
namespace {

/// 65535 / 255.
constexpr int per_byte = 257;

std::vector<std::uint16_t> widened(std::span<const std::uint8_t> bytes) {
    std::vector<std::uint16_t> values(bytes.size());
    std::ranges::transform(bytes, values.begin(), [](int byte) { return static_cast<std::uint16_t>(byte * per_byte); });
    return values;
}

} // namespace

std::vector<std::uint8_t> to_bytes(std::span<const std::uint16_t> values) {
    std::vector<std::uint8_t> bytes(values.size());
    std::ranges::transform(values, bytes.begin(),
                           [](int value) { return static_cast<std::uint8_t>((value + per_byte / 2) / per_byte); });
    return bytes;
}

Raster::Raster(RasterKind kind, glm::uvec2 size, std::vector<std::uint16_t> values) : content_(Splat{size, nullptr}) {
    if (kind == RasterKind::Heights) {
        content_ = pipeline::require(Terrain::create(size, std::move(values)));
    } else {
        std::get<Splat>(content_).values = std::make_shared<std::vector<std::uint16_t>>(std::move(values));
    }
}

Raster Raster::read(RasterKind kind, const Blob& file) {
    if (kind == RasterKind::Heights) {
        return Raster(pipeline::read_heights(file, {}));
    }
    const pipeline::Image image = pipeline::read_image(file.bytes(), {});
    return {kind, {image.width, image.height}, widened({image.texels.front().data(), 4 * image.texels.size()})};
}

glm::uvec2 Raster::size() const {
    return kind() == RasterKind::Heights ? terrain().samples() : std::get<Splat>(content_).size;
}

std::span<const std::uint16_t> Raster::values() const {
    return kind() == RasterKind::Heights ? terrain().values()
                                         : std::span<const std::uint16_t>(*std::get<Splat>(content_).values);
}

RasterPart Raster::part(const Region& region) const {
    RasterPart part{region};
    for (std::size_t row = region.y; row < region.y + region.height; ++row) {
        const auto line = values().subspan((row * size().x + region.x) * channels(), region.width * channels());
        part.values.insert(part.values.end(), line.begin(), line.end());
    }
    return part;
}

void Raster::set(const RasterPart& part) {
    if (auto* heights = std::get_if<Terrain>(&content_)) {
        pipeline::require(heights->set_heights(part.region, part.values));
        return;
    }
    auto& splat = std::get<Splat>(content_);
    // The recovery file's thread may be letting go of a copy, but never takes one.
    if (splat.values.use_count() > 1) {
        splat.values = std::make_shared<std::vector<std::uint16_t>>(*splat.values);
    }
    const std::size_t length = part.region.width * channels();
    for (std::size_t row = 0; row < part.region.height; ++row) {
        std::copy_n(&part.values[row * length], length,
                    &(*splat.values)[((part.region.y + row) * splat.size.x + part.region.x) * channels()]);
    }
}

void Raster::quantize(const Region& region) {
    if (kind() == RasterKind::Splat) {
        set({region, widened(to_bytes(part(region).values))});
    }
}

pipeline::Bytes Raster::png() const {
    if (kind() == RasterKind::Heights) {
        return pipeline::write_grey_png(size().x, values());
    }
    pipeline::Image image{size().x, size().y, std::vector<pipeline::Texel>(values().size() / 4)};
    std::memcpy(image.texels.data(), to_bytes(values()).data(), values().size());
    return pipeline::write_png(image);
}

bool operator==(const Raster& one, const Raster& other) {
    return one.kind() == other.kind() && one.size() == other.size() &&
           (one.values().data() == other.values().data() || std::ranges::equal(one.values(), other.values()));
}

} // namespace kiln::editing
