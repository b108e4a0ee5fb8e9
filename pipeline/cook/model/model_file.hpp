#pragma once

#include <map>
#include <string>
#include <vector>

#include "cook/collision/shape_fitting.hpp"
#include "cook/model/materials.hpp"
#include "cook/model/placed_meshes.hpp"
#include "kiln/model.hpp"

namespace kiln::pipeline {

/// A model as the file holds it, but for its nodes; see schemas/model.fbs.
struct ModelTables {
    struct MeshEntry {
        std::string path;
        std::uint32_t lod_count = 0;
        std::uint32_t slot_count = 0;
        std::uint32_t joint_count = 0;
        std::uint32_t morph_target_count = 0;
    };
    struct LodEntry {
        float error = 0.0F;
        std::uint64_t triangles = 0;
        std::vector<Part> parts;
    };
    struct SkinEntry {
        std::vector<std::uint32_t> joints;
        std::vector<glm::mat4> inverse_binds;
    };

    struct TagEntry {
        std::string name;
        std::uint32_t node = 0;
        Transform offset;
    };

    struct VariantEntry {
        std::string name;
        std::vector<std::uint32_t> materials;
    };

    std::vector<MeshEntry> meshes;
    std::vector<LodEntry> lods;
    std::vector<std::uint32_t> slot_materials;
    std::vector<CookedMaterial> materials;
    std::vector<SkinEntry> skins;
    std::vector<TagEntry> tags;
    std::vector<VariantEntry> variants;
    /// Their names point into the cooked meshes.
    std::vector<BlendShape> blend_shapes;
    /// By node and mesh.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<ShapeTarget>> morphs;
    std::optional<std::vector<CookedShape>> collision_shapes;
};

/// The bytes of a `.kmodel`.
[[nodiscard]] Bytes write_model(const SourceScene& scene, const ModelTables& tables, const Extents& extents,
                                const glm::dvec3& origin, const Limits& limits);

} // namespace kiln::pipeline
