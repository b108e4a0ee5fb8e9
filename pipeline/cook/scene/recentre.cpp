#include <algorithm>

#include "cook/scene/prepare.hpp"

namespace kiln::pipeline {
namespace {

/// Metres from zero past which a float is off by more than 0.06 mm.
constexpr double far_distance = 1024.0;

struct Extent {
    glm::dvec3 low{std::numeric_limits<double>::max()};
    glm::dvec3 high{std::numeric_limits<double>::lowest()};

    [[nodiscard]] bool empty() const { return low.x > high.x; }

    void add(const glm::dvec3& point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }

    void add(const Extent& other, const glm::dmat4& matrix) {
        for (int corner = 0; corner < 8 && !other.empty(); ++corner) {
            add(transform_point(matrix,
                                glm::mix(other.low, other.high, glm::bvec3(corner & 1, corner & 2, corner & 4))));
        }
    }

    /// A round point near the middle if that is far from zero, also for the extent's own size; else zero.
    [[nodiscard]] glm::dvec3 far_centre(double scale) const {
        const glm::dvec3 centre = empty() ? glm::dvec3(0.0) : glm::round((low + high) / 2.0);
        const double distance = glm::length(centre);
        return distance * scale > far_distance && distance > glm::length(high - low) ? centre : glm::dvec3(0.0);
    }
};

/// Of the positions that faces use.
Extent extent_of(const SourceMesh& mesh) {
    std::vector<std::uint8_t> used(mesh.positions.size());
    for (const std::uint32_t position : mesh.corners) {
        used[position] = 1;
    }
    Extent extent;
    for (std::size_t position = 0; position < used.size(); ++position) {
        if (used[position] != 0) {
            extent.add(mesh.positions[position]);
        }
    }
    return extent;
}

/// Moves a node's own origin by `own` in its space, and its parent's by `of_parent`, leaving all where it was.
void shift(SourceTransform& transform, const glm::dvec3& own, const glm::dvec3& of_parent) {
    transform.translation += transform.rotation * (transform.scale * own) - of_parent;
}

void apply_shifts(SourceScene& scene, const std::vector<glm::dvec3>& of_meshes, const std::vector<glm::dvec3>& of_nodes,
                  const glm::dvec3& origin) {
    const auto of_parent = [&](std::size_t node) {
        return scene.nodes[node].parent == no_index ? origin : of_nodes[scene.nodes[node].parent];
    };
    const auto move_by = [](const glm::dvec3& offset) { return to_matrix(SourceTransform{.translation = offset}); };
    for (std::size_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
        if (of_meshes[mesh] != glm::dvec3(0.0)) {
            transform_mesh(scene.meshes[mesh], move_by(-of_meshes[mesh]));
        }
    }
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        SourceNode& node = scene.nodes[index];
        shift(node.transform, of_nodes[index], of_parent(index));
        for (ModelLight& light : node.lights) {
            light.aim.position -= of_nodes[index];
        }
        for (ModelCamera& camera : node.cameras) {
            camera.aim.position -= of_nodes[index];
        }
        for (std::size_t joint = 0; joint < node.skin.joints.size(); ++joint) {
            glm::dmat4& inverse_bind = node.skin.inverse_binds[joint];
            inverse_bind = move_by(-of_nodes[node.skin.joints[joint]]) * inverse_bind * move_by(of_meshes[node.mesh]);
        }
    }
    for (SourceClip& clip : scene.clips) {
        for (SourceTrack& track : clip.tracks) {
            for (SourceTransform& frame : track.frames) {
                shift(frame, of_nodes[track.node], of_parent(track.node));
            }
        }
    }
}

} // namespace

glm::dvec3 recentre(SourceScene& scene) {
    const std::vector<glm::dmat4> matrices = rest_matrices(scene);
    std::vector<Extent> mesh_extents(scene.meshes.size());
    std::transform(scene.meshes.begin(), scene.meshes.end(), mesh_extents.begin(), extent_of);
    std::vector<double> mesh_scales(scene.meshes.size());
    std::vector<Extent> contents(scene.nodes.size());
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const SourceNode& node = scene.nodes[index];
        if (node.mesh == no_index) {
            continue;
        }
        mesh_scales[node.mesh] = std::max(mesh_scales[node.mesh], mesh_scale(scene, index, matrices));
        const bool rigid = node.skin.joints.empty();
        contents[rigid ? index : node.skin.joints[0]].add(mesh_extents[node.mesh],
                                                          rigid ? glm::dmat4(1.0) : node.skin.inverse_binds[0]);
    }
    std::vector<glm::dvec3> of_meshes;
    of_meshes.reserve(scene.meshes.size());
    for (std::size_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
        of_meshes.push_back(mesh_extents[mesh].far_centre(mesh_scales[mesh]));
    }

    // A node with a rigid mesh must follow it. One that only groups others follows them, so that no two large
    // translations are left to cancel in floats; joints keep their pivots.
    const std::vector<bool> tracked = tracked_nodes(scene);
    const std::vector<bool> joints = skin_joints(scene);
    std::vector<glm::dvec3> of_nodes(scene.nodes.size(), glm::dvec3(0.0));
    Extent whole;
    for (std::size_t index = scene.nodes.size(); index-- > 0;) {
        const SourceNode& node = scene.nodes[index];
        if (node.mesh != no_index && node.skin.joints.empty()) {
            of_nodes[index] = of_meshes[node.mesh];
        } else if (!tracked[index] && !joints[index]) {
            of_nodes[index] = contents[index].far_centre(largest_scale(matrices[index]));
        }
        (node.parent == no_index ? whole : contents[node.parent]).add(contents[index], to_matrix(node.transform));
    }
    const glm::dvec3 origin = whole.far_centre(1.0);
    apply_shifts(scene, of_meshes, of_nodes, origin);
    return origin + 0.0;
}

} // namespace kiln::pipeline
