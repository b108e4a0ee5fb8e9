#include <cstring>

#include <meshoptimizer.h>
// For a context in the game's own memory.
#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

#include "base/memory.hpp"
#include "format/block_fields.hpp"
#include "format/pack.hpp"
#include "format/vertex_prediction.hpp"
#include "kiln/allocator.hpp"
#include "kiln/mesh.hpp"

namespace kiln::format {
namespace {

/// The decoders assert what is checked here.
bool decode(const Segment& segment, const unsigned char* coded, std::byte* bytes) {
    const std::size_t size = segment.element_size;
    const bool index_size = size == 2 || size == 4;
    const bool aligned = reinterpret_cast<std::uintptr_t>(bytes) % 4 == 0;
    switch (segment.coding) {
        case Coding::Raw:
            return size == 1 && segment.count == segment.coded_size &&
                   std::memcpy(bytes, coded, segment.count) != nullptr;
        case Coding::Vertices:
            return aligned && size > 0 && size <= 256 && size % 4 == 0 &&
                   meshopt_decodeVertexBuffer(bytes, segment.count, size, coded, segment.coded_size) == 0;
        case Coding::Triangles:
            return aligned && index_size && segment.count % 3 == 0 &&
                   meshopt_decodeIndexBuffer(bytes, segment.count, size, coded, segment.coded_size) == 0;
        case Coding::Indices:
            return aligned && index_size &&
                   meshopt_decodeIndexSequence(bytes, segment.count, size, coded, segment.coded_size) == 0;
        case Coding::Bc1Blocks:
        case Coding::Bc4Blocks:
        case Coding::Bc7Blocks: {
            const auto type =
                static_cast<BlockType>(static_cast<int>(segment.coding) - static_cast<int>(Coding::Bc1Blocks));
            return size == size_of(type) && join_blocks(type, std::as_bytes(std::span(coded, segment.coded_size)),
                                                        {bytes, size * segment.count});
        }
        case Coding::PredictedVertices:
        case Coding::Bvh:
            // They wait for the indices.
            return true;
    }
    return false;
}

/// Calls `visit` with each segment, its coded bytes and its place. Returns whether they fit, and all calls succeed.
template <class Visit>
bool each_segment(std::span<const std::byte> coded, std::span<std::byte> bytes, Visit visit) {
    while (coded.size() >= sizeof(Segment)) {
        Segment segment;
        std::memcpy(&segment, coded.data(), sizeof segment);
        coded = coded.subspan(sizeof segment);
        const std::size_t size = to_size(std::uint64_t{segment.count} * segment.element_size);
        if (segment.coded_size > coded.size() || size > bytes.size() ||
            !visit(segment, coded.first(segment.coded_size), bytes.first(size))) {
            return false;
        }
        coded = coded.subspan(segment.coded_size);
        bytes = bytes.subspan(size);
    }
    return coded.empty() && bytes.empty();
}

bool decode_segments(std::span<const std::byte> all_coded, std::span<std::byte> file) {
    GeometryDecoder geometry({}, 2);
    const auto by_itself = [&geometry](const Segment& segment, std::span<const std::byte> coded,
                                       std::span<std::byte> bytes) {
        if (segment.coding == Coding::Triangles || segment.coding == Coding::Indices) {
            geometry = {bytes, segment.element_size};
        }
        return decode(segment, reinterpret_cast<const unsigned char*>(coded.data()), bytes.data());
    };
    // The positions and the BVH are decoded first, so that the other streams can use their memory.
    const std::byte* positions = nullptr;
    const auto by_indices = [&](const Segment& segment, std::span<const std::byte> coded, std::span<std::byte> bytes) {
        if (segment.coding == Coding::PredictedVertices && positions == nullptr) {
            positions = coded.data();
            return geometry.decode_vertices(coded, segment.count, bytes);
        }
        return segment.coding != Coding::Bvh ||
               (segment.element_size == sizeof(TreeNode) && geometry.decode_bvh(coded, bytes));
    };
    const auto by_positions = [&](const Segment& segment, std::span<const std::byte> coded,
                                  std::span<std::byte> bytes) {
        return segment.coding != Coding::PredictedVertices || coded.data() == positions ||
               geometry.decode_vertices(coded, segment.count, bytes);
    };
    return each_segment(all_coded, file, by_itself) && each_segment(all_coded, file, by_indices) &&
           each_segment(all_coded, file, by_positions);
}

Unpacked whole_if(bool is_whole) {
    return is_whole ? Unpacked::Whole : Unpacked::Damaged;
}

Unpacked inflate(std::span<const std::byte> stored, std::span<std::byte> bytes) {
    if (allocator() == nullptr) {
        return whole_if(ZSTD_decompress(bytes.data(), bytes.size(), stored.data(), stored.size()) == bytes.size());
    }
    const std::shared_ptr<std::byte> room = allocate_bytes(ZSTD_estimateDCtxSize());
    ZSTD_DCtx* context = room ? ZSTD_initStaticDCtx(room.get(), ZSTD_estimateDCtxSize()) : nullptr;
    if (context == nullptr) {
        return Unpacked::OutOfMemory;
    }
    return whole_if(ZSTD_decompressDCtx(context, bytes.data(), bytes.size(), stored.data(), stored.size()) ==
                    bytes.size());
}

} // namespace

Unpacked decompress(Storage storage, std::span<const std::byte> stored, std::span<std::byte> bytes) {
    if (storage == Storage::Zstd) {
        return inflate(stored, bytes);
    }
    // An error is a very large number.
    const std::size_t size = to_size(ZSTD_getFrameContentSize(stored.data(), stored.size()));
    if (size > most_coded_size(bytes.size())) {
        return Unpacked::Damaged;
    }
    const std::shared_ptr<std::byte> coded = allocate_bytes(size);
    const Unpacked inflated = coded ? inflate(stored, {coded.get(), size}) : Unpacked::OutOfMemory;
    return inflated == Unpacked::Whole ? whole_if(decode_segments({coded.get(), size}, bytes)) : inflated;
}

} // namespace kiln::format
