#include "cli/scratch.hpp"

#include "os/filesystem.hpp"

namespace kiln::tool {

Scratch::Scratch() : path_(pipeline::os::make_private_folder()) {}

void Scratch::remove() const {
    // A cook may still be writing there.
    for (int attempt = 0; attempt < 10 && pipeline::os::exists(path_); ++attempt) {
        pipeline::os::remove_all(path_);
    }
}

} // namespace kiln::tool
