// Single passes over long arrays.

#include <algorithm>
#include <bit>

#include "kernels/avx2.hpp"
#include "kernels/lanes.hpp"

namespace kiln::avx2 {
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

KILN_AVX2 std::size_t cull(const Spheres& spheres, const std::array<glm::vec4, 6>& planes, std::uint32_t* inside) {
    std::array<Lanes4, 6> sides{};
    for (std::size_t side = 0; side < sides.size(); ++side) {
        sides[side] = {all(planes[side].x), all(planes[side].y), all(planes[side].z), all(planes[side].w)};
    }
    const Spheres own = spheres;
    std::size_t count = 0;
    for (std::size_t first = 0; first < own.x.size(); first += lane_count) {
        const Lanes3 centre = {_mm256_loadu_ps(&own.x[first]), _mm256_loadu_ps(&own.y[first]),
                               _mm256_loadu_ps(&own.z[first])};
        Lanes least = all(std::numeric_limits<float>::infinity());
#pragma GCC unroll 6
        for (const Lanes4& side : sides) {
            least = _mm256_min_ps(
                least,
                multiply_add(side.x, centre.x, multiply_add(side.y, centre.y, multiply_add(side.z, centre.z, side.w))));
        }
        const auto set = static_cast<unsigned>(
            _mm256_movemask_ps(_mm256_cmp_ps(least + _mm256_loadu_ps(&own.radius[first]), all(0.0F), _CMP_GE_OQ)));
        const __m256i lanes = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(static_cast<long long>(lane_lists[set])));
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(inside + count),
                            _mm256_add_epi32(lanes, _mm256_set1_epi32(static_cast<int>(first))));
        count += static_cast<std::size_t>(std::popcount(set));
    }
    return count;
}

KILN_AVX2 std::uint32_t largest(std::span<const std::byte> numbers, std::size_t size) {
    __m256i most = _mm256_setzero_si256();
    for (; numbers.size() >= sizeof most; numbers = numbers.subspan(sizeof most)) {
        const __m256i next = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(numbers.data()));
        most = size == 4   ? _mm256_max_epu32(most, next)
               : size == 2 ? _mm256_max_epu16(most, next)
                           : _mm256_max_epu8(most, next);
    }
    std::array<std::byte, sizeof most> lanes{};
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(lanes.data()), most);
    return std::max(portable_kernels.largest(lanes, size), portable_kernels.largest(numbers, size));
}

} // namespace kiln::avx2
