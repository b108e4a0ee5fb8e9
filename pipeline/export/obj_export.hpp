#pragma once

#include <filesystem>
#include <string>
#include <vector>
#include "export/posing.hpp"

namespace kiln::pipeline {

struct ExportOptions {
    /// A `.kmodel`, or `PACK:ENTRY`.
    std::string model;
    /// The OBJ's path. The other files are named after it.
    std::filesystem::path output;
    std::size_t lod = 0;
    PoseOptions pose;
};

struct ExportedFile {
    std::filesystem::path path;
    std::string content;
};

/// Loads and poses a model through the runtime's public API, and returns its images, its MTL and its OBJ, in that
/// order. It writes nothing.
[[nodiscard]] std::vector<ExportedFile> export_obj(const ExportOptions& options);

} // namespace kiln::pipeline
