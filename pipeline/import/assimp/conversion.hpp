#pragma once

// The parts of turning an Assimp scene into a source scene.

#include <memory>
#include <span>
#include <unordered_map>

#include <assimp/scene.h>
#include <assimp/IOSystem.hpp>

#include "base/text.hpp"
#include "import/import.hpp"

namespace kiln::pipeline::assimp {

/// The first node of each name.
using NodesByName = std::unordered_map<std::string, std::uint32_t>;

struct ConvertedMesh {
    SourceMesh mesh;
    std::vector<std::uint32_t> materials;
    SourceSkin skin;
};

/// Gives Assimp the model's bytes under `name`, and other files only through the context's search.
[[nodiscard]] std::unique_ptr<Assimp::IOSystem> confined_files(std::string name, ByteSpan model,
                                                               const ImportContext& context);

/// Assimp splits a mesh by material; this joins the pieces, each as a slot.
[[nodiscard]] ConvertedMesh convert_mesh(const aiScene& source, std::span<const unsigned> pieces,
                                         const NodesByName& nodes, const ImportContext& context);

/// Fills the scene's materials and embedded images.
void convert_materials(const aiScene& source, const ImportContext& context, SourceScene& scene);

void convert_clips(const aiScene& source, const NodesByName& nodes, const ImportContext& context, SourceScene& scene);

[[nodiscard]] inline std::string to_name(const aiString& name) {
    return to_utf8(name.C_Str());
}

[[nodiscard]] inline glm::dvec3 to_glm(const aiVector3D& vector) {
    return {vector.x, vector.y, vector.z};
}

[[nodiscard]] inline glm::dquat to_glm(const aiQuaternion& rotation) {
    return glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
}

[[nodiscard]] inline glm::dmat4 to_glm(const aiMatrix4x4& m) {
    return {m.a1, m.b1, m.c1, 0, m.a2, m.b2, m.c2, 0, m.a3, m.b3, m.c3, 0, m.a4, m.b4, m.c4, 1};
}

} // namespace kiln::pipeline::assimp
