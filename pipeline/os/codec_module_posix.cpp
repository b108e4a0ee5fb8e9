#include "os/codec_module.hpp"

#include <dlfcn.h>

#include "os/process.hpp"

namespace kiln::pipeline::os {

void* find_codec(const char* name) {
    static void* const module = [] {
        void* handle =
            ::dlopen((own_program().parent_path() / "kiln-codecs.so").string().c_str(), RTLD_NOW | RTLD_LOCAL);
        if (handle == nullptr) {
            fail(Code::Internal,
                 "the module for TIFF, WebP, OpenEXR, ASTC, Draco and convex hulls cannot be loaded ({}); install kiln "
                 "again",
                 ::dlerror());
        }
        return handle;
    }();
    void* function = ::dlsym(module, name);
    if (function == nullptr) {
        fail(Code::Internal, "kiln-codecs.so is from another version of kiln; install kiln again");
    }
    return function;
}

} // namespace kiln::pipeline::os
