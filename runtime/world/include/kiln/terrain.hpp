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

/// A height field, placed in the world. Each square of four samples is two triangles, split along the diagonal from its
/// minimum x and z to its maximum. Queries test those triangles, which are also what is drawn near the camera. Copies
/// share the heights, and a `ResourceCache` can hold it.
class Terrain {
public:
    /// Tells `ResourceCache` to keep one object for all files with equal content.
    static constexpr bool shared_by_content = true;

    /// Opens a `.height.ktex` of any size. The terrain fills the box from 0 to 1 until it is `placed`.
    [[nodiscard]] static Result<Terrain> open(const Blob& file, Trust trust = Trust::Checked);
    /// Creates a terrain from heights, in rows from the minimum z. Fails unless there are `samples.x * samples.y`
    /// values, and at least one.
    [[nodiscard]] static Result<Terrain> create(glm::uvec2 samples, std::vector<std::uint16_t> values);

    /// Returns a copy that fills `bounds`: the corner samples are at its corners, and the heights 0 and 65535 at its
    /// bottom and top. No side of the box may be 0.
    [[nodiscard]] Terrain placed(const Box& bounds) const;
    /// Returns the box that the terrain was placed in.
    [[nodiscard]] const Box& bounds() const { return bounds_; }

    /// Returns the number of samples along x and along z. A map that is one sample wide counts as two.
    [[nodiscard]] glm::uvec2 samples() const;
    /// Returns all heights, in rows from the minimum z.
    [[nodiscard]] std::span<const std::uint16_t> values() const;
    /// Returns the world position of a sample.
    [[nodiscard]] glm::vec3 position(glm::uvec2 sample) const;
    /// Replaces the heights in a region. Other copies are not affected. Fails, and changes nothing, unless the region
    /// is inside the terrain and `values` has its size.
    Result<void> set_heights(const Region& region, std::span<const std::uint16_t> values);

    /// Returns the world height at (x, z). A position outside the terrain is clamped to its edge.
    [[nodiscard]] float height(float x, float z) const;
    /// Returns the normal of the triangle at (x, z). A position outside the terrain is clamped to its edge.
    [[nodiscard]] glm::vec3 normal(float x, float z) const;
    /// Returns where a ray first hits the terrain, or nothing.
    [[nodiscard]] std::optional<Hit> raycast(const Ray& ray) const;

    /// Returns the memory that the terrain uses, which counts against a cache's budget.
    [[nodiscard]] std::size_t size_bytes() const;

private:
    friend struct detail::HeightField;

    explicit Terrain(std::shared_ptr<detail::HeightField> field) : field_(std::move(field)) {}

    std::shared_ptr<detail::HeightField> field_;
    Box bounds_{glm::vec3(0.0F), glm::vec3(1.0F)};
};

} // namespace kiln
