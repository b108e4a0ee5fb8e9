#include "verify/references.hpp"

#include <set>

#include "base/results.hpp"
#include "kiln/animation_set.hpp"
#include "kiln/heightmap.hpp"
#include "kiln/level.hpp"
#include "kiln/model.hpp"
#include "kiln/texture.hpp"

namespace kiln::pipeline {
namespace {

template <class Resource>
void check_opens(const Blob& file) {
    require(Resource::open(file, Trust::Trusted));
}

std::vector<Reference> references_of(const Model& model) {
    std::vector<Reference> references;
    references.reserve(model.mesh_count());
    for (std::size_t mesh = 0; mesh < model.mesh_count(); ++mesh) {
        references.push_back({std::string(model.mesh(mesh).path), FileKind::Mesh, [model, mesh](const Blob& file) {
                                  require(model.check_mesh(mesh, require(Mesh::open(file, Trust::Trusted))));
                              }});
    }
    std::set<std::string_view> paths;
    const auto add = [&](std::span<const std::optional<MaterialTexture>> textures) {
        for (const std::optional<MaterialTexture>& texture : textures) {
            if (texture && paths.insert(texture->path).second) {
                references.push_back({std::string(texture->path), FileKind::Texture, check_opens<Texture>});
            }
        }
    };
    for (std::size_t material = 0; material < model.material_count(); ++material) {
        add(model.material(material).textures);
        add(model.material_extensions(material).value_or(MaterialExtensions()).textures);
    }
    return references;
}

std::vector<Reference> references_of(const Level& level) {
    std::vector<Reference> references;
    std::set<std::string_view> paths = {""};
    const auto add = [&](std::string_view path, FileKind kind, void (*check)(const Blob&)) {
        if (paths.insert(path).second) {
            references.push_back({std::string(path), kind, check});
        }
    };
    for (std::size_t object = 0; object < level.count(LevelList::Objects); ++object) {
        add(level.object(object).model, FileKind::Model, check_opens<Model>);
    }
    if (const std::optional<LevelTerrain> terrain = level.terrain()) {
        add(terrain->heightmap, FileKind::Texture, check_opens<Heightmap>);
        for (const std::string_view path : terrain->textures) {
            add(path, FileKind::Texture, check_opens<Texture>);
        }
    }
    for (std::size_t emitter = 0; emitter < level.count(LevelList::Emitters); ++emitter) {
        add(level.emitter(emitter).texture, FileKind::Texture, check_opens<Texture>);
    }
    add(level.sky_cube(), FileKind::Texture, check_opens<Texture>);
    return references;
}

} // namespace

std::vector<Reference> check_cooked(const Blob& file, FileKind kind) {
    switch (kind) {
        case FileKind::Model:
            return references_of(require(Model::open(file)));
        case FileKind::Level:
            return references_of(require(Level::open(file)));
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
