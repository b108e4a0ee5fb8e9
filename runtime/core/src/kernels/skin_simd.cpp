// Each vertex's bones are blended by themselves; all else is done for a block of eight vertices at a time. Blocks go
// through in runs, with a pass for each step, whose rounds are then short enough for the CPU to overlap.

#include <algorithm>
#include <bit>
#include <cstring>

#include "kernels/simd_kernels.hpp"

#ifdef KILN_SIMD_KERNELS

#include "kernels/lanes.hpp"
#include "kernels/stream_lanes.hpp"

namespace kiln::lanes {
namespace {

constexpr std::size_t run_blocks = 8;
constexpr std::size_t influences_a_block = 4 * lane_count;

/// The columns of eight blended matrices.
struct Matrices {
    Lanes3 x;
    Lanes3 y;
    Lanes3 z;
    Lanes3 place;
};

struct alignas(64) Run {
    std::array<Matrices, run_blocks> matrices;
    /// Four for each vertex. A bone is given by the index of its first float.
    std::array<float, influences_a_block * run_blocks> weights;
    std::array<std::uint32_t, influences_a_block * run_blocks> bones;
    /// For each block, how many of the four its vertices use.
    std::array<int, run_blocks> counts;
    std::size_t first;
    std::size_t blocks;
};

template <int Size>
KILN_LANES void read_joints(const VertexStream& joints, Run& run) {
    const std::byte* numbers = joints.data.data() + run.first * 4 * Size;
    const std::size_t count = run.blocks * influences_a_block;
    KILN_UNROLL(4)
    for (std::size_t at = 0; at < count; at += lane_count) {
        store(&run.bones[at], shift_left<4>(load_words<Size>(numbers + at * Size)));
    }
}

/// `Size` is 4 for floats.
template <int Size>
KILN_LANES void read_weights(const VertexStream& weights, Run& run) {
    constexpr float largest = Size == 1 ? 255.0F : Size == 2 ? 65535.0F : 1.0F;
    const Lanes scale = both_halves(&weights.scale.x) / all(largest);
    const Lanes offset = both_halves(&weights.offset.x);
    const std::byte* numbers = weights.data.data() + run.first * 4 * Size;
    for (std::size_t block = 0, blocks = run.blocks; block < blocks; ++block) {
        Lanes any = all(0.0F);
        KILN_UNROLL(4)
        for (std::size_t part = 0; part < influences_a_block; part += lane_count, numbers += lane_count * Size) {
            Lanes raw{};
            if constexpr (Size == 4) {
                raw = load(numbers);
            } else {
                raw = to_floats(load_words<Size>(numbers));
            }
            const Lanes own = multiply_add(raw, scale, offset);
            store(&run.weights[block * influences_a_block + part], own);
            any = bit_or(any, own);
        }
        const auto used = bit_set_of(is_unequal(any, all(0.0F)));
        run.counts[block] = static_cast<int>(std::bit_width(((used | used >> 4U) & 15U) | 1U));
    }
}

/// One vertex's blended matrix, two columns in each.
struct Blended {
    Lanes front;
    Lanes back;
};

template <int Count>
KILN_LANES_INLINE Blended blend_bones(const float* weights, const std::uint32_t* places, const float* bones) {
    const Lanes first = all(weights[0]);
    Blended sum = {load(bones + places[0]) * first, load(bones + places[0] + lane_count) * first};
    KILN_UNROLL(3)
    for (int influence = 1; influence < Count; ++influence) {
        const float* bone = bones + places[influence];
        const Lanes weight = all(weights[influence]);
        sum = {multiply_add(load(bone), weight, sum.front), multiply_add(load(bone + lane_count), weight, sum.back)};
    }
    return sum;
}

/// For four vertices: the rows of the first two columns, side by side, and of the last two.
template <int Count>
KILN_LANES_INLINE std::array<Lanes4, 2> blend_four(const float* weights, const std::uint32_t* places,
                                                   const float* bones) {
    const Blended a = blend_bones<Count>(weights, places, bones);
    const Blended b = blend_bones<Count>(weights + 4, places + 4, bones);
    const Blended c = blend_bones<Count>(weights + 8, places + 8, bones);
    const Blended d = blend_bones<Count>(weights + 12, places + 12, bones);
    return {transposed({a.front, b.front, c.front, d.front}), transposed({a.back, b.back, c.back, d.back})};
}

template <int Half>
KILN_LANES_INLINE Lanes3 column(const Lanes4& early, const Lanes4& late) {
    return side_by_side<Half>({early.x, early.y, early.z}, {late.x, late.y, late.z});
}

template <int Count>
KILN_LANES void blend_block(const float* weights, const std::uint32_t* places, const float* bones, Matrices& matrices) {
    const auto early = blend_four<Count>(weights, places, bones);
    const auto late = blend_four<Count>(weights + 16, places + 16, bones);
    matrices = {column<0>(early[0], late[0]), column<1>(early[0], late[0]), column<0>(early[1], late[1]),
                column<1>(early[1], late[1])};
}

/// Blends four influences of each vertex of a run.
KILN_LANES void blend_run(const VertexStream& joints, const VertexStream& weights, const float* bones, Run& run) {
    (joints.stride == 4 ? read_joints<1> : read_joints<2>)(joints, run);
    (weights.stride == 4 ? read_weights<1> : weights.stride == 8 ? read_weights<2> : read_weights<4>)(weights, run);
    static constexpr std::array by_count = {blend_block<1>, blend_block<2>, blend_block<3>, blend_block<4>};
    for (std::size_t block = 0, at = 0; block < run.blocks; ++block, at += influences_a_block) {
        by_count[run.counts[block] - 1](&run.weights[at], &run.bones[at], bones, run.matrices[block]);
    }
}

/// Adds the influences after the first four, in the few blocks that have any.
KILN_LANES void add_more(const VertexStream& joints, const VertexStream& weights, const float* bones, Run& run) {
    const bool zero_is_zero = weights.offset == glm::vec4(0.0F);
    const std::size_t parts = weights.stride / sizeof(float);
    const std::byte* stored = weights.data.data() + run.first * weights.stride;
    for (std::size_t block = 0; block < run.blocks; ++block, stored += parts * sizeof(Lanes)) {
        // A block's weights are one, two or four vectors long.
        Lanes any = load(stored);
        for (const std::size_t part : {parts / 4, parts / 2, parts - 1}) {
            any = bit_or(any, load(stored + part * sizeof(Lanes)));
        }
        if (zero_is_zero && has_no_bits(any)) {
            continue;
        }
        Run more;
        more.first = run.first + block * lane_count;
        more.blocks = 1;
        blend_run(joints, weights, bones, more);
        const auto* from = reinterpret_cast<const Lanes*>(more.matrices.data());
        auto* sums = reinterpret_cast<Lanes*>(&run.matrices[block]);
        for (std::size_t index = 0; index < sizeof(Matrices) / sizeof(Lanes); ++index) {
            sums[index] = sums[index] + from[index];
        }
    }
}

/// Returns a + b × factor.
KILN_LANES_INLINE Lanes3 plus(const Lanes3& a, const Lanes3& b, Lanes factor) {
    return {multiply_add(b.x, factor, a.x), multiply_add(b.y, factor, a.y), multiply_add(b.z, factor, a.z)};
}

KILN_LANES_INLINE Lanes3 times(const Lanes3& vector, Lanes factor) {
    return {vector.x * factor, vector.y * factor, vector.z * factor};
}

/// Returns sum + a × b.
KILN_LANES_INLINE Lanes3 plus_cross(const Lanes3& sum, const Lanes3& a, const Lanes3& b) {
    return {multiply_add(a.y, b.z, negated_multiply_add(a.z, b.y, sum.x)),
            multiply_add(a.z, b.x, negated_multiply_add(a.x, b.z, sum.y)),
            multiply_add(a.x, b.y, negated_multiply_add(a.y, b.x, sum.z))};
}

/// Of unit length and times that sign, or `fallback` where it has no length.
KILN_LANES_INLINE Lanes3 direction(const Lanes3& vector, Lanes sign, const Lanes4& fallback) {
    const Lanes squared = dot(vector, vector);
    const Lanes3 unit = times(vector, bit_xor(inverse_root(squared), sign));
    const Lanes sound = is_at_least(squared, all(std::numeric_limits<float>::min()));
    if (bit_set_of(sound) == 0xFF) [[likely]] {
        return unit;
    }
    return {select(sound, unit.x, fallback.x), select(sound, unit.y, fallback.y), select(sound, unit.z, fallback.z)};
}

template <class Reader>
KILN_LANES void move_positions(const Run& run, const VertexStream& stream, glm::vec3* output) {
    const Reader positions(stream);
    std::size_t first = run.first;
    for (const Matrices& matrix : std::span(run.matrices).first(run.blocks)) {
        const Lanes4 position = positions(first);
        store(plus(plus(plus(matrix.place, matrix.x, position.x), matrix.y, position.y), matrix.z, position.z),
              output + first);
        first += lane_count;
    }
}

/// A normal is multiplied by the matrix's cofactors, with the sign of its determinant.
template <class Reader>
KILN_LANES void turn_normals(const Run& run, const VertexStream& stream, glm::vec3* output) {
    const Reader normals(stream);
    std::size_t first = run.first;
    for (const auto& [x, y, z, place] : std::span(run.matrices).first(run.blocks)) {
        const Lanes4 normal = normals(first);
        const Lanes3 across = {negated_multiply_add(z.z, x.y, z.y * x.z), negated_multiply_add(z.x, x.z, z.z * x.x),
                               negated_multiply_add(z.y, x.x, z.x * x.y)};
        const Lanes sign = sign_of(is_less(dot(across, y), all(0.0F)));
        const Lanes3 turned =
            plus_cross(times(across, normal.y), y, plus(times(z, normal.x), x, bit_xor(normal.z, all(-0.0F))));
        store(direction(turned, sign, normal), output + first);
        first += lane_count;
    }
}

template <class Reader>
KILN_LANES void turn_tangents(const Run& run, const VertexStream& stream, glm::vec4* output) {
    const Reader tangents(stream);
    std::size_t first = run.first;
    for (const auto& [x, y, z, place] : std::span(run.matrices).first(run.blocks)) {
        const Lanes4 tangent = tangents(first);
        const Lanes3 along = direction(plus(plus(times(x, tangent.x), y, tangent.y), z, tangent.z), all(0.0F), tangent);
        store({along.x, along.y, along.z, tangent.w}, output + first);
        first += lane_count;
    }
}

/// Returns whether a stream is absent, or is packed in one of those formats.
bool is_among(const VertexStream& stream, std::initializer_list<VertexFormat> formats) {
    return stream.data.empty() ||
           (stream.stride == size_of(stream.format) && std::ranges::find(formats, stream.format) != formats.end());
}

/// Returns whether the streams have the formats that kiln cooks.
bool can_read(const SkinStreams& streams) {
    using enum VertexFormat;
    bool can = is_among(streams.positions, {Uint16x4, Float32x3}) &&
               is_among(streams.normals, {Unorm1010102, Float32x3}) &&
               is_among(streams.tangents, {Unorm1010102, Float32x4});
    for (std::size_t half = 0; half < streams.halves; ++half) {
        can = can && is_among(streams.joints[half], {Uint8x4, Uint16x4}) &&
              is_among(streams.weights[half], {Unorm8x4, Unorm16x4, Float32x4});
    }
    return can;
}

} // namespace

void skin(const SkinStreams& streams, std::span<const glm::mat4> bones, const SkinnedVertices& output,
          std::size_t first) {
    const auto* floats = reinterpret_cast<const float*>(bones.data());
    // A load that is not aligned costs twice, and each bone is read many times.
    alignas(64) std::array<float, std::size_t{16} * 256> aligned;
    if (bones.size_bytes() <= sizeof aligned && bones.size() < output.positions.size() / 4) {
        floats = static_cast<const float*>(std::memcpy(aligned.data(), floats, bones.size_bytes()));
    }
    const auto& [positions, normals, tangents] = output;
    const auto move = streams.positions.stride == 8 ? move_positions<ShortReader> : move_positions<FloatReader>;
    const auto turn = streams.normals.stride == 4 ? turn_normals<PackedReader> : turn_normals<FloatReader>;
    const auto turn_along = streams.tangents.stride == 4 ? turn_tangents<PackedReader> : turn_tangents<FloatReader>;
    const std::size_t end = can_read(streams) ? positions.size() : 0;
    Run run;
    for (; first + lane_count <= end; first += run.blocks * lane_count) {
        run.first = first;
        run.blocks = std::min(run_blocks, (end - first) / lane_count);
        blend_run(streams.joints[0], streams.weights[0], floats, run);
        if (streams.halves > 1) {
            add_more(streams.joints[1], streams.weights[1], floats, run);
        }
        move(run, streams.positions, positions.data());
        if (!normals.empty()) {
            turn(run, streams.normals, normals.data());
        }
        if (!tangents.empty() && !streams.tangents.data.empty()) {
            turn_along(run, streams.tangents, tangents.data());
        }
    }
    portable_kernels.skin(streams, bones, output, first);
}

} // namespace kiln::lanes

#endif
