#include "pack/references.hpp"

#include <set>

#include "base/files.hpp"
#include "kiln/animation_set.hpp"
#include "kiln/model.hpp"
#include "kiln/texture.hpp"

namespace kiln::pipeline {
namespace {

std::vector<Reference> references_of(const Model& model) {
    std::vector<Reference> references;
    references.reserve(model.mesh_count());
    for (std::size_t mesh = 0; mesh < model.mesh_count(); ++mesh) {
        references.push_back({std::string(model.mesh(mesh).path), FileKind::Mesh, [model, mesh](const Blob& file) {
                                  require(model.check_mesh(mesh, require(Mesh::open(file, Trust::Trusted))));
                              }});
    }
    std::set<std::string_view> paths;
    for (std::size_t material = 0; material < model.material_count(); ++material) {
        for (const std::optional<MaterialTexture>& texture : model.material(material).textures) {
            if (texture && paths.insert(texture->path).second) {
                references.push_back({std::string(texture->path), FileKind::Texture,
                                      [](const Blob& file) { require(Texture::open(file, Trust::Trusted)); }});
            }
        }
    }
    return references;
}

} // namespace

std::vector<Reference> check_cooked(const Blob& file, FileKind kind) {
    switch (kind) {
        case FileKind::Model:
            return references_of(require(Model::open(file)));
        case FileKind::Mesh:
            require(Mesh::open(file));
            break;
        case FileKind::AnimationSet:
            require(AnimationSet::open(file));
            break;
        case FileKind::Texture:
            require(Texture::open(file));
            break;
    }
    return {};
}

} // namespace kiln::pipeline
