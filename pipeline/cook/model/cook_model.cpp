#include "cook/model/cook_model.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "base/cooked_names.hpp"
#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "cook/animation/cook_set.hpp"
#include "cook/lod/lods.hpp"
#include "cook/mesh/quantize.hpp"
#include "cook/model/collision_shapes.hpp"
#include "cook/model/parts.hpp"
#include "cook/model/static_lods.hpp"
#include "cook/model/tags.hpp"
#include "cook/model/visibility.hpp"
#include "cook/scene/prepare.hpp"

namespace kiln::pipeline {
namespace {

std::vector<bool> outside_groups(const SourceScene& scene, const std::vector<LodGroup>& groups) {
    std::vector<bool> outside(scene.nodes.size(), true);
    for (const LodGroup& group : groups) {
        for (const std::vector<std::uint32_t>& nodes : group.lods) {
            std::for_each(nodes.begin(), nodes.end(), [&](std::uint32_t node) { outside[node] = false; });
        }
    }
    return outside;
}

/// For each mesh the slots that its faces use.
std::vector<std::set<std::uint32_t>> slots_in_use(const SourceScene& scene) {
    std::vector<std::set<std::uint32_t>> slots;
    for (const SourceMesh& mesh : scene.meshes) {
        std::set<std::uint32_t>& used = slots.emplace_back();
        std::unique_copy(mesh.face_slots.begin(), mesh.face_slots.end(), std::inserter(used, used.end()));
    }
    return slots;
}

TangentSpace tangent_space_of(TextureSampling sampling) {
    flip_v(sampling);
    const glm::vec3& u = sampling.u_row;
    const glm::vec3& v = sampling.v_row;
    const bool is_plain = (u.y == 0.0F && v.x == 0.0F && u.x > 0.0F && v.y > 0.0F) || u.x * v.y == u.y * v.x;
    return is_plain ? TangentSpace{sampling.uv_set} : TangentSpace{sampling.uv_set, {u.x, u.y, v.x, v.y}};
}

class ModelCooker {
public:
    ModelCooker(SourceScene scene, const ModelJob& job)
        : scene_(std::move(scene)), job_(job), settings_(job.settings), base_(output_base(job.name, job.arrangement)) {}

    CookedModel cook() && {
        job_.begin_step("preparing the scene");
        prepare_scene();
        output_.matched_patterns = std::move(scene_.matched_patterns);
        const bool wants_model = !settings_.scene.drop_mesh;
        if (wants_model) {
            job_.begin_step("cooking materials");
            cook_materials();
            separate_tangent_spaces();
        }
        job_.begin_step("cooking meshes");
        const ModelPoses poses = sample_poses();
        std::vector<CookedMesh> meshes = cook_meshes(poses);
        const PlacedMeshes model(scene_, meshes);
        std::vector<LodChain> chains = make_chains(model, poses, groups_, job_.diagnostics);
        const bool has_model =
            wants_model && (!chains.empty() || !scene_.colliders.empty() || has_model_without_mesh(scene_));
        require_something(has_model);

        const Extents extents = model.extents(all_placed(chains));
        if (!scene_.clips.empty()) {
            job_.begin_step("compressing clips");
            output_.files.push_back({cooked_name(base_, set_suffix),
                                     cook_clips(extents.radii, chains.empty() ? 0.0F : longest_side(extents.model))});
        }
        if (has_model) {
            job_.begin_step("assembling the model");
            tables_.tags = find_tags(scene_, settings_.scene.tags);
            const std::vector<LodChoice> lods = settings_.mesh.lods.max_count > 1 && is_measured_whole(model, chains)
                                                    ? choose_static_lods(model, chains, settings_.mesh.lods)
                                                    : choose_model_lods(chains, settings_.mesh.lods);
            const CollisionSettings& collision = settings_.scene.collision;
            const std::size_t collision_lod = collision.kind == Collision::Mesh ? collision.lod : 0;
            tables_.collision_shapes = make_collision_shapes(
                model, chains, lods[std::min(collision_lod, lods.size() - 1)], origin_, settings_);
            for (const MeshFile& file : add_parts(model, chains, lods, material_numbers_, base_, tables_)) {
                output_.files.push_back({file.name, std::move(meshes[file.mesh].file)});
            }
            output_.files.push_back(
                {cooked_name(base_, model_suffix), write_model(scene_, tables_, extents, origin_, settings_.limits)});
        }
        return std::move(output_);
    }

private:
    void prepare_scene() {
        prepare_source(scene_, job_.name, settings_, job_.diagnostics);
        prepare_skins(scene_);
        groups_ = find_artist_lods(scene_);
        if (!settings_.scene.drop_mesh) {
            resolve_visibility(scene_, groups_, job_.diagnostics);
        }
        if (settings_.scene.merge) {
            merge_static_meshes(scene_, outside_groups(scene_, groups_), std::string(stem_of(job_.name)),
                                settings_.mesh.crease, settings_.limits);
        }
        origin_ = recentre(scene_);
        name_joints_uniquely(scene_);
        slots_ = slots_in_use(scene_);
    }

