// Single passes over long arrays.

#include <algorithm>
#include <bit>

#include "kernels/simd_kernels.hpp"

#ifdef KILN_SIMD_KERNELS

#include "kernels/lanes.hpp"

namespace kiln::lanes {
namespace {

/// For each set of lanes their numbers, a byte each, from the lowest.
constexpr std::array<std::uint64_t, 256> lane_lists = [] {
    std::array<std::uint64_t, 256> lists{};
    for (unsigned set = 0; set < lists.size(); ++set) {
        for (unsigned lane = lane_count; lane-- > 0;) {
            lists[set] = (set >> lane & 1U) != 0 ? lists[set] << 8U | lane : lists[set];
        }
    }
    return lists;
}();

} // namespace

KILN_LANES std::size_t cull(const Spheres& spheres, const std::array<glm::vec4, 6>& planes, std::uint32_t* inside) {
    std::array<Lanes4, 6> sides{};
    for (std::size_t side = 0; side < sides.size(); ++side) {
        sides[side] = {all(planes[side].x), all(planes[side].y), all(planes[side].z), all(planes[side].w)};
    }
    const Spheres own = spheres;
    std::size_t count = 0;
    for (std::size_t first = 0; first < own.x.size(); first += lane_count) {
        const Lanes3 centre = {load(&own.x[first]), load(&own.y[first]), load(&own.z[first])};
        Lanes least = all(std::numeric_limits<float>::infinity());
        KILN_UNROLL(6)
        for (const Lanes4& side : sides) {
            least = least_of(
                least,
                multiply_add(side.x, centre.x, multiply_add(side.y, centre.y, multiply_add(side.z, centre.z, side.w))));
        }
        const unsigned set = bit_set_of(is_at_least(least + load(&own.radius[first]), all(0.0F)));
        store(inside + count, add_words(load_words<1>(&lane_lists[set]), all_words(static_cast<std::uint32_t>(first))));
        count += static_cast<std::size_t>(std::popcount(set));
    }
    return count;
}

KILN_LANES std::uint32_t largest(std::span<const std::byte> numbers, std::size_t size) {
    Lanes most = all(0.0F);
    for (; numbers.size() >= sizeof most; numbers = numbers.subspan(sizeof most)) {
        most = most_of_unsigned(most, load(numbers.data()), size);
    }
    std::array<std::byte, sizeof most> lanes{};
    store(lanes.data(), most);
    return std::max(portable_kernels.largest(lanes, size), portable_kernels.largest(numbers, size));
}

} // namespace kiln::lanes

#endif
