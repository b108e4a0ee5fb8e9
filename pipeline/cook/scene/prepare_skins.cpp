#include <algorithm>
#include <cmath>
#include <map>

#include "cook/scene/prepare.hpp"

namespace kiln::pipeline {
namespace {

/// Gives each position that has no weight the joint `loose_joint`. Returns whether there was such a position.
bool bind_loose_positions(SourceMesh& mesh, std::uint32_t loose_joint) {
    std::vector<bool> bound(mesh.positions.size());
    for (const Influence& influence : mesh.influences) {
        bound[influence.position] = true;
    }
    const std::size_t before = mesh.influences.size();
    for (std::uint32_t position = 0; position < bound.size(); ++position) {
        if (!bound[position]) {
            mesh.influences.push_back({position, loose_joint, 1.0F});
        }
    }
    return mesh.influences.size() > before;
}

void bind_loose_vertices(SourceScene& scene) {
    for (SourceMesh& mesh : scene.meshes) {
        std::erase_if(mesh.influences,
                      [](const Influence& one) { return !std::isnormal(one.weight) || one.weight < 0.0F; });
    }
    // The nodes that share a mesh have skins of one length, so the added joint has one number.
    std::vector<bool> has_loose(scene.meshes.size());
    std::vector<bool> seen(scene.meshes.size());
    for (std::uint32_t index = 0; index < scene.nodes.size(); ++index) {
        SourceNode& node = scene.nodes[index];
        if (node.mesh == no_index || scene.meshes[node.mesh].influences.empty()) {
            node.skin = {};
            continue;
        }
        if (!seen[node.mesh]) {
            seen[node.mesh] = true;
            has_loose[node.mesh] =
                bind_loose_positions(scene.meshes[node.mesh], static_cast<std::uint32_t>(node.skin.joints.size()));
        }
        if (has_loose[node.mesh]) {
            node.skin.joints.push_back(index);
            node.skin.inverse_binds.emplace_back(1.0);
        }
    }
}

/// By the greater part of the weight, as a rig may mirror the joints of one side only.
bool is_mirrored(const SourceMesh& mesh, const std::vector<glm::dmat4>& bones) {
    std::vector<bool> mirrors;
    mirrors.reserve(bones.size());
    for (const glm::dmat4& bone : bones) {
        mirrors.push_back(glm::determinant(glm::dmat3(bone)) < 0.0);
    }
    if (std::find(mirrors.begin(), mirrors.end(), true) == mirrors.end()) {
        return false;
    }
    double balance = 0.0;
    for (const Influence& influence : mesh.influences) {
        balance += mirrors[influence.joint] ? influence.weight : -influence.weight;
    }
    return balance > 0.0;
}

void unmirror(SourceScene& scene) {
    const glm::dmat4 mirror = to_matrix(SourceTransform{.scale = {-1.0, 1.0, 1.0}});
    const std::vector<glm::dmat4> matrices = rest_matrices(scene);
    std::map<std::uint32_t, std::uint32_t> mirrored_copies;
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        SourceNode& node = scene.nodes[index];
        if (node.skin.joints.empty() || !is_mirrored(scene.meshes[node.mesh], mesh_matrices(scene, index, matrices))) {
            continue;
        }
        const auto [copy, is_new] = mirrored_copies.emplace(node.mesh, scene.meshes.size());
        if (is_new) {
            scene.meshes.push_back(scene.meshes[node.mesh]);
            transform_mesh(scene.meshes.back(), mirror);
        }
        node.mesh = copy->second;
        for (glm::dmat4& inverse_bind : node.skin.inverse_binds) {
            inverse_bind *= mirror;
        }
    }
}

} // namespace

void prepare_skins(SourceScene& scene) {
    bind_loose_vertices(scene);
    unmirror(scene);
}

} // namespace kiln::pipeline
