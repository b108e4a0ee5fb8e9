#include "kiln/hash.hpp"

#if defined(__wasm_simd128__) && __has_include(<arm_neon.h>)
// xxHash includes it inside `extern "C"`, where Emscripten's does not compile.
#include <arm_neon.h>
#endif

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "io/os.hpp"
#include "kernels/hash_avx2.hpp"

namespace kiln {

Hash hash_bytes(std::span<const std::byte> bytes) {
#ifdef KILN_HAS_AVX2_HASH
    if (os::use_simd()) {
        return hash_bytes_avx2(bytes.data(), bytes.size());
    }
#endif
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.low64, hash.high64};
}

} // namespace kiln
