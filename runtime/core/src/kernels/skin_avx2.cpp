// Each vertex's bones are blended by themselves; all else is done for eight vertices at a time.

#include <algorithm>
#include <cstring>
#include <functional>

#include "kernels/avx2.hpp"
#include "kernels/lanes.hpp"

namespace kiln::avx2 {
namespace {

/// The rows of the first three columns of eight blended matrices.
struct Matrices {
    Lanes3 x;
    Lanes3 y;
    Lanes3 z;
};

KILN_AVX2_INLINE Lanes bits_of(__m256i words, int first, int count) {
    return _mm256_cvtepi32_ps(_mm256_and_si256(_mm256_srli_epi32(words, first), _mm256_set1_epi32((1 << count) - 1)));
}

/// A stream of eight vertices a step, with the format's own divisors in its scale.
class Reader {
public:
    explicit Reader(const VertexStream& stream) : stream_(stream) {
        const VertexFormat format = stream.format;
        stream_.scale /= format == VertexFormat::Unorm8x4       ? glm::vec4(255.0F)
                         : format == VertexFormat::Unorm16x4    ? glm::vec4(65535.0F)
                         : format == VertexFormat::Unorm1010102 ? glm::vec4(1023.0F, 1023.0F, 1023.0F, 3.0F)
                                                                : glm::vec4(1.0F);
    }

    [[nodiscard]] bool can_read() const {
        return stream_.data.empty() ||
               (stream_.stride == size_of(stream_.format) && stream_.format != VertexFormat::Float32x2 &&
                stream_.format != VertexFormat::Uint16x2);
    }

    /// Floats in threes are read with the four bytes after them, which a mesh file always has.
    KILN_AVX2_INLINE Lanes4 operator()(std::size_t first) const {
        const Lanes4 raw = read(stream_.data.data() + first * stream_.stride);
        const glm::vec4& scale = stream_.scale;
        const glm::vec4& offset = stream_.offset;
        return {multiply_add(raw.x, all(scale.x), all(offset.x)), multiply_add(raw.y, all(scale.y), all(offset.y)),
                multiply_add(raw.z, all(scale.z), all(offset.z)), multiply_add(raw.w, all(scale.w), all(offset.w))};
    }

private:
    KILN_AVX2_INLINE Lanes4 read(const std::byte* bytes) const {
        const auto* floats = reinterpret_cast<const float*>(bytes);
        if (stream_.stride == 4) {
            const __m256i words = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes));
            return stream_.format == VertexFormat::Unorm1010102 ? Lanes4{bits_of(words, 0, 10), bits_of(words, 10, 10),
                                                                         bits_of(words, 20, 10), bits_of(words, 30, 2)}
                                                                : Lanes4{bits_of(words, 0, 8), bits_of(words, 8, 8),
                                                                         bits_of(words, 16, 8), bits_of(words, 24, 8)};
        }
        if (stream_.stride == 8) {
            const Lanes first = _mm256_loadu2_m128(floats + 8, floats);
            const Lanes second = _mm256_loadu2_m128(floats + 12, floats + 4);
            const __m256i low = _mm256_castps_si256(_mm256_shuffle_ps(first, second, 0x88));
            const __m256i high = _mm256_castps_si256(_mm256_shuffle_ps(first, second, 0xDD));
            return {bits_of(low, 0, 16), bits_of(low, 16, 16), bits_of(high, 0, 16), bits_of(high, 16, 16)};
        }
        Lanes4 rows = load_rows(floats, stream_.stride / sizeof(float));
        rows.w = stream_.format == VertexFormat::Float32x3 ? all(0.0F) : rows.w;
        return rows;
    }

    VertexStream stream_;
};

/// Eight vertices' weights, by influence.
using Weights = std::array<std::array<float, lane_count>, 4>;

/// Adds to eight vertices' matrices their first `Count` influences of four.
template <class Joint, int Count, bool Starts>
KILN_AVX2_INLINE void add_bones(const std::byte* joints, const Weights& weights, const float* bones, float* blends) {
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
        float* blend = blends + 16 * lane;
        Lanes front = Starts ? all(-0.0F) : _mm256_load_ps(blend);
        Lanes back = Starts ? all(-0.0F) : _mm256_load_ps(blend + lane_count);
#pragma GCC unroll 4
        for (std::size_t influence = 0; influence < Count; ++influence) {
            Joint joint = 0;
            std::memcpy(&joint, joints + (4 * lane + influence) * sizeof joint, sizeof joint);
            const float* bone = bones + 16 * std::size_t{joint};
            const Lanes weight = _mm256_broadcast_ss(&weights[influence][lane]);
            front = multiply_add(_mm256_loadu_ps(bone), weight, front);
            back = multiply_add(_mm256_loadu_ps(bone + lane_count), weight, back);
        }
        _mm256_store_ps(blend, front);
        _mm256_store_ps(blend + lane_count, back);
    }
}

