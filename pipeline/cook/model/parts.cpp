#include "cook/model/parts.hpp"

#include <filesystem>
#include "base/cooked_names.hpp"

namespace kiln::pipeline {
namespace {

class PartMaker {
public:
    PartMaker(const PlacedMeshes& model, const MaterialNumbers& materials, const std::string& base, ModelTables& tables,
              std::vector<MeshFile>& files)
        : model_(model), materials_(materials), base_(base), tables_(tables), files_(files) {}

    Part part(const Placed& placed, std::uint32_t mesh_lod) {
        const auto [entry, is_new] = parts_.try_emplace(placed.owner);
        Part& part = entry->second;
        if (is_new) {
            const SourceNode& owner = model_.scene().nodes[placed.owner];
            const CookedMesh& mesh = model_.mesh_of(placed.owner);
            part = {placed.node, mesh_number(mesh, owner.mesh), 0, skin_number(owner, mesh.geometry),
                    static_cast<std::uint32_t>(tables_.slot_materials.size())};
            for (const std::uint32_t slot : mesh.geometry.source_slots) {
                tables_.slot_materials.push_back(materials_.at(owner.material_of(slot)));
            }
        }
        part.mesh_lod = mesh_lod;
        return part;
    }

private:
    std::uint32_t mesh_number(const CookedMesh& mesh, std::uint32_t in_scene) {
        const auto [entry, is_new] =
            meshes_.emplace(identify(Blob::from_memory(mesh.file, base_))->hash, tables_.meshes.size());
        if (is_new) {
            const std::string name = fmt::format("{}.{}{}", base_, entry->second, mesh_suffix);
            tables_.meshes.push_back({std::filesystem::path(name).filename().string(),
                                      static_cast<std::uint32_t>(mesh.lods.size()),
                                      static_cast<std::uint32_t>(mesh.geometry.source_slots.size()),
                                      static_cast<std::uint32_t>(mesh.geometry.source_joints.size())});
            files_.push_back({in_scene, name});
        }
        return entry->second;
    }

    std::int32_t skin_number(const SourceNode& owner, const IndexedMesh& mesh) {
        if (mesh.source_joints.empty()) {
            return -1;
        }
        ModelTables::SkinEntry skin;
        for (const std::uint32_t joint : mesh.source_joints) {
            skin.joints.push_back(owner.skin.joints[joint]);
            skin.inverse_binds.push_back(glm::mat4(owner.skin.inverse_binds[joint]) + 0.0F);
        }
        const std::pair key(hash_bytes(std::as_bytes(std::span(skin.joints))),
                            hash_bytes(std::as_bytes(std::span(skin.inverse_binds))));
        const auto [entry, is_new] = skins_.emplace(key, tables_.skins.size());
        if (is_new) {
            tables_.skins.push_back(std::move(skin));
        }
        return entry->second;
    }

    const PlacedMeshes& model_;
    const MaterialNumbers& materials_;
    const std::string& base_;
    ModelTables& tables_;
    std::vector<MeshFile>& files_;
    /// By their owners.
    std::map<std::uint32_t, Part> parts_;
    std::map<Hash, std::uint32_t> meshes_;
    std::map<std::pair<Hash, Hash>, std::int32_t> skins_;
};

} // namespace

std::vector<MeshFile> add_parts(const PlacedMeshes& model, const std::vector<LodChain>& chains,
                                const std::vector<LodChoice>& lods, const MaterialNumbers& materials,
                                const std::string& base, ModelTables& tables) {
    std::vector<MeshFile> files;
    PartMaker maker(model, materials, base, tables, files);
    for (const LodChoice& lod : lods) {
        std::vector<Part> parts;
        std::uint64_t triangles = 0;
        for (std::size_t chain = 0; chain < chains.size(); ++chain) {
            const ChainStep& step = chains[chain].steps[lod.steps[chain]];
            for (const Placed& placed : step.meshes) {
                parts.push_back(maker.part(placed, step.mesh_lod));
                triangles +=
                    model.is_hidden(placed) ? 0 : model.mesh_of(placed.owner).lods[step.mesh_lod].triangle_count();
            }
        }
        if (tables.lods.empty() || triangles < tables.lods.back().triangles) {
            tables.lods.push_back({lod.error, triangles, std::move(parts)});
        }
    }
    return files;
}

} // namespace kiln::pipeline
