#define XXH_INLINE_ALL
#include <xxhash.h>

#include "os/whole_files.hpp"

namespace kiln::pipeline {

Hash hash_file(const std::string& path) {
    XXH3_state_t state{};
    XXH3_128bits_reset(&state);
    os::read_pieces(path, [&state](ByteSpan piece) { XXH3_128bits_update(&state, piece.data(), piece.size()); });
    const XXH128_hash_t hash = XXH3_128bits_digest(&state);
    return {hash.low64, hash.high64};
}

} // namespace kiln::pipeline
