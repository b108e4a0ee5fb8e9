#pragma once

// All that the runtime asks of the operating system and the CPU.

#include <string>

#include "kiln/blob.hpp"

namespace kiln::os {

[[nodiscard]] Result<Blob> load_file(const std::string& path);

/// Whether the CPU has AVX2, and the environment does not say KILN_CPU=portable.
[[nodiscard]] bool use_avx2();

} // namespace kiln::os
