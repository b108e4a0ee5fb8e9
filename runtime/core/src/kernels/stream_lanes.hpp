#pragma once

// Reads and writes the vectors of eight vertices at a time. Each reader takes the index of the first vertex.

#include "kernels/lanes.hpp"
#include "kiln/vertex_stream.hpp"

namespace kiln::lanes {

/// Applies a stream's scale and offset to its stored numbers.
class Dequantizer {
public:
    /// `largest` has the stored numbers that stand for 1.
    KILN_LANES_INLINE Dequantizer(const VertexStream& stream, const glm::vec4& largest)
        : scale_(spread_out(stream.scale / largest)), offset_(spread_out(stream.offset)) {}

    KILN_LANES_INLINE Lanes4 operator()(const Lanes4& raw) const {
        return {multiply_add(raw.x, scale_.x, offset_.x), multiply_add(raw.y, scale_.y, offset_.y),
                multiply_add(raw.z, scale_.z, offset_.z), multiply_add(raw.w, scale_.w, offset_.w)};
    }

private:
    KILN_LANES_INLINE static Lanes4 spread_out(const glm::vec4& values) {
        return {all(values.x), all(values.y), all(values.z), all(values.w)};
    }

    Lanes4 scale_;
    Lanes4 offset_;
};

KILN_LANES_INLINE Lanes masked(Lanes words, std::uint32_t mask) {
    return to_floats(bit_and(words, all_words(mask)));
}

/// For `Unorm1010102`. The fields are left where they are in the word, and the scale makes up for that.
class PackedReader {
public:
    KILN_LANES_INLINE explicit PackedReader(const VertexStream& stream)
        : bytes_(stream.data.data()), decode_(stream, glm::vec4(field, field << 10, field << 20, 3)) {}

    KILN_LANES_INLINE Lanes4 operator()(std::size_t first) const {
        const Lanes words = load(bytes_ + 4 * first);
        return decode_({masked(words, field), masked(words, field << 10), masked(words, field << 20),
                        to_floats(shift_right<30>(words))});
    }

private:
    static constexpr int field = 1023;

    const std::byte* bytes_;
    Dequantizer decode_;
};

/// For `Uint16x4`.
class ShortReader {
public:
    KILN_LANES_INLINE explicit ShortReader(const VertexStream& stream)
        : bytes_(stream.data.data()), decode_(stream, glm::vec4(1.0F)) {}

    KILN_LANES_INLINE Lanes4 operator()(std::size_t first) const {
        const auto* words = reinterpret_cast<const float*>(bytes_ + 8 * first);
        const Lanes early = load_halves(words, words + 8);
        const Lanes late = load_halves(words + 4, words + 12);
        const Lanes low = shuffle<0, 2, 0, 2>(early, late);
        const Lanes high = shuffle<1, 3, 1, 3>(early, late);
        return decode_({masked(low, 0xFFFF), to_floats(shift_right<16>(low)), masked(high, 0xFFFF),
                        to_floats(shift_right<16>(high))});
    }

private:
    const std::byte* bytes_;
    Dequantizer decode_;
};

/// For `Float32x3` and `Float32x4`. Floats in threes are read with the four bytes after them, as their w.
class FloatReader {
public:
    KILN_LANES_INLINE explicit FloatReader(const VertexStream& stream)
        : floats_(reinterpret_cast<const float*>(stream.data.data())),
          stride_(stream.stride / sizeof(float)),
          decode_(stream, glm::vec4(1.0F)) {}

    KILN_LANES_INLINE Lanes4 operator()(std::size_t first) const {
        return decode_(load_rows(floats_ + first * stride_, stride_));
    }

private:
    const float* floats_;
    std::size_t stride_;
    Dequantizer decode_;
};

KILN_LANES_INLINE void store(const Lanes3& vectors, glm::vec3* first) {
    const Lanes xy = shuffle<0, 2, 0, 2>(vectors.x, vectors.y);
    const Lanes yz = shuffle<1, 3, 1, 3>(vectors.y, vectors.z);
    const Lanes zx = shuffle<0, 2, 1, 3>(vectors.z, vectors.x);
    auto* floats = reinterpret_cast<float*>(first);
    store_halves(floats, floats + 12, shuffle<0, 2, 0, 2>(xy, zx));
    store_halves(floats + 4, floats + 16, shuffle<0, 2, 1, 3>(yz, xy));
    store_halves(floats + 8, floats + 20, shuffle<1, 3, 1, 3>(zx, yz));
}

KILN_LANES_INLINE void store(const Lanes4& vectors, glm::vec4* first) {
    const Lanes4 rows = transposed(vectors);
    auto* floats = reinterpret_cast<float*>(first);
    store_halves(floats, floats + 16, rows.x);
    store_halves(floats + 4, floats + 20, rows.y);
    store_halves(floats + 8, floats + 24, rows.z);
    store_halves(floats + 12, floats + 28, rows.w);
}

} // namespace kiln::lanes
