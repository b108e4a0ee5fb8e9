#pragma once

#include <optional>
#include <string>
#include <vector>

#include "import/3ds/chunks.hpp"
#include "import/import.hpp"

namespace kiln::pipeline::three_ds {

/// One of the file's meshes.
struct Object {
    std::string name;
    /// Where its own space was when its points were saved in the world's; unset if that has no inverse.
    std::optional<glm::dmat4> matrix = glm::dmat4(1.0);
    bool hidden = false;
    /// In the world's space.
    SourceMesh mesh;
    std::vector<std::uint32_t> materials;
};

/// Has Assimp read the meshes and materials, and adds what it does not pass on or gets wrong: each mesh's name and
/// matrix, its faces' smoothing groups and materials, and two-sidedness. Puts the materials into `scene`.
[[nodiscard]] std::vector<Object> read_objects(const Chunk& editor, const ImportContext& context, SourceScene& scene);

} // namespace kiln::pipeline::three_ds
