#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kiln/cooked_file.hpp"

namespace kiln::pipeline {

struct Reference {
    /// Relative to the file that holds it.
    std::string path;
    FileKind kind = FileKind::Mesh;
    /// Fails unless the file, of that kind and sound in itself, fits the one that refers to it.
    std::function<void(const Blob&)> check;
};

/// Checks all of a cooked file of that kind, and returns what it refers to. Fails if it is not sound.
std::vector<Reference> check_cooked(const Blob& file, FileKind kind);

} // namespace kiln::pipeline
