#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/bytes.hpp"

namespace kiln::pipeline::three_ds {

/// The chunks of a 3DS file that kiln reads itself.
enum class Id : std::uint16_t {
    Null = 0x0000,
    FloatColor = 0x0010,
    ByteColor = 0x0011,
    Editor = 0x3D3D,
    Object = 0x4000,
    Hidden = 0x4010,
    Mesh = 0x4100,
    Points = 0x4110,
    Faces = 0x4120,
    FaceMaterial = 0x4130,
    Uvs = 0x4140,
    Smoothing = 0x4150,
    Matrix = 0x4160,
    Light = 0x4600,
    Spotlight = 0x4610,
    LightOff = 0x4620,
    LightFades = 0x4625,
    LightRange = 0x465A,
    LightMultiplier = 0x465B,
    Camera = 0x4700,
    Main = 0x4D4D,
    MaterialName = 0xA000,
    TwoSided = 0xA081,
    Material = 0xAFFF,
    Keyframer = 0xB000,
    ObjectNode = 0xB002,
    CameraTargetNode = 0xB004,
    LightTargetNode = 0xB006,
    SpotlightNode = 0xB007,
    Segment = 0xB008,
    CurrentFrame = 0xB009,
    NodeHeader = 0xB010,
    InstanceName = 0xB011,
    Pivot = 0xB013,
    Positions = 0xB020,
    Rotations = 0xB021,
    Scales = 0xB022,
    Morphs = 0xB026,
    NodeNumber = 0xB030,
};

inline constexpr std::size_t chunk_header_size = 6;

/// Reads a chunk's own data, and then the chunks inside it. It fails, with the offset, rather than read past its end.
class Chunk {
public:
    /// The chunk that is the whole file.
    [[nodiscard]] static Chunk main_of(ByteSpan file);

    [[nodiscard]] Id id() const { return id_; }
    /// Returns the chunk's bytes, including its header.
    [[nodiscard]] ByteSpan bytes() const { return file_.subspan(start_, end_ - start_); }
    [[nodiscard]] std::size_t remaining() const { return end_ - at_; }

    template <class Value>
    Value read() {
        Value value{};
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
        return value;
    }
    ByteSpan take(std::size_t count);
    /// Up to a zero byte, as UTF-8.
    std::string text();
    /// The chunks from here to the end.
    [[nodiscard]] std::vector<Chunk> children() const;

    [[noreturn]] void fail_here(std::string_view fault) const;

private:
    Chunk(ByteSpan file, std::size_t start, std::size_t parent_end);

    ByteSpan file_;
    Id id_{};
    std::size_t start_;
    std::size_t at_;
    std::size_t end_;
};

} // namespace kiln::pipeline::three_ds
