#include <cstdlib>

#include "io/os.hpp"

namespace kiln::os {

bool use_avx2() {
#ifdef KILN_HAS_AVX2_PATHS
    static const bool usable = [] {
        const char* choice = std::getenv("KILN_CPU");
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
               (choice == nullptr || std::string_view(choice) != "portable");
    }();
    return usable;
#else
    return false;
#endif
}

} // namespace kiln::os