    /// The entries of `materials` that apply to a material of that name, in order.
    std::vector<const MaterialRule*> rules_for(const std::string& name, const GlobIndex& patterns) {
        std::vector<const MaterialRule*> rules;
        for (const std::size_t entry : patterns.matching_entries(name)) {
            const GlobIndex::Match& match = patterns.entries()[entry];
            output_.matched_patterns.insert(pattern_key("materials", match.glob));
            rules.push_back(&settings_.scene.materials[match.item]);
        }
        rules.erase(std::unique(rules.begin(), rules.end()), rules.end());
        return rules;
    }

    /// Only those in use, so that an unused one's missing texture is not worth a warning.
    void cook_materials() {
        TextureLinker linker(scene_, job_, output_);
        std::optional<GlobIndex> own_patterns;
        const GlobIndex& patterns = job_.material_patterns != nullptr
                                        ? *job_.material_patterns
                                        : own_patterns.emplace(settings_.scene.materials, &MaterialRule::match);
        const auto number_of = [&](std::uint32_t source) {
            const auto [entry, is_new] = material_numbers_.emplace(source, tables_.materials.size());
            if (is_new) {
                SourceMaterial plain;
                plain.name = "default";
                const SourceMaterial& material = source == no_index ? plain : scene_.materials[source];
                tables_.materials.push_back(cook_material(material, rules_for(material.name, patterns), job_, linker));
            }
            return entry->second;
        };
        for (const SourceNode& node : scene_.nodes) {
            for (const std::uint32_t slot : node.mesh == no_index ? std::set<std::uint32_t>() : slots_[node.mesh]) {
                number_of(node.material_of(slot));
            }
        }
        const MaterialNumbers defaults = material_numbers_;
        for (const auto& [source, number] : defaults) {
            std::ranges::for_each(with_variants(source), number_of);
        }
        for (std::size_t variant = 0; variant < scene_.variants.size(); ++variant) {
            std::vector<std::uint32_t> materials(tables_.materials.size());
            std::iota(materials.begin(), materials.end(), 0);
            for (const auto& [source, number] : defaults) {
                materials[number] = number_of(in_variant(source, variant));
            }
            tables_.variants.push_back({scene_.variants[variant], std::move(materials)});
        }
    }

    [[nodiscard]] std::uint32_t in_variant(std::uint32_t material, std::size_t variant) const {
        const bool differs = material != no_index && variant < scene_.materials[material].variants.size() &&
                             scene_.materials[material].variants[variant] != no_index;
        return differs ? scene_.materials[material].variants[variant] : material;
    }

    /// Returns a source material, and then those that replace it in each variant.
    [[nodiscard]] std::vector<std::uint32_t> with_variants(std::uint32_t material) const {
        std::vector<std::uint32_t> all = {material};
        for (std::size_t variant = 0; variant < scene_.variants.size(); ++variant) {
            all.push_back(in_variant(material, variant));
        }
        return all;
    }

    /// Has an entry for each slot whose material needs tangents, if the mesh has the UVs for them.
    [[nodiscard]] TangentSpaces tangent_spaces(const SourceNode& node) const {
        TangentSpaces spaces;
        for (const std::uint32_t slot : slots_[node.mesh]) {
            for (const std::uint32_t material : with_variants(node.material_of(slot))) {
                const auto sampling = tables_.materials[material_numbers_.at(material)].tangent_sampling();
                if (sampling && !scene_.meshes[node.mesh].uvs[sampling->uv_set].empty()) {
                    spaces.emplace(slot, tangent_space_of(*sampling));
                }
            }
        }
        return spaces;
    }

