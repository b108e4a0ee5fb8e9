#pragma once

#include <cstddef>

#include "kiln/hash.hpp"

namespace kiln {

/// Takes no span, so that no inline function is compiled for AVX2 and then chosen by the linker for every CPU.
[[nodiscard]] Hash hash_bytes_avx2(const void* bytes, std::size_t size);

} // namespace kiln
