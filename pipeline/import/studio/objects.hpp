#pragma once

#include <string>
#include <vector>

#include "import/import.hpp"
#include "import/studio/chunks.hpp"

namespace kiln::pipeline::studio {

/// One of the file's meshes.
struct Object {
    std::string name;
    /// Where its own space was when its points were saved in the world's.
    glm::dmat4 matrix{1.0};
    /// In the world's space.
    SourceMesh mesh;
    std::vector<std::uint32_t> materials;
};

/// Has Assimp read the meshes and materials, and adds what it does not pass on: each mesh's name, its matrix and its
/// faces' smoothing groups. Puts the materials into `scene`.
[[nodiscard]] std::vector<Object> read_objects(const Chunk& editor, const ImportContext& context, SourceScene& scene);

} // namespace kiln::pipeline::studio
