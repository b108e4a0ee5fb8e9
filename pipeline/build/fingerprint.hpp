#pragma once

#include "kiln/hash.hpp"

namespace kiln::pipeline {

/// Changes with kiln's code, compiler and libraries, and with the environment's KILN_SALT. It does not depend on where
/// or when kiln was compiled, so machines that build the same kiln share a cache.
[[nodiscard]] Hash fingerprint();

} // namespace kiln::pipeline