    /// Nodes that share a mesh, but whose normal maps need different tangents, get a copy of it for each.
    void separate_tangent_spaces() {
        constexpr std::size_t bytes_per_corner = 100;
        std::map<std::pair<std::uint32_t, TangentSpaces>, std::uint32_t> copies;
        std::set<std::uint32_t> taken;
        std::size_t bytes = 0;
        for (SourceNode& node : scene_.nodes) {
            TangentSpaces spaces = node.mesh == no_index ? TangentSpaces() : tangent_spaces(node);
            if (spaces.empty()) {
                continue;
            }
            std::erase_if(spaces, [](const auto& entry) { return entry.second == TangentSpace(); });
            const auto [entry, is_new] = copies.try_emplace({node.mesh, std::move(spaces)}, node.mesh);
            if (is_new && !taken.insert(node.mesh).second) {
                bytes += scene_.meshes[node.mesh].corners.size() * bytes_per_corner;
                settings_.limits.memory_bytes.check(bytes, "bytes for instances with tangents of their own");
                entry->second = static_cast<std::uint32_t>(scene_.meshes.size());
                scene_.meshes.push_back(scene_.meshes[node.mesh]);
                slots_.push_back(slots_[node.mesh]);
            }
            node.mesh = entry->second;
        }
    }

    [[nodiscard]] ModelPoses sample_poses() const {
        if (settings_.scene.drop_mesh || settings_.mesh.lods.max_count == 1 || scene_.meshes.empty()) {
            return ModelPoses(scene_);
        }
        const std::vector<bool> joints = skin_joints(scene_);
        if (settings_.mesh.lods.clips.empty() || std::ranges::count(joints, true) == 0) {
            return {scene_, {}};
        }
        const std::vector<SourceScene> others = job_.clip_scenes();
        const auto moves_a_joint = [&](const SourceScene& other) {
            const auto is_joint = [&joints](std::uint32_t node) { return node != no_index && joints[node]; };
            return !other.clips.empty() && std::ranges::any_of(pair_nodes(other, scene_), is_joint);
        };
        if (std::ranges::none_of(others, moves_a_joint)) {
            job_.diagnostics.warn(Code::RuleUnused,
                                  "no clip of the files in lod_clips moves a joint of this model; name others");
        }
        return {scene_, others};
    }

    /// For each mesh; unset for one that no node draws.
    [[nodiscard]] std::vector<std::optional<MeshNeeds>> mesh_needs(const ModelPoses& poses) const {
        const std::vector<glm::dmat4> matrices = rest_matrices(scene_);
        const std::vector<bool> generated = outside_groups(scene_, groups_);
        const std::vector<bool> with_curves = nodes_with_curves(scene_);
        std::vector<std::optional<MeshNeeds>> all(scene_.meshes.size());
        std::map<std::uint32_t, std::vector<std::size_t>> skinned_nodes;
        for (std::size_t index = 0; index < scene_.nodes.size(); ++index) {
            const SourceNode& node = scene_.nodes[index];
            if (node.mesh == no_index) {
                continue;
            }
            MeshNeeds& needs = all[node.mesh] ? *all[node.mesh] : all[node.mesh].emplace(MeshNeeds{0.0, {}, false});
            // A node that is scaled to nothing at rest is there to be scaled up by a clip.
            const double scale = mesh_scale(scene_, index, matrices);
            needs.scale = std::max(needs.scale, scale > 0.0 ? scale : 1.0);
            if (!node.skin.joints.empty()) {
                skinned_nodes[node.mesh].push_back(index);
            }
            if (needs.shape_mixes.empty() && with_curves[index]) {
                needs.shape_mixes = poses.shape_mixes(static_cast<std::uint32_t>(index));
            }
            if (!settings_.scene.drop_mesh) {
                needs.generate_lods = needs.generate_lods || generated[index];
                needs.tangent_spaces.merge(tangent_spaces(node));
            }
        }
        for (const auto& [mesh, nodes] : skinned_nodes) {
            all[mesh]->poses = [&poses, users = nodes] { return poses.skin_poses(users); };
        }
        return all;
    }

