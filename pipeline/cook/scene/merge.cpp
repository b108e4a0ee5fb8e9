#include <algorithm>
#include <map>
#include <utility>

#include "cook/mesh/normals.hpp"
#include "cook/scene/prepare.hpp"

namespace kiln::pipeline {
namespace {

/// About what a triangle takes on its way through cooking.
constexpr std::size_t bytes_per_triangle = 200;

template <class Value>
void append_attribute(CornerValues<Value>& whole, const CornerValues<Value>& part, std::size_t first_corner,
                      std::size_t end_corner) {
    if (whole.empty() && part.empty()) {
        return;
    }
    whole.indices.resize(first_corner, no_index);
    for (const std::uint32_t index : part.indices) {
        whole.indices.push_back(index == no_index ? no_index : index + static_cast<std::uint32_t>(whole.values.size()));
    }
    whole.indices.resize(end_corner, no_index);
    whole.values.insert(whole.values.end(), part.values.begin(), part.values.end());
}

/// The part's slots must be the whole's already.
void append_mesh(SourceMesh& whole, const SourceMesh& part) {
    const auto first_corner = static_cast<std::uint32_t>(whole.corners.size());
    for (const std::uint32_t position : part.corners) {
        whole.corners.push_back(position + static_cast<std::uint32_t>(whole.positions.size()));
    }
    whole.positions.insert(whole.positions.end(), part.positions.begin(), part.positions.end());
    for (std::size_t face = 0; face < part.face_count(); ++face) {
        whole.face_starts.push_back(first_corner + part.face_starts[face + 1]);
        whole.face_slots.push_back(part.face_slots[face]);
    }
    append_attribute(whole.normals, part.normals, first_corner, whole.corners.size());
    append_attribute(whole.tangents, part.tangents, first_corner, whole.corners.size());
    append_attribute(whole.colors, part.colors, first_corner, whole.corners.size());
    for (std::size_t set = 0; set < uv_set_count; ++set) {
        append_attribute(whole.uvs[set], part.uvs[set], first_corner, whole.corners.size());
    }
}

std::vector<std::size_t> static_nodes(const SourceScene& scene, const std::vector<bool>& mergeable) {
    // What hangs under a joint moves with any set that is bound later, though this file may have no clip.
    std::vector<bool> moving = tracked_nodes(scene);
    const std::vector<bool> joints = skin_joints(scene);
    std::transform(moving.begin(), moving.end(), joints.begin(), moving.begin(), std::logical_or());
    for (const SourceClip& clip : scene.clips) {
        for (const SourceCurve& curve : clip.curves) {
            moving[curve.node] = moving[curve.node] || is_visibility(curve.kind);
        }
    }
    mark_descendants(scene, moving);
    const std::vector<bool> hidden = hidden_nodes(scene);
    std::vector<std::size_t> nodes;
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        if (mergeable[node] && !moving[node] && !hidden[node] && scene.nodes[node].mesh != no_index &&
            scene.nodes[node].skin.joints.empty() && scene.meshes[scene.nodes[node].mesh].shapes.empty()) {
            nodes.push_back(node);
        }
    }
    return nodes;
}

} // namespace

void merge_static_meshes(SourceScene& scene, const std::vector<bool>& mergeable, const std::string& name, double crease,
                         const Limits& limits) {
    const std::vector<std::size_t> nodes = static_nodes(scene, mergeable);
    if (nodes.size() < 2) {
        return;
    }
    std::size_t triangles = 0;
    for (const std::size_t node : nodes) {
        triangles += scene.meshes[scene.nodes[node].mesh].triangle_count();
    }
    limits.triangles.check(triangles, "triangles in the merged mesh");
    limits.memory_bytes.check(triangles * bytes_per_triangle, "bytes for the merged mesh");

    const std::vector<glm::dmat4> matrices = rest_matrices(scene);
    SourceMesh whole{.name = name};
    SourceNode holder{.name = name, .mesh = static_cast<std::uint32_t>(scene.meshes.size())};
    std::map<std::uint32_t, std::uint32_t> slots_by_material;
    for (const std::size_t index : nodes) {
        SourceNode& node = scene.nodes[index];
        SourceMesh part = scene.meshes[std::exchange(node.mesh, no_index)];
        // Each part's smoothing is its own, and must not reach across to a neighbour that it touches.
        complete_normals(part, crease);
        transform_mesh(part, matrices[index]);
        for (std::uint32_t& slot : part.face_slots) {
            const auto [entry, is_new] = slots_by_material.emplace(node.material_of(slot), holder.materials.size());
            if (is_new) {
                holder.materials.push_back(entry->first);
            }
            slot = entry->second;
        }
        append_mesh(whole, part);
    }
    scene.meshes.push_back(std::move(whole));
    scene.nodes.push_back(std::move(holder));
}

} // namespace kiln::pipeline
