#include "cook/model/parts.hpp"

#include "base/cooked_names.hpp"
#include "base/path.hpp"
#include "cook/model/shape_extents.hpp"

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
            if (!mesh.shapes.empty() && !tables_.morphs.contains({part.node, part.mesh})) {
                add_shapes(part, owner, mesh);
            }
        }
        part.mesh_lod = mesh_lod;
        return part;
    }

private:
    /// An artist's LODs that are drawn at one node share the shapes that have the same names.
    void add_shapes(const Part& part, const SourceNode& owner, const CookedMesh& mesh) {
        double stretch = owner.skin.joints.empty() ? 1.0 : 0.0;
        for (const glm::dmat4& inverse_bind : owner.skin.inverse_binds) {
            stretch = std::max(stretch, largest_stretch(glm::dmat3(inverse_bind)));
        }
        const auto [known, is_unknown] = reaches_.try_emplace(&mesh);
        known->second = is_unknown ? shape_reaches(mesh) : known->second;
        std::vector<ShapeTarget>& targets = tables_.morphs[{part.node, part.mesh}];
        for (std::size_t index = 0; index < mesh.shapes.size(); ++index) {
            const SourceBlendShape& shape = mesh.shapes[index];
            const auto [least, most] = weight_range(shape);
            const auto [entry, is_new] = shapes_.try_emplace({part.node, shape.name}, tables_.blend_shapes.size());
            if (is_new) {
                tables_.blend_shapes.push_back({shape.name, part.node, shape.weight, least, most});
            }
            BlendShape& shared = tables_.blend_shapes[entry->second];
            shared.least_weight = std::max(shared.least_weight, least);
            shared.most_weight = std::min(shared.most_weight, most);
            shared.reach = std::max(shared.reach, static_cast<float>(known->second[index] * stretch));
            for (std::size_t target = 0; target < shape.targets.size(); ++target) {
                targets.push_back(
                    {entry->second, shape.targets[target].full_weight, shape.share_of(target, shape.weight) + 0.0F});
            }
        }
    }

    std::uint32_t mesh_number(const CookedMesh& mesh, std::uint32_t in_scene) {
        const auto [entry, is_new] =
            meshes_.emplace(identify(Blob::from_memory(mesh.file, base_))->hash, tables_.meshes.size());
        if (is_new) {
            const std::string name = fmt::format("{}.{}{}", base_, entry->second, mesh_suffix);
            tables_.meshes.push_back({Path(name).filename().string(), static_cast<std::uint32_t>(mesh.lods.size()),
                                      static_cast<std::uint32_t>(mesh.geometry.source_slots.size()),
                                      static_cast<std::uint32_t>(mesh.geometry.source_joints.size()),
                                      mesh.geometry.morph_table.target_count});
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
    /// By node and name.
    std::map<std::pair<std::uint32_t, std::string_view>, std::uint32_t> shapes_;
    std::map<const CookedMesh*, std::vector<float>> reaches_;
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