    /// Also where the mesh is dropped, since its vertices are where the clips' error is measured.
    std::vector<CookedMesh> cook_meshes(const ModelPoses& poses) {
        constexpr float noticeable_weight = 0.01F;
        const std::vector<std::optional<MeshNeeds>> needs = mesh_needs(poses);
        std::vector<CookedMesh> meshes(scene_.meshes.size());
        parallel_for(meshes.size(), [&](std::size_t mesh) {
            if (needs[mesh]) {
                SourceMesh source = std::exchange(scene_.meshes[mesh], {.name = scene_.meshes[mesh].name});
                meshes[mesh] = cook_mesh(std::move(source), *needs[mesh], settings_.mesh, settings_.limits);
            }
        });
        for (std::size_t mesh = 0; mesh < meshes.size() && !settings_.scene.drop_mesh; ++mesh) {
            if (meshes[mesh].lods_skipped) {
                job_.diagnostics.warn(Code::LodSkipped, fmt::format("mesh '{}' gets no LODs, as more than {} triangles "
                                                                    "meet at one point; split that fan into rings",
                                                                    scene_.meshes[mesh].name, largest_fan));
            }
            if (const std::size_t smooth = meshes[mesh].smooth_vertex_count; smooth > 0) {
                job_.diagnostics.warn(
                    Code::FlatShading,
                    fmt::format("mesh '{}' is flat-shaded, which gives it {} vertices in place of about {}; if it is "
                                "meant to be smooth, export it so, or set recompute_normals",
                                scene_.meshes[mesh].name, meshes[mesh].geometry.positions.size(), smooth));
            }
            if (settings_.mesh.layout == VertexLayout::Interleaved && has_coarse_second_uvs(meshes[mesh].geometry)) {
                job_.diagnostics.warn(
                    Code::AttributeDropped,
                    fmt::format("the second UV set of mesh '{}' spans more than 16 tiles, which the interleaved layout "
                                "rounds visibly; make it the first set, or use another layout",
                                scene_.meshes[mesh].name));
            }
            if (meshes[mesh].dropped_weight > noticeable_weight) {
                job_.diagnostics.warn(
                    Code::InfluencesDropped,
                    fmt::format(
                        "mesh '{}' has vertices with more than {} joints, and loses up to {:.0f}% of their weight; "
                        "limit the influences when skinning",
                        scene_.meshes[mesh].name, settings_.mesh.influences, 100 * meshes[mesh].dropped_weight));
            }
        }
        return meshes;
    }

    [[nodiscard]] Bytes cook_clips(std::span<const float> radii, float size) const {
        if (std::optional<RetargetModel> model = job_.retarget_model()) {
            const SourceScene clips = retarget_clips(scene_, *std::move(model), settings_.animation.joint_map);
            return cook_set(clips, std::vector<float>(clips.nodes.size()), 0.0F, settings_.animation, settings_.limits,
                            job_.diagnostics);
        }
        return cook_set(scene_, radii, size, settings_.animation, settings_.limits, job_.diagnostics);
    }

    static std::vector<Placed> all_placed(const std::vector<LodChain>& chains) {
        std::vector<Placed> placed;
        for (const LodChain& chain : chains) {
            for (const ChainStep& step : std::span(chain.steps).first(chain.by_artist ? chain.steps.size() : 1)) {
                placed.insert(placed.end(), step.meshes.begin(), step.meshes.end());
            }
        }
        return placed;
    }

    void require_something(bool has_model) const {
        if (has_model || !scene_.clips.empty()) {
            return;
        }
        if (settings_.scene.drop_mesh || settings_.import.drop_clips || !settings_.scene.drop_nodes.empty() ||
            !settings_.animation.edits.empty()) {
            fail(Code::NoGeometry,
                 "no triangle and no clip is left after what the settings drop; change them, or exclude the file");
        }
        fail(Code::NoGeometry,
             "the file has no geometry (no face with any area) and no animation; select the mesh and export again");
    }

    SourceScene scene_;
    const ModelJob& job_;
    const Settings& settings_;
    std::string base_;
    std::vector<LodGroup> groups_;
    glm::dvec3 origin_{0.0};
    std::vector<std::set<std::uint32_t>> slots_;
    MaterialNumbers material_numbers_;
    ModelTables tables_;
    CookedModel output_;
};

} // namespace

std::string output_base(const std::string& source, Arrangement arrangement) {
    return arrangement == Arrangement::Flat ? source.substr(source.rfind('/') + 1) : source;
}

CookedModel cook_model(SourceScene scene, const ModelJob& job) {
    return ModelCooker(std::move(scene), job).cook();
}

} // namespace kiln::pipeline
