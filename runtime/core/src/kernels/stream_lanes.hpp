#pragma once

// Reads and writes the vectors of eight vertices at a time. Each reader takes the index of the first vertex.

#include "kernels/lanes.hpp"
#include "kiln/vertex_stream.hpp"

namespace kiln::avx2 {

/// Applies a stream's scale and offset to its stored numbers.
class Dequantizer {
public:
    /// `largest` has the stored numbers that stand for 1.
    KILN_AVX2_INLINE Dequantizer(const VertexStream& stream, const glm::vec4& largest)
        : scale_(spread_out(stream.scale / largest)), offset_(spread_out(stream.offset)) {}

    KILN_AVX2_INLINE Lanes4 operator()(const Lanes4& raw) const {
        return {multiply_add(raw.x, scale_.x, offset_.x), multiply_add(raw.y, scale_.y, offset_.y),
                multiply_add(raw.z, scale_.z, offset_.z), multiply_add(raw.w, scale_.w, offset_.w)};
    }

private:
    KILN_AVX2_INLINE static Lanes4 spread_out(const glm::vec4& values) {
        return {all(values.x), all(values.y), all(values.z), all(values.w)};
    }

    Lanes4 scale_;
    Lanes4 offset_;
};

KILN_AVX2_INLINE Lanes masked(__m256i words, int mask) {
    return _mm256_cvtepi32_ps(_mm256_and_si256(words, _mm256_set1_epi32(mask)));
}

/// For `Unorm1010102`. The fields are left where they are in the word, and the scale makes up for that.
class PackedReader {
public:
    KILN_AVX2_INLINE explicit PackedReader(const VertexStream& stream)
        : bytes_(stream.data.data()), decode_(stream, glm::vec4(field, field << 10, field << 20, 3)) {}

    KILN_AVX2_INLINE Lanes4 operator()(std::size_t first) const {
        const __m256i words = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes_ + 4 * first));
        return decode_({masked(words, field), masked(words, field << 10), masked(words, field << 20),
                        _mm256_cvtepi32_ps(_mm256_srli_epi32(words, 30))});
    }

private:
    static constexpr int field = 1023;

    const std::byte* bytes_;
    Dequantizer decode_;
};

/// For `Uint16x4`.
class ShortReader {
public:
    KILN_AVX2_INLINE explicit ShortReader(const VertexStream& stream)
        : bytes_(stream.data.data()), decode_(stream, glm::vec4(1.0F)) {}

    KILN_AVX2_INLINE Lanes4 operator()(std::size_t first) const {
        const auto* words = reinterpret_cast<const float*>(bytes_ + 8 * first);
        const Lanes early = _mm256_loadu2_m128(words + 8, words);
        const Lanes late = _mm256_loadu2_m128(words + 12, words + 4);
        const __m256i low = _mm256_castps_si256(_mm256_shuffle_ps(early, late, 0x88));
        const __m256i high = _mm256_castps_si256(_mm256_shuffle_ps(early, late, 0xDD));
        return decode_({masked(low, 0xFFFF), _mm256_cvtepi32_ps(_mm256_srli_epi32(low, 16)), masked(high, 0xFFFF),
                        _mm256_cvtepi32_ps(_mm256_srli_epi32(high, 16))});
    }

private:
    const std::byte* bytes_;
    Dequantizer decode_;
};

/// For `Float32x3` and `Float32x4`. Floats in threes are read with the four bytes after them, as their w.
class FloatReader {
public:
    KILN_AVX2_INLINE explicit FloatReader(const VertexStream& stream)
        : floats_(reinterpret_cast<const float*>(stream.data.data())),
          stride_(stream.stride / sizeof(float)),
          decode_(stream, glm::vec4(1.0F)) {}

    KILN_AVX2_INLINE Lanes4 operator()(std::size_t first) const {
        return decode_(load_rows(floats_ + first * stride_, stride_));
    }

private:
    const float* floats_;
    std::size_t stride_;
    Dequantizer decode_;
};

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

} // namespace kiln::avx2
