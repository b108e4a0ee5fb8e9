#pragma once

#include "diff/json.hpp"
#include "kiln/pack.hpp"

namespace kiln::pipeline {

/// All that `inspect` says about a cooked file.
[[nodiscard]] Json describe(const Blob& file);
[[nodiscard]] Json describe(const Pack& pack);

/// Returns the PSNR in dB of a texture's RMS error, or "lossless".
[[nodiscard]] Json describe_psnr(float rms_error);

} // namespace kiln::pipeline
