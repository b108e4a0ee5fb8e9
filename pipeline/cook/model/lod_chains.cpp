#include "cook/model/lod_chains.hpp"

#include <algorithm>

#include "cook/lod/pose_choice.hpp"
#include "cook/lod/surface_distance.hpp"
#include "cook/model/drawn_surface.hpp"

namespace kiln::pipeline {
namespace {

/// Whether a coarser LOD is to be drawn at the finest one's node. It is if that changes nothing, and also if the two
/// stand side by side, as artists lay them out to compare them.
bool belongs_at(const PlacedMeshes& model, std::uint32_t coarse, std::uint32_t finest) {
    if (!model.scene().nodes[coarse].skin.joints.empty() || model.matrix(coarse) == model.matrix(finest)) {
        return true;
    }
    const Box target = bounds_of(model.points({finest, finest}));
    const auto distance_at = [&](std::uint32_t node) {
        const Box box = bounds_of(model.points({coarse, node}));
        return glm::distance(box.min, target.min) + glm::distance(box.max, target.max);
    };
    return distance_at(coarse) > longest_side(target) && distance_at(finest) < distance_at(coarse) / 2;
}

/// An artist's LODs of a skinned mesh are compared in poses too. They are chosen for the finest one's first mesh.
float measure(const PlacedMeshes& model, const ModelPoses& poses, const ChainStep& finest, const ChainStep& step,
              float at_least) {
    std::vector<std::size_t> chosen = {0};
    if (const std::uint32_t owner = finest.meshes[0].owner; !model.mesh_of(owner).geometry.skins.empty()) {
        chosen =
            choose_poses(model.mesh_of(owner).geometry, model.mesh_of(owner).lods[0].indices, poses.skin_poses(owner));
    }
    for (const std::size_t pose : chosen) {
        const auto bvh_of = [&](const ChainStep& one) {
            DrawnSurface surface;
            for (const Placed& placed : one.meshes) {
                surface.add(pose == 0 ? model.points(placed) : model.points(placed, poses.node_matrices(pose)),
                            model.mesh_of(placed.owner).lods[0]);
            }
            return surface.bvh();
        };
        at_least = hausdorff_bound(bvh_of(finest), bvh_of(step), at_least);
    }
    return at_least;
}

LodChain artist_chain(const PlacedMeshes& model, const ModelPoses& poses, const LodGroup& group,
                      Diagnostics& diagnostics) {
    LodChain chain{.by_artist = true};
    for (const std::vector<std::uint32_t>& nodes : group.lods) {
        ChainStep step;
        for (const std::uint32_t node : nodes) {
            if (const CookedMesh& mesh = model.mesh_of(node); !mesh.lods.empty()) {
                step.meshes.push_back({node, node});
                step.triangles += mesh.lods[0].triangle_count();
            }
        }
        if (step.meshes.empty()) {
            continue;
        }
        if (!chain.steps.empty() && step.triangles >= chain.steps.back().triangles) {
            diagnostics.warn(Code::LodOrder,
                             fmt::format("LOD '{}' has no fewer triangles than the one before, and is left out; "
                                         "check the order of the LODs",
                                         model.scene().nodes[nodes[0]].name));
            continue;
        }
        if (!chain.steps.empty()) {
            const ChainStep& finest = chain.steps.front();
            if (step.meshes.size() == 1 && finest.meshes.size() == 1 &&
                belongs_at(model, step.meshes[0].owner, finest.meshes[0].node)) {
                step.meshes[0].node = finest.meshes[0].node;
            }
            step.error = measure(model, poses, finest, step, chain.steps.back().error);
        }
        chain.steps.push_back(std::move(step));
    }
    return chain;
}

} // namespace

std::vector<LodChain> make_chains(const PlacedMeshes& model, const ModelPoses& poses,
                                  const std::vector<LodGroup>& groups, Diagnostics& diagnostics) {
    const std::vector<SourceNode>& nodes = model.scene().nodes;
    std::vector<const LodGroup*> group_of(nodes.size());
    for (const LodGroup& group : groups) {
        for (const std::vector<std::uint32_t>& members : group.lods) {
            std::for_each(members.begin(), members.end(), [&](std::uint32_t node) { group_of[node] = &group; });
        }
    }
    std::vector<LodChain> chains;
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        LodChain chain;
        if (group_of[node] != nullptr && group_of[node]->lods[0][0] == node) {
            chain = artist_chain(model, poses, *group_of[node], diagnostics);
        } else if (group_of[node] == nullptr && nodes[node].mesh != no_index) {
            const double scale = poses.largest_scale_of(node);
            for (const Lod& lod : model.mesh_of(node).lods) {
                chain.steps.push_back({{{node, node}},
                                       static_cast<std::uint32_t>(chain.steps.size()),
                                       lod.triangle_count(),
                                       static_cast<float>(lod.error * scale)});
            }
        }
        if (!chain.steps.empty()) {
            chains.push_back(std::move(chain));
        }
    }
    return chains;
}

} // namespace kiln::pipeline
