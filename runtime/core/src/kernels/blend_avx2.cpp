// The steps between sampling a pose and drawing it, which work on whole transforms as they lie in memory.

#include "kernels/avx2.hpp"
#include "kernels/lanes.hpp"

namespace kiln::avx2 {
namespace {

constexpr std::size_t floats_a_transform = sizeof(Transform) / sizeof(float);
constexpr std::size_t rotation_offset = 3;

/// The sums of the four lanes of each half of four vectors, side by side in that half.
KILN_AVX2_INLINE Lanes sums_of(const Lanes4& rows) {
    const Lanes4 columns = transposed(rows);
    return (columns.x + columns.y) + (columns.z + columns.w);
}

/// The rotations of joint `Row` and of the one four later.
template <int Row>
KILN_AVX2_INLINE Lanes rotations(const float* first) {
    return _mm256_loadu2_m128(first + (Row + 4) * floats_a_transform + rotation_offset,
                              first + Row * floats_a_transform + rotation_offset);
}

template <int Row>
KILN_AVX2_INLINE void store_rotations(Lanes a, Lanes b, Lanes of_a, Lanes of_b, float* first) {
    _mm256_storeu2_m128(first + (Row + 4) * floats_a_transform + rotation_offset,
                        first + Row * floats_a_transform + rotation_offset,
                        multiply_add(a, _mm256_permute_ps(of_a, Row * 0x55), b * _mm256_permute_ps(of_b, Row * 0x55)));
}

/// All eighty floats are mixed in straight lines, and the rotations are then written again.
KILN_AVX2_INLINE void blend_eight(float* pose, const float* target, Lanes shares) {
    const Lanes4 a = {rotations<0>(pose), rotations<1>(pose), rotations<2>(pose), rotations<3>(pose)};
    const Lanes4 b = {rotations<0>(target), rotations<1>(target), rotations<2>(target), rotations<3>(target)};
    const Lanes cosines = sums_of({a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w});
    const Lanes kept = all(1.0F) - shares;
#pragma GCC unroll 10
    for (int part = 0; part < int{floats_a_transform}; ++part) {
        const auto joint = [part](int lane) { return (8 * part + lane) / int{floats_a_transform}; };
        const Lanes share = _mm256_permutevar8x32_ps(
            shares, _mm256_setr_epi32(joint(0), joint(1), joint(2), joint(3), joint(4), joint(5), joint(6), joint(7)));
        const Lanes own = _mm256_loadu_ps(pose + 8 * part);
        _mm256_storeu_ps(pose + 8 * part,
                         multiply_add(_mm256_loadu_ps(target + 8 * part), share, _mm256_fnmadd_ps(own, share, own)));
    }
    // For unit quaternions, the squared length of the mix follows from their cosine.
    const Lanes sign = _mm256_and_ps(cosines, all(-0.0F));
    const Lanes squared = multiply_add(all(2.0F) * kept * shares, _mm256_xor_ps(cosines, sign) - all(1.0F), all(1.0F));
    const Lanes unit = all(1.0F) / _mm256_sqrt_ps(squared);
    const Lanes of_a = kept * unit;
    const Lanes of_b = _mm256_xor_ps(shares * unit, sign);
    store_rotations<0>(a.x, b.x, of_a, of_b, pose);
    store_rotations<1>(a.y, b.y, of_a, of_b, pose);
    store_rotations<2>(a.z, b.z, of_a, of_b, pose);
    store_rotations<3>(a.w, b.w, of_a, of_b, pose);
}

KILN_AVX2_INLINE void blend_one(float* pose, const float* target, float share) {
    const __m128 a = _mm_loadu_ps(pose + rotation_offset);
    const __m128 b = _mm_loadu_ps(target + rotation_offset);
    const __m128 weight = _mm_set1_ps(share);
    const auto mixed = [&](std::size_t first) KILN_AVX2 {
        const __m128 own = _mm_loadu_ps(pose + first);
        return _mm_fmadd_ps(_mm_loadu_ps(target + first), weight, _mm_fnmadd_ps(own, weight, own));
    };
    const __m128 translation = mixed(0);
    const __m128 scale = mixed(6);
    const __m128 sign = _mm_and_ps(_mm_dp_ps(a, b, 0xFF), _mm_set1_ps(-0.0F));
    const __m128 sum = _mm_fmadd_ps(_mm_xor_ps(b, sign), weight, _mm_fnmadd_ps(a, weight, a));
    _mm_storeu_ps(pose, translation);
    _mm_storeu_ps(pose + 6, scale);
    _mm_storeu_ps(pose + rotation_offset, sum / _mm_sqrt_ps(_mm_dp_ps(sum, sum, 0xFF)));
}

} // namespace

KILN_AVX2 void blend(std::span<Transform> pose, std::span<const Transform> target, float weight,
                     std::span<const float> mask) {
    auto* own = reinterpret_cast<float*>(pose.data());
    const auto* other = reinterpret_cast<const float*>(target.data());
    std::size_t node = 0;
    for (; node + lane_count <= pose.size(); node += lane_count) {
        const Lanes wanted = mask.empty() ? all(weight) : all(weight) * _mm256_loadu_ps(&mask[node]);
        // In this order, a weight that is not a number becomes 0.
        const Lanes shares = _mm256_min_ps(_mm256_max_ps(wanted, all(0.0F)), all(1.0F));
        if (_mm256_movemask_ps(_mm256_cmp_ps(shares, all(0.0F), _CMP_GT_OQ)) != 0) {
            blend_eight(own + node * floats_a_transform, other + node * floats_a_transform, shares);
        }
    }
    for (; node < pose.size(); ++node) {
        if (const float share = mask.empty() ? weight : weight * mask[node]; share > 0.0F) {
            blend_one(own + node * floats_a_transform, other + node * floats_a_transform, share < 1.0F ? share : 1.0F);
        }
    }
}

KILN_AVX2 void map_joints(std::span<const JointMap> maps, const Transform* joints, Transform* nodes) {
    for (const JointMap& map : maps) {
        const auto* from = reinterpret_cast<const float*>(joints + map.joint);
        auto* to = reinterpret_cast<float*>(nodes + map.node);
        const auto* columns = reinterpret_cast<const float*>(map.columns.data());
        const Lanes by = _mm256_blend_ps(_mm256_loadu2_m128(from + rotation_offset, from), all(1.0F), 0x08);
        const Lanes sum = multiply_add(_mm256_load_ps(columns), _mm256_permute_ps(by, 0x00),
                                       _mm256_load_ps(columns + 8) * _mm256_permute_ps(by, 0x55)) +
                          multiply_add(_mm256_load_ps(columns + 16), _mm256_permute_ps(by, 0xAA),
                                       _mm256_load_ps(columns + 24) * _mm256_permute_ps(by, 0xFF));
        const __m128 scale = _mm_permutevar_ps(_mm_loadu_ps(from + 6),
                                               _mm_load_si128(reinterpret_cast<const __m128i*>(&map.scale_axes)));
        // The rotation is stored last, over a float of each of the others.
        _mm_storeu_ps(to, _mm256_castps256_ps128(sum));
        _mm_storeu_ps(to + 6, _mm_fmadd_ps(scale, _mm_load_ps(reinterpret_cast<const float*>(&map.scale_factors)),
                                           _mm_load_ps(reinterpret_cast<const float*>(&map.scale_offsets))));
        _mm_storeu_ps(to + rotation_offset, _mm256_extractf128_ps(sum, 1));
    }
}

KILN_AVX2 Box bounds(std::span<const Box> boxes, std::span<const glm::mat4> matrices, float margin) {
    // The low half has the minimum, and the high half the maximum with its sign turned.
    const Lanes signs = _mm256_setr_ps(0.0F, 0.0F, 0.0F, 0.0F, -0.0F, -0.0F, -0.0F, -0.0F);
    Lanes least = all(std::numeric_limits<float>::max());
    for (std::size_t node = 0; node < boxes.size(); ++node) {
        const Box& box = boxes[node];
        if (box.empty()) {
            continue;
        }
        const auto column = [&](int axis) KILN_AVX2 {
            return _mm256_xor_ps(_mm256_broadcast_ps(reinterpret_cast<const __m128*>(&matrices[node][axis])), signs);
        };
        Lanes sum = column(3);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            sum += _mm256_min_ps(column(axis) * (all(box.min[axis]) - all(margin)),
                                 column(axis) * (all(box.max[axis]) + all(margin)));
        }
        least = _mm256_min_ps(sum, least);
    }
    return {{least[0], least[1], least[2]}, {-least[4], -least[5], -least[6]}};
}

} // namespace kiln::avx2
