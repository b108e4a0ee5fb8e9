#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "kiln/change_log.hpp"
#include "kiln/collision.hpp"
#include "kiln/cooked_file.hpp"

namespace kiln {

namespace detail {
struct HeightField;
}

/// Ground from a heightmap, as a cache can hold it. Each four samples make two triangles, split from the least x and z
/// to the greatest. Queries are of those, which is what is drawn near the camera. Copies share the heights.
class Terrain {
public:
    static constexpr bool shared_by_content = true;

    /// Of a `.height.ktex` of any size. It fills the box from 0 to 1 until it is `placed`.
    [[nodiscard]] static Result<Terrain> open(const Blob& file, Trust trust = Trust::Checked);
    /// Of heights in rows from the least z. Fails unless there are that many, and one at least.
    [[nodiscard]] static Result<Terrain> create(glm::uvec2 samples, std::vector<std::uint16_t> values);

    /// The corner samples are at the box's corners, with 0 at its bottom and 65535 at its top. No side may be 0.
    [[nodiscard]] Terrain placed(const Box& bounds) const;
    [[nodiscard]] const Box& bounds() const { return bounds_; }

    /// Along x and z. A map that is one sample wide is taken as two.
    [[nodiscard]] glm::uvec2 samples() const;
    [[nodiscard]] std::span<const std::uint16_t> values() const;
    /// Where a sample is in the world.
    [[nodiscard]] glm::vec3 position(glm::uvec2 sample) const;
    /// Changes this terrain alone. Fails, changing nothing, unless the region is inside and `values` is its size.
    Result<void> set_heights(const Region& region, std::span<const std::uint16_t> values);

    /// Outside the terrain these two are those of its nearest edge.
    [[nodiscard]] float height(float x, float z) const;
    /// Of the triangle there.
    [[nodiscard]] glm::vec3 normal(float x, float z) const;
    [[nodiscard]] std::optional<Hit> raycast(const Ray& ray) const;

    [[nodiscard]] std::size_t size_bytes() const;

private:
    friend struct detail::HeightField;

    explicit Terrain(std::shared_ptr<detail::HeightField> field) : field_(std::move(field)) {}

    std::shared_ptr<detail::HeightField> field_;
    Box bounds_{glm::vec3(0.0F), glm::vec3(1.0F)};
};

} // namespace kiln
