#pragma once

// The parts of writing a model as glTF.

#include "export/gltf/gltf_file.hpp"
#include "export/model_files.hpp"

namespace kiln::pipeline::gltf_export {

/// Adds all the model's materials, in their order, with their textures and the names of the variants.
void write_materials(const ModelFiles& source, GltfFile& file, Diagnostics& diagnostics);

/// Adds a mesh for each of the parts, and returns their indices. Parts that draw the same get the same mesh. A part
/// with no triangle gets none.
[[nodiscard]] std::vector<std::optional<std::size_t>> write_meshes(ModelFiles& source, std::span<const Part> parts,
                                                                   GltfFile& file);

/// Adds the clips. The model's nodes must be the file's first. Root motion goes to the node `root`.
void write_clips(const Model& model, const Binding& binding, std::span<const Clip> clips,
                 std::optional<std::size_t> root, GltfFile& file);

} // namespace kiln::pipeline::gltf_export
