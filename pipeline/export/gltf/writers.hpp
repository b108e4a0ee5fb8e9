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

/// Returns glTF's weights for a part's morph targets, which start from the neutral mesh.
[[nodiscard]] std::vector<float> target_weights(std::span<const ShapeTarget> targets,
                                                std::span<const float> shape_weights);

/// Where the clips' channels go. The model's nodes must be the file's first.
struct ClipTargets {
    /// The file's nodes whose meshes have morph targets.
    std::vector<std::pair<std::size_t, std::span<const ShapeTarget>>> morphed;
    /// The node that root motion goes to.
    std::optional<std::size_t> root;
};

void write_clips(const Model& model, const AnimationSet& set, const Binding& binding, std::span<const Clip> clips,
                 const ClipTargets& targets, GltfFile& file);

} // namespace kiln::pipeline::gltf_export
