// The steps between sampling a pose and drawing it, which work on whole transforms as they lie in memory.

#include <utility>

#include "kernels/simd_kernels.hpp"

#ifdef KILN_SIMD_KERNELS

#include "kernels/lanes.hpp"

namespace kiln::lanes {
namespace {

constexpr std::size_t floats_a_transform = sizeof(Transform) / sizeof(float);
constexpr std::size_t rotation_offset = 3;

/// The sums of the four lanes of each half of four vectors, side by side in that half.
KILN_LANES_INLINE Lanes sums_of(const Lanes4& rows) {
    const Lanes4 columns = transposed(rows);
    return (columns.x + columns.y) + (columns.z + columns.w);
}

/// The rotations of joint `Row` and of the one four later.
template <int Row>
KILN_LANES_INLINE Lanes rotations(const float* first) {
    return load_halves(first + Row * floats_a_transform + rotation_offset,
                       first + (Row + 4) * floats_a_transform + rotation_offset);
}

template <int Row>
KILN_LANES_INLINE void store_rotations(Lanes a, Lanes b, Lanes of_a, Lanes of_b, float* first) {
    store_halves(first + Row * floats_a_transform + rotation_offset,
                 first + (Row + 4) * floats_a_transform + rotation_offset,
                 multiply_add(a, spread<Row>(of_a), b * spread<Row>(of_b)));
}

/// Mixes the floats from 8 × `Part` on, each by the share of the joint that it belongs to.
template <int Part, int... Lane>
KILN_LANES_INLINE void mix_part(float* pose, const float* target, Lanes shares,
                                std::integer_sequence<int, Lane...> /*lanes*/) {
    const Lanes share = pick<(8 * Part + Lane) / int{floats_a_transform}...>(shares);
    const Lanes own = load(pose + 8 * Part);
    store(pose + 8 * Part, multiply_add(load(target + 8 * Part), share, negated_multiply_add(own, share, own)));
}

template <int... Part>
KILN_LANES_INLINE void mix_parts(float* pose, const float* target, Lanes shares,
                                 std::integer_sequence<int, Part...> /*parts*/) {
    (mix_part<Part>(pose, target, shares, std::make_integer_sequence<int, lane_count>()), ...);
}

/// All eighty floats are mixed in straight lines, and the rotations are then written again.
KILN_LANES_INLINE void blend_eight(float* pose, const float* target, Lanes shares) {
    const Lanes4 a = {rotations<0>(pose), rotations<1>(pose), rotations<2>(pose), rotations<3>(pose)};
    const Lanes4 b = {rotations<0>(target), rotations<1>(target), rotations<2>(target), rotations<3>(target)};
    const Lanes cosines = sums_of({a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w});
    const Lanes kept = all(1.0F) - shares;
    mix_parts(pose, target, shares, std::make_integer_sequence<int, floats_a_transform>());
    // For unit quaternions, the squared length of the mix follows from their cosine.
    const Lanes sign = sign_of(cosines);
    const Lanes squared = multiply_add(all(2.0F) * kept * shares, bit_xor(cosines, sign) - all(1.0F), all(1.0F));
    const Lanes unit = all(1.0F) / square_root(squared);
    const Lanes of_a = kept * unit;
    const Lanes of_b = bit_xor(shares * unit, sign);
    store_rotations<0>(a.x, b.x, of_a, of_b, pose);
    store_rotations<1>(a.y, b.y, of_a, of_b, pose);
    store_rotations<2>(a.z, b.z, of_a, of_b, pose);
    store_rotations<3>(a.w, b.w, of_a, of_b, pose);
}

/// The sum of each half, all over that half.
KILN_LANES_INLINE Lanes sum_of(Lanes values) {
    const Lanes pairs = values + shuffle<1, 0, 3, 2>(values, values);
    return pairs + shuffle<2, 2, 0, 0>(pairs, pairs);
}

KILN_LANES_INLINE void blend_one(float* pose, const float* target, float share) {
    const Lanes weight = all(share);
    const Lanes a = both_halves(pose + rotation_offset);
    const Lanes b = both_halves(target + rotation_offset);
    const Lanes sum = multiply_add(bit_xor(b, sign_of(sum_of(a * b))), weight, negated_multiply_add(a, weight, a));
    // The translation and the scale, each with a float of the rotation, which is stored last.
    const Lanes own = load_halves(pose, pose + 6);
    store_halves(pose, pose + 6,
                 multiply_add(load_halves(target, target + 6), weight, negated_multiply_add(own, weight, own)));
    store_low(pose + rotation_offset, sum / square_root(sum_of(sum * sum)));
}

} // namespace

KILN_LANES void blend(std::span<Transform> pose, std::span<const Transform> target, float weight,
                      std::span<const float> mask) {
    auto* own = reinterpret_cast<float*>(pose.data());
    const auto* other = reinterpret_cast<const float*>(target.data());
    std::size_t node = 0;
    for (; node + lane_count <= pose.size(); node += lane_count) {
        const Lanes wanted = mask.empty() ? all(weight) : all(weight) * load(&mask[node]);
        // In this order, a weight that is not a number becomes 0.
        const Lanes shares = least_of(most_of(wanted, all(0.0F)), all(1.0F));
        if (bit_set_of(is_less(all(0.0F), shares)) != 0) {
            blend_eight(own + node * floats_a_transform, other + node * floats_a_transform, shares);
        }
    }
    for (; node < pose.size(); ++node) {
        if (const float share = mask.empty() ? weight : weight * mask[node]; share > 0.0F) {
            blend_one(own + node * floats_a_transform, other + node * floats_a_transform, share < 1.0F ? share : 1.0F);
        }
    }
}

KILN_LANES void map_joints(std::span<const JointMap> maps, const Transform* joints, Transform* nodes) {
    for (const JointMap& map : maps) {
        const auto* from = reinterpret_cast<const float*>(joints + map.joint);
        auto* to = reinterpret_cast<float*>(nodes + map.node);
        const auto* columns = reinterpret_cast<const float*>(map.columns.data());
        const Lanes by = replace<0x08>(load_halves(from, from + rotation_offset), all(1.0F));
        const Lanes sum = multiply_add(load(columns), spread<0>(by), load(columns + 8) * spread<1>(by)) +
                          multiply_add(load(columns + 16), spread<2>(by), load(columns + 24) * spread<3>(by));
        const Lanes scale = pick_in_halves(both_halves(from + 6), both_halves(&map.scale_axes));
        // The rotation is stored last, over a float of each of the others.
        store_low(to, sum);
        store_low(to + 6, multiply_add(scale, both_halves(&map.scale_factors), both_halves(&map.scale_offsets)));
        store_high(to + rotation_offset, sum);
    }
}

KILN_LANES Box bounds(std::span<const Box> boxes, std::span<const glm::mat4> matrices, float margin) {
    // The low half has the minimum, and the high half the maximum with its sign turned.
    const Lanes signs = replace<0xF0>(all(0.0F), all(-0.0F));
    Lanes least = all(std::numeric_limits<float>::max());
    for (std::size_t node = 0; node < boxes.size(); ++node) {
        const Box& box = boxes[node];
        if (box.empty()) {
            continue;
        }
        const auto column = [&](int axis) KILN_LANES { return bit_xor(both_halves(&matrices[node][axis]), signs); };
        Lanes sum = column(3);
        KILN_UNROLL(3)
        for (int axis = 0; axis < 3; ++axis) {
            sum = sum + least_of(column(axis) * (all(box.min[axis]) - all(margin)),
                                 column(axis) * (all(box.max[axis]) + all(margin)));
        }
        least = least_of(sum, least);
    }
    std::array<float, lane_count> ends{};
    store(ends.data(), least);
    return {{ends[0], ends[1], ends[2]}, {-ends[4], -ends[5], -ends[6]}};
}

} // namespace kiln::lanes

#endif
