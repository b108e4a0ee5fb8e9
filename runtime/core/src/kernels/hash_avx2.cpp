// The packaged xxHash picks no instructions at run time, so its code is compiled here a second time, for AVX2.

#include "kernels/hash_avx2.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace kiln {

Hash hash_bytes_avx2(const void* bytes, std::size_t size) {
    const XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return {hash.low64, hash.high64};
}

} // namespace kiln
