#include "kiln-gl/preview/scratch.hpp"

#include <random>

#include <fmt/core.h>

namespace kiln::tool {
namespace {

namespace fs = std::filesystem;

fs::path make_private_folder() {
    std::random_device random;
    fs::path path;
    do {
        path = fs::temp_directory_path() / fmt::format("kiln-{:08x}{:08x}", random(), random());
    } while (!fs::create_directory(path));
    fs::permissions(path, fs::perms::owner_all);
    return path;
}

} // namespace

Scratch::Scratch() : path_(make_private_folder()) {}

void Scratch::remove() const {
    // A cook may still be writing there.
    std::error_code ignored;
    for (int attempt = 0; attempt < 10 && fs::exists(path_, ignored); ++attempt) {
        fs::remove_all(path_, ignored);
    }
}

} // namespace kiln::tool
