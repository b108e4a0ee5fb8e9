#include <cstdlib>

#include "io/os.hpp"
#include "kernels/simd_kernels.hpp"

#if defined(KILN_AVX2_KERNELS) && defined(_MSC_VER)
#include "windows_paths.hpp"
#endif

namespace kiln::os {
namespace {

bool has_instructions() {
#ifndef KILN_AVX2_KERNELS
    return true;
#elif defined(_MSC_VER)
    // Each CPU with AVX2 has FMA too.
    return IsProcessorFeaturePresent(PF_AVX2_INSTRUCTIONS_AVAILABLE) != FALSE;
#else
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#endif
}

} // namespace

bool use_simd() {
    static const bool usable = [] {
        const char* choice = std::getenv("KILN_CPU");
        return has_instructions() && (choice == nullptr || std::string_view(choice) != "portable");
    }();
    return usable;
}

} // namespace kiln::os
