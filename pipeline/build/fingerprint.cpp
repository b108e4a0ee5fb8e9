#include "build/fingerprint.hpp"

#include <cstdlib>

#include <assimp/version.h>

#include <flatbuffers/base.h>
#include <meshoptimizer.h>
#include <png.h>
#include <utf8proc.h>
#include <zlib.h>
#include <glm/detail/setup.hpp>

#include "base/hashing.hpp"
#include "code_digest.h"

namespace kiln::pipeline {

Hash fingerprint() {
    static const Hash digest = [] {
        const char* salt = std::getenv("KILN_SALT");
        // Shared libraries can be replaced under a program, so those that tell their version are asked.
        return hash_text(fmt::format("{} {} {} {}.{}.{} {}.{}.{} {} {} {} {}", KILN_CODE_DIGEST, GLM_VERSION,
                                     MESHOPTIMIZER_VERSION, FLATBUFFERS_VERSION_MAJOR, FLATBUFFERS_VERSION_MINOR,
                                     FLATBUFFERS_VERSION_REVISION, aiGetVersionMajor(), aiGetVersionMinor(),
                                     aiGetVersionPatch(), png_access_version_number(), utf8proc_version(),
                                     zlibVersion(), salt == nullptr ? "" : salt));
    }();
    return digest;
}

} // namespace kiln::pipeline
