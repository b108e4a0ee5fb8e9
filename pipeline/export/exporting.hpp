#pragma once

// Writes cooked models and textures in formats that other programs read. The exporters load them through the runtime's
// public API, leave out the meshes of hidden nodes, and return their files without writing them.

#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/path.hpp"
#include "export/posing.hpp"

namespace kiln::pipeline {

struct ExportOptions {
    /// A `.kmodel` or `.ktex`, or `PACK:ENTRY`.
    std::string model;
    /// The main file's path. The other files are named after it.
    Path output;
    /// For a texture, the first mip.
    std::size_t lod = 0;
    PoseOptions pose;
};

struct ExportedFile {
    Path path;
    std::string content;
};

/// Returns a posed model's images, its MTL and its OBJ, in that order.
[[nodiscard]] std::vector<ExportedFile> export_obj(const ExportOptions& options);

/// Returns one `.glb`, or else the images, the buffer and the `.gltf`. With a time, the model is in that pose and has
/// no clips. Otherwise it has the named clip, or all clips of the named set or of its own.
[[nodiscard]] std::vector<ExportedFile> export_gltf(const ExportOptions& options, Diagnostics& diagnostics);

/// Returns a KTX2 or a DDS with the texture's own bytes, or a PNG of one mip, by the output's name.
[[nodiscard]] ExportedFile export_texture(const ExportOptions& options, Diagnostics& diagnostics);

} // namespace kiln::pipeline