/// Vertices go through in runs, a pass for each step, whose rounds are then short enough for the CPU to overlap.
constexpr std::size_t run_blocks = 8;

struct alignas(64) Run {
    std::array<float, 16 * lane_count * run_blocks> blends;
    std::array<Weights, run_blocks> weights;
    std::array<Matrices, run_blocks> matrices;
    std::size_t first;
    std::size_t blocks;
};

template <class Joint, bool Starts>
KILN_AVX2_INLINE void add_influences(const VertexStream& joints, const Reader& weights, const float* bones, Run& run) {
    std::array<bool, run_blocks> has_four{};
    for (std::size_t block = 0; block < run.blocks; ++block) {
        const Lanes4 own = weights(run.first + block * lane_count);
        _mm256_store_ps(run.weights[block][0].data(), own.x);
        _mm256_store_ps(run.weights[block][1].data(), own.y);
        _mm256_store_ps(run.weights[block][2].data(), own.z);
        _mm256_store_ps(run.weights[block][3].data(), own.w);
        // Most vertices have one or two.
        has_four[block] = _mm256_movemask_ps(_mm256_cmp_ps(own.z + own.w, all(0.0F), _CMP_NEQ_UQ)) != 0;
    }
    for (std::size_t block = 0; block < run.blocks; ++block) {
        const std::byte* own = joints.data.data() + (run.first + block * lane_count) * 4 * sizeof(Joint);
        float* blends = &run.blends[16 * lane_count * block];
        if (has_four[block]) {
            add_bones<Joint, 4, Starts>(own, run.weights[block], bones, blends);
        } else {
            add_bones<Joint, 2, Starts>(own, run.weights[block], bones, blends);
        }
    }
}

/// One column of eight matrices.
KILN_AVX2_INLINE Lanes3 column(const float* first) {
    const Lanes4 rows = load_rows(first, 16);
    return {rows.x, rows.y, rows.z};
}

KILN_AVX2_INLINE Lanes3 times(const Lanes3& x, const Lanes3& y, const Lanes3& z, const Lanes4& vector) {
    const Lanes3 by = {vector.x, vector.y, vector.z};
    return {dot({x.x, y.x, z.x}, by), dot({x.y, y.y, z.y}, by), dot({x.z, y.z, z.z}, by)};
}

KILN_AVX2_INLINE Lanes3 cross(const Lanes3& a, const Lanes3& b) {
    return {_mm256_fmsub_ps(a.y, b.z, a.z * b.y), _mm256_fmsub_ps(a.z, b.x, a.x * b.z),
            _mm256_fmsub_ps(a.x, b.y, a.y * b.x)};
}

/// Of unit length and with that sign, or `fallback` where it has no length.
KILN_AVX2_INLINE Lanes3 direction(const Lanes3& vector, Lanes sign, const Lanes4& fallback) {
    const Lanes squared = dot(vector, vector);
    const Lanes factor = _mm256_xor_ps(inverse_root(squared), sign);
    const Lanes sound = _mm256_cmp_ps(squared, all(std::numeric_limits<float>::min()), _CMP_GE_OQ);
    return {_mm256_blendv_ps(fallback.x, vector.x * factor, sound),
            _mm256_blendv_ps(fallback.y, vector.y * factor, sound),
            _mm256_blendv_ps(fallback.z, vector.z * factor, sound)};
}

KILN_AVX2_INLINE void store(const Lanes3& vectors, glm::vec3* first) {
    const Lanes xy = _mm256_shuffle_ps(vectors.x, vectors.y, 0x88);
    const Lanes yz = _mm256_shuffle_ps(vectors.y, vectors.z, 0xDD);
    const Lanes zx = _mm256_shuffle_ps(vectors.z, vectors.x, 0xD8);
    auto* floats = reinterpret_cast<float*>(first);
    _mm256_storeu2_m128(floats + 12, floats, _mm256_shuffle_ps(xy, zx, 0x88));
    _mm256_storeu2_m128(floats + 16, floats + 4, _mm256_shuffle_ps(yz, xy, 0xD8));
    _mm256_storeu2_m128(floats + 20, floats + 8, _mm256_shuffle_ps(zx, yz, 0xDD));
}

