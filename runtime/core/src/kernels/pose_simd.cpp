#include <algorithm>
#include <cstring>

#include "format/components.hpp"
#include "kernels/simd_kernels.hpp"

#ifdef KILN_SIMD_KERNELS

#include "kernels/lanes.hpp"

namespace kiln::lanes {
namespace {

constexpr std::size_t transform_floats = sizeof(Transform) / sizeof(float);
constexpr std::size_t block_floats = format::components_per_joint * lane_count;

/// For a group of one width: the bytes that each lane takes of sixteen, and how far they are then shifted.
struct alignas(32) Unpacking {
    std::array<std::uint8_t, 32> bytes;
    std::array<std::uint32_t, lane_count> shifts;
    std::array<std::uint32_t, lane_count> masks;
};

constexpr auto unpackings = [] {
    std::array<Unpacking, format::max_group_width + 1> all_widths{};
    for (unsigned width = 1; width < all_widths.size(); ++width) {
        for (unsigned lane = 0; lane < lane_count; ++lane) {
            for (unsigned byte = 0; byte < 4; ++byte) {
                all_widths[width].bytes[4 * lane + byte] =
                    static_cast<std::uint8_t>(std::min(lane * width / 8 + byte, 15U));
            }
            all_widths[width].shifts[lane] = lane * width % 8;
            all_widths[width].masks[lane] = (1U << width) - 1;
        }
    }
    return all_widths;
}();

KILN_LANES_INLINE Lanes unpack(const std::uint8_t* bits, const Unpacking& how) {
    const Lanes words = shift_right(pick_bytes(both_halves(bits), load(&how.bytes)), load(&how.shifts));
    return to_floats(bit_and(words, load(&how.masks)));
}

// The scratch memory has a pair for each target, its values in the two frames, so that one store places both.

/// For the targets 0, 1, 4 and 5 from there.
KILN_LANES_INLINE void store_pairs(Lanes four, const std::uint16_t* targets, float* pairs) {
    store_pair<0>(pairs + 2 * std::size_t{targets[0]}, four);
    store_pair<1>(pairs + 2 * std::size_t{targets[1]}, four);
    store_pair<2>(pairs + 2 * std::size_t{targets[4]}, four);
    store_pair<3>(pairs + 2 * std::size_t{targets[5]}, four);
}

bool has_block(std::uint64_t blocks, std::size_t block) {
    return (blocks >> (block % 64) & 1U) != 0;
}

/// For the components from `First` up to `End` of one block.
template <std::size_t First, std::size_t End>
KILN_LANES_INLINE void write_rest_pairs(const float* rest, float* pairs) {
    KILN_UNROLL(18)
    for (std::size_t at = First * lane_count; at < End * lane_count; at += 4) {
        store(pairs + 2 * at, pick<0, 0, 1, 1, 6, 6, 7, 7>(both_halves(rest + at)));
    }
}

KILN_LANES_INLINE void write_still_pairs(const Clip& clip, float* pairs) {
    const float* rest = clip.rest_components.data();
    const std::size_t blocks = clip.rest_components.size() / block_floats;
    const std::uint64_t moved = clip.data.moved_blocks;
    const std::uint64_t targeted = clip.data.targeted_blocks;
    for (std::size_t block = 0, at = 0; block < blocks; ++block, at += block_floats) {
        if (has_block(moved, block)) {
            write_rest_pairs<0, format::components_per_joint>(rest + at, pairs + 2 * at);
        } else if (has_block(targeted, block)) {
            write_rest_pairs<format::first_rotation_component, format::first_scale_component>(rest + at,
                                                                                              pairs + 2 * at);
        }
    }
    const std::span<const std::uint16_t> targets = clip.data.constant_targets;
    const float* values = clip.data.constant_values.data();
    for (std::size_t index = 0; index < targets.size(); ++index) {
        store_pair<0>(pairs + 2 * std::size_t{targets[index]}, all(values[index]));
    }
}

KILN_LANES_INLINE void write_moving_pairs(const ClipData& data, const FramePair& frames, float* pairs) {
    const std::uint8_t* bits = data.packed_frames.data() + frames.before * data.frame_size;
    const std::size_t to_next = (frames.after - frames.before) * data.frame_size;
    const std::uint16_t* targets = data.packed_targets.data();
    const std::uint16_t* steps = data.packed_steps.data();
    const float* minimums = data.packed_minimums.data();
    for (const std::uint8_t width : std::span(data.group_widths)) {
        const Lanes step = shift_left<16>(load_words<2>(steps));
        const Lanes minimum = load(minimums);
        const Lanes before = multiply_add(unpack(bits, unpackings[width]), step, minimum);
        const Lanes after = multiply_add(unpack(bits + to_next, unpackings[width]), step, minimum);
        store_pairs(interleave_low(before, after), targets, pairs);
        store_pairs(interleave_high(before, after), targets + 2, pairs);
        bits += width;
        targets += lane_count;
        steps += lane_count;
        minimums += lane_count;
    }
    const std::size_t floats = data.float_targets.size();
    for (std::size_t index = 0; index < floats; ++index) {
        pairs[2 * std::size_t{data.float_targets[index]}] = data.float_frames[frames.before * floats + index];
        pairs[2 * std::size_t{data.float_targets[index]} + 1] = data.float_frames[frames.after * floats + index];
    }
}

/// One component of a block's joints in one frame. The lanes have the joints 0, 1, 4, 5 and 2, 3, 6, 7.
template <int Frame>
KILN_LANES_INLINE Lanes component(const float* block, std::size_t number) {
    const float* pairs = block + 2 * lane_count * number;
    return shuffle<Frame, Frame + 2, Frame, Frame + 2>(load(pairs), load(pairs + lane_count));
}

KILN_LANES_INLINE Lanes between(const float* block, std::size_t number, Lanes share) {
    const Lanes before = component<0>(block, number);
    return multiply_add(component<1>(block, number) - before, share, before);
}

/// With p for the three components and n for 1 + p·p, a rotation is (2p, 2 - n) / n. Each is weighed with the other's n
/// in place of being divided by its own, since the sum is made of unit length anyway.
KILN_LANES_INLINE Lanes4 rotation_between(const float* block, Lanes share) {
    constexpr std::size_t first = format::first_rotation_component;
    const Lanes3 a = {component<0>(block, first), component<0>(block, first + 1), component<0>(block, first + 2)};
    const Lanes3 b = {component<1>(block, first), component<1>(block, first + 1), component<1>(block, first + 2)};
    const Lanes half_a = multiply_add(dot(a, a), all(0.5F), all(0.5F));
    const Lanes half_b = multiply_add(dot(b, b), all(0.5F), all(0.5F));
    const Lanes a_w = all(1.0F) - half_a;
    const Lanes b_w = all(1.0F) - half_b;
    const Lanes sign = sign_of(multiply_add(a_w, b_w, dot(a, b)));
    const Lanes of_a = half_b * (all(1.0F) - share);
    const Lanes of_b = bit_xor(half_a * share, sign);
    const Lanes3 sum = {multiply_add(a.x, of_a, b.x * of_b), multiply_add(a.y, of_a, b.y * of_b),
                        multiply_add(a.z, of_a, b.z * of_b)};
    const Lanes sum_w = multiply_add(a_w, of_a, b_w * of_b);
    const Lanes unit = inverse_root(multiply_add(sum_w, sum_w, dot(sum, sum)));
    return {sum.x * unit, sum.y * unit, sum.z * unit, sum_w * unit};
}

KILN_LANES_INLINE void store_joints(const Lanes4& components, float* first) {
    constexpr std::size_t stride = transform_floats;
    const Lanes4 rows = transposed(components);
    store_halves(first, first + 2 * stride, rows.x);
    store_halves(first + stride, first + 3 * stride, rows.y);
    store_halves(first + 4 * stride, first + 6 * stride, rows.z);
    store_halves(first + 5 * stride, first + 7 * stride, rows.w);
}

KILN_LANES_INLINE void store_joint_ends(Lanes two_pairs, float* first) {
    constexpr std::size_t stride = transform_floats;
    store_pair<0>(first, two_pairs);
    store_pair<1>(first + stride, two_pairs);
    store_pair<2>(first + 2 * stride, two_pairs);
    store_pair<3>(first + 3 * stride, two_pairs);
}

KILN_LANES_INLINE void pose_block(const float* block, Lanes share, float* transforms) {
    constexpr std::size_t scale = format::first_scale_component;
    const Lanes4 turn = rotation_between(block, share);
    store_joints({between(block, 0, share), between(block, 1, share), between(block, 2, share), turn.x}, transforms);
    store_joints({turn.y, turn.z, turn.w, between(block, scale, share)}, transforms + 4);
    const Lanes scale_y = between(block, scale + 1, share);
    const Lanes scale_z = between(block, scale + 2, share);
    store_joint_ends(interleave_low(scale_y, scale_z), transforms + 8);
    store_joint_ends(interleave_high(scale_y, scale_z), transforms + 8 + 4 * transform_floats);
}

KILN_LANES_INLINE void copy_block(const Transform* from, float* transforms) {
    const auto* floats = reinterpret_cast<const float*>(from);
    KILN_UNROLL(10)
    for (std::size_t at = 0; at < lane_count * transform_floats; at += lane_count) {
        store(transforms + at, load(floats + at));
    }
}

/// The columns of eight nodes' matrices.
struct Columns {
    Lanes3 x;
    Lanes3 y;
    Lanes3 z;
    Lanes3 place;
};

KILN_LANES_INLINE Columns to_matrices(const Transform* transforms) {
    const auto* floats = reinterpret_cast<const float*>(transforms);
    const Lanes4 place = load_rows(floats, transform_floats);
    const Lanes4 turn = load_rows(floats + 3, transform_floats);
    const Lanes4 scale = load_rows(floats + 6, transform_floats);
    const Lanes3 twice = {turn.x + turn.x, turn.y + turn.y, turn.z + turn.z};
    const Lanes3 squares = {twice.x * turn.x, twice.y * turn.y, twice.z * turn.z};
    const Lanes3 by_w = {twice.x * turn.w, twice.y * turn.w, twice.z * turn.w};
    const Lanes xy = twice.x * turn.y;
    const Lanes xz = twice.x * turn.z;
    const Lanes yz = twice.y * turn.z;
    const Lanes one = all(1.0F);
    return {{(one - squares.y - squares.z) * scale.y, (xy + by_w.z) * scale.y, (xz - by_w.y) * scale.y},
            {(xy - by_w.z) * scale.z, (one - squares.x - squares.z) * scale.z, (yz + by_w.x) * scale.z},
            {(xz + by_w.y) * scale.w, (yz - by_w.x) * scale.w, (one - squares.x - squares.y) * scale.w},
            {place.x, place.y, place.z}};
}

/// Two columns at a time, for one of the four nodes from `first`.
template <int Node>
KILN_LANES_INLINE void multiply(const Lanes3& front, const Lanes3& back, const std::int32_t* parents, std::size_t first,
                                float* matrices) {
    static constexpr std::array<float, 16> identity = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    const std::int32_t above = parents[first + Node];
    const float* parent = above < 0 ? identity.data() : matrices + 16 * static_cast<std::size_t>(above);
    const Lanes x = both_halves(parent);
    const Lanes y = both_halves(parent + 4);
    const Lanes z = both_halves(parent + 8);
    const Lanes place = replace<0xF0>(all(0.0F), both_halves(parent + 12));
    float* result = matrices + 16 * (first + Node);
    store(result,
          multiply_add(x, spread<Node>(front.x), multiply_add(y, spread<Node>(front.y), z * spread<Node>(front.z))));
    store(result + 8, multiply_add(x, spread<Node>(back.x), y * spread<Node>(back.y)) +
                          multiply_add(z, spread<Node>(back.z), place));
}

template <int Half>
KILN_LANES_INLINE void multiply_four(const Columns& locals, const std::int32_t* parents, std::size_t first,
                                     float* matrices) {
    const Lanes3 front = side_by_side<Half>(locals.x, locals.y);
    const Lanes3 back = side_by_side<Half>(locals.z, locals.place);
    multiply<0>(front, back, parents, first, matrices);
    multiply<1>(front, back, parents, first, matrices);
    multiply<2>(front, back, parents, first, matrices);
    multiply<3>(front, back, parents, first, matrices);
}

} // namespace

KILN_LANES void sample(const Clip& clip, const FramePair& frames, std::span<float> scratch, std::span<Transform> pose) {
    float* pairs = scratch.data() + ((0 - reinterpret_cast<std::uintptr_t>(scratch.data())) % 64) / sizeof(float);
    write_still_pairs(clip, pairs);
    write_moving_pairs(clip.data, frames, pairs);
    const Lanes share = all(frames.share);
    const std::size_t count = clip.joint_count;
    const std::uint64_t moved = clip.data.moved_blocks;
    const std::uint64_t targeted = clip.data.targeted_blocks;
    const Transform* rest = clip.rest_pose.data();
    std::array<float, lane_count * transform_floats> last;
    for (std::size_t first = 0, block = 0; first < count; first += lane_count, ++block, pairs += 2 * block_floats) {
        const bool is_whole = first + lane_count <= count;
        float* transforms = is_whole ? reinterpret_cast<float*>(&pose[first]) : last.data();
        if (has_block(moved, block)) {
            pose_block(pairs, share, transforms);
            continue;
        }
        is_whole ? copy_block(rest + first, transforms)
                 : void(std::memcpy(transforms, rest + first, (count - first) * sizeof(Transform)));
        if (has_block(targeted, block)) {
            store_joints(rotation_between(pairs, share), transforms + format::first_rotation_component);
        }
    }
    if (const std::size_t left = count % lane_count; left > 0) {
        std::memcpy(static_cast<void*>(&pose[count - left]), last.data(), left * sizeof(Transform));
    }
}

KILN_LANES void model_matrices(std::span<const std::int32_t> parents, std::span<const Transform> pose,
                               std::span<glm::mat4> matrices) {
    const std::size_t count = parents.size();
    if (count < lane_count) {
        portable_kernels.model_matrices(parents, pose, matrices);
        return;
    }
    auto* floats = reinterpret_cast<float*>(matrices.data());
    for (std::size_t node = 0; node < count; node += lane_count) {
        // The last block overlaps the one before.
        const std::size_t first = std::min(node, count - lane_count);
        const Columns locals = to_matrices(&pose[first]);
        if (node < first + lane_count / 2) {
            multiply_four<0>(locals, parents.data(), first, floats);
        }
        multiply_four<1>(locals, parents.data(), first + lane_count / 2, floats);
    }
}

} // namespace kiln::lanes

#endif
