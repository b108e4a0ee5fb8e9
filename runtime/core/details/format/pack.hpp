#pragma once

// The layout of a `.kpack`, which docs/formats.md describes: the head, the entries' bytes, the records, the names.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "kiln/hash.hpp"

namespace kiln::format {

inline constexpr std::array<char, 8> pack_magic = {'k', 'i', 'l', 'n', 'K', 'P', 'A', 'K'};

inline constexpr std::uint32_t pack_is_patch = 1;
/// It was packed with compression, even if no entry gained by it.
inline constexpr std::uint32_t pack_is_compressed = 2;

struct PackHead {
    std::array<char, 8> magic = pack_magic;
    std::uint32_t version = 0;
    std::uint32_t flags = 0;
    std::uint64_t file_size = 0;
    std::uint64_t entry_count = 0;
    /// Of the records; the names follow them to the end of the file.
    std::uint64_t index_offset = 0;
    /// Of its base, and its entries' names and hashes; and for a patch, that of the pack that it was made for.
    std::uint64_t id = 0;
    std::uint64_t base_id = 0;
    std::uint64_t check = 0;
};
static_assert(sizeof(PackHead) == 64);

enum class Storage : std::uint16_t {
    Plain,
    /// As it is, and a cooked file, which has a hash of its own.
    Cooked,
    Zstd,
    /// Segments, in zstd.
    Segments,
    /// The name is taken away from earlier mounts.
    Removed,
};

/// In byte order of their names. Each is checked by itself, so that a search need not read them all.
struct PackRecord {
    std::uint64_t offset = 0;
    std::uint64_t stored_size = 0;
    std::uint64_t size = 0;
    /// Of all its bytes, unpacked.
    Hash hash;
    /// From the first name.
    std::uint32_t name_offset = 0;
    std::uint16_t name_size = 0;
    Storage storage = Storage::Plain;
    std::uint64_t check = 0;
};
static_assert(sizeof(PackRecord) == 56);

inline constexpr std::size_t longest_name = 4096;
/// What is larger is stored as it is.
inline constexpr std::uint64_t largest_compressed = 2ULL << 30U;

/// Those after Indices need version 2.
enum class Coding : std::uint16_t {
    Raw,
    Vertices,
    Triangles,
    Indices,
    Bc1Blocks,
    Bc4Blocks,
    Bc7Blocks,
    PredictedVertices,
    Bvh
};

/// Returns the most bytes that the segments of a file of that size may take.
[[nodiscard]] constexpr std::uint64_t most_coded_size(std::uint64_t size) {
    return 2 * size;
}

/// A run of a file's bytes. Its coded bytes follow it.
struct Segment {
    Coding coding = Coding::Raw;
    /// Bytes a vertex, an index or a block; 1 for raw bytes.
    std::uint16_t element_size = 1;
    std::uint32_t count = 0;
    std::uint32_t coded_size = 0;
};
static_assert(sizeof(Segment) == 12);

template <class Value>
[[nodiscard]] std::uint64_t hash_before_check(const Value& value) {
    return hash_bytes(std::as_bytes(std::span(&value, 1)).first(offsetof(Value, check))).low;
}

[[nodiscard]] inline std::uint64_t check_of(const PackRecord& record, std::string_view name, std::uint64_t number) {
    return hash_before_check(record) + hash_bytes(std::as_bytes(std::span(name))).low + number;
}

enum class Unpacked : std::uint8_t { Whole, Damaged, OutOfMemory };

/// Unpacks an entry that is stored as Zstd or Segments, which must fill `bytes` exactly. It is safe on any input.
[[nodiscard]] Unpacked decompress(Storage storage, std::span<const std::byte> stored, std::span<std::byte> bytes);

} // namespace kiln::format