KILN_AVX2_INLINE void store(const Lanes4& vectors, glm::vec4* first) {
    const Lanes4 rows = transposed(vectors);
    auto* floats = reinterpret_cast<float*>(first);
    _mm256_storeu2_m128(floats + 16, floats, rows.x);
    _mm256_storeu2_m128(floats + 20, floats + 4, rows.y);
    _mm256_storeu2_m128(floats + 24, floats + 8, rows.z);
    _mm256_storeu2_m128(floats + 28, floats + 12, rows.w);
}

KILN_AVX2_INLINE void move_positions(Run& run, const Reader& positions, glm::vec3* output) {
    for (std::size_t block = 0, first = run.first; block < run.blocks; ++block, first += lane_count) {
        const float* blends = &run.blends[16 * lane_count * block];
        const Matrices& matrix = run.matrices[block] = {column(blends), column(blends + 4), column(blends + 8)};
        const Lanes3 place = column(blends + 12);
        const Lanes3 turned = times(matrix.x, matrix.y, matrix.z, positions(first));
        store({turned.x + place.x, turned.y + place.y, turned.z + place.z}, output + first);
    }
}

KILN_AVX2_INLINE void turn_normals(const Run& run, const Reader& normals, glm::vec3* output) {
    for (std::size_t block = 0, first = run.first; block < run.blocks; ++block, first += lane_count) {
        const Matrices& matrix = run.matrices[block];
        const Lanes4 normal = normals(first);
        const Lanes3 across = cross(matrix.y, matrix.z);
        const Lanes sign = _mm256_and_ps(_mm256_cmp_ps(dot(across, matrix.x), all(0.0F), _CMP_LT_OQ), all(-0.0F));
        store(direction(times(across, cross(matrix.z, matrix.x), cross(matrix.x, matrix.y), normal), sign, normal),
              output + first);
    }
}

KILN_AVX2_INLINE void turn_tangents(const Run& run, const Reader& tangents, glm::vec4* output) {
    for (std::size_t block = 0, first = run.first; block < run.blocks; ++block, first += lane_count) {
        const Matrices& matrix = run.matrices[block];
        const Lanes4 tangent = tangents(first);
        const Lanes3 along = direction(times(matrix.x, matrix.y, matrix.z, tangent), all(0.0F), tangent);
        store({along.x, along.y, along.z, tangent.w}, output + first);
    }
}

/// Returns the first vertex that it has not skinned.
template <class Joint>
KILN_AVX2 std::size_t skin_blocks(const SkinStreams& streams, const float* bones, const SkinnedVertices& output,
                                  std::size_t first) {
    const std::array<Reader, 5> readers = {Reader(streams.positions), Reader(streams.normals), Reader(streams.tangents),
                                           Reader(streams.weights[0]), Reader(streams.weights[1])};
    const auto& [positions, normals, tangents, weights, more_weights] = readers;
    const auto is_plain = [](const VertexStream& joints) {
        return joints.data.empty() || (joints.stride == 4 * sizeof(Joint) && size_of(joints.format) == joints.stride);
    };
    if (!std::all_of(readers.begin(), readers.end(), std::mem_fn(&Reader::can_read)) ||
        !std::all_of(streams.joints.begin(), streams.joints.end(), is_plain)) {
        return first;
    }
    Run run;
    for (; first + lane_count <= output.positions.size(); first += run.blocks * lane_count) {
        run.first = first;
        run.blocks = std::min(run_blocks, (output.positions.size() - first) / lane_count);
        add_influences<Joint, true>(streams.joints[0], weights, bones, run);
        if (streams.halves > 1) {
            add_influences<Joint, false>(streams.joints[1], more_weights, bones, run);
        }
        move_positions(run, positions, output.positions.data());
        if (!output.normals.empty()) {
            turn_normals(run, normals, output.normals.data());
        }
        if (!output.tangents.empty() && !streams.tangents.data.empty()) {
            turn_tangents(run, tangents, output.tangents.data());
        }
    }
    return first;
}

} // namespace

void skin(const Mesh& mesh, std::span<const glm::mat4> bones, const SkinnedVertices& output, std::size_t first) {
    const SkinStreams streams(mesh);
    const auto blocks =
        streams.joints[0].format == VertexFormat::Uint8x4 ? skin_blocks<std::uint8_t> : skin_blocks<std::uint16_t>;
    portable_kernels.skin(mesh, bones, output,
                          blocks(streams, reinterpret_cast<const float*>(bones.data()), output, first));
}

} // namespace kiln::avx2
