#include "cook/model/placed_meshes.hpp"

#include <algorithm>

#include "cook/model/shape_extents.hpp"

namespace kiln::pipeline {
namespace {

/// Instances of one mesh whose every vertex counts for the model's bounds. Further ones count with their box, so that
/// the time stays in step with the file.
constexpr std::size_t most_exact_instances = 32;

template <class Visit>
void each_influence(const IndexedMesh& mesh, Visit visit) {
    for (std::size_t vertex = 0; vertex < mesh.skins.size(); ++vertex) {
        const VertexSkin& skin = mesh.skins[vertex];
        for (std::size_t place = 0; place < max_influences && skin.weights[place] > 0; ++place) {
            visit(vertex, mesh.source_joints[skin.joints[place]]);
        }
    }
}

} // namespace

std::vector<glm::vec3> PlacedMeshes::points(const Placed& placed, const std::vector<glm::dmat4>& matrices) const {
    const IndexedMesh& mesh = mesh_of(placed.owner).geometry;
    std::vector<glm::vec3> points(mesh.positions.size(), glm::vec3(0.0F));
    if (mesh.skins.empty()) {
        std::transform(mesh.positions.begin(), mesh.positions.end(), points.begin(),
                       [&](const glm::vec3& position) { return transform_point(matrices[placed.node], position); });
        return points;
    }
    const std::vector<glm::dmat4> bones = mesh_matrices(scene_, placed.owner, matrices);
    const std::vector<glm::mat4x3> narrow(bones.begin(), bones.end());
    for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
        points[vertex] = skinning_matrix(mesh, narrow, vertex) * glm::vec4(mesh.positions[vertex], 1.0F);
    }
    return points;
}

void PlacedMeshes::add_skinned(const Placed& placed, Extents& extents) const {
    const IndexedMesh& mesh = mesh_of(placed.owner).geometry;
    const SourceSkin& skin = scene_.nodes[placed.owner].skin;
    const std::vector<Box> boxes = vertex_boxes(mesh_of(placed.owner));
    each_influence(mesh, [&](std::size_t vertex, std::uint32_t joint) {
        const glm::vec3 point = transform_point(skin.inverse_binds[joint], mesh.positions[vertex]);
        Box box = mesh.morphs.empty() ? Box{point, point} : transformed(boxes[vertex], skin.inverse_binds[joint]);
        // Between two joints, dual quaternions swing a vertex round the pivot that they share.
        if (mesh.skins[vertex].dual_quaternion > 0) {
            const glm::vec3 radius(glm::length(glm::max(-box.min, box.max)));
            box = {-radius, radius};
        }
        extents.boxes[skin.joints[joint]].add(box);
        extents.radii[skin.joints[joint]] = std::max(extents.radii[skin.joints[joint]], glm::length(point));
    });
}

Extents PlacedMeshes::extents(const std::vector<Placed>& all) const {
    struct Seen {
        std::size_t instances = 0;
        Box box;
        /// Under any mix of its blend shapes.
        Box with_shapes;
        float radius = 0.0F;
    };
    Extents extents{.boxes = std::vector<Box>(scene_.nodes.size()), .radii = std::vector<float>(scene_.nodes.size())};
    std::vector<Seen> seen(meshes_.size());
    const auto add_point = [&extents](const glm::vec3& point, bool is_shown) {
        extents.model.add(point);
        if (is_shown) {
            extents.shown.add(point);
        }
    };
    // A model without a mesh reaches as far as its nodes.
    for (std::size_t node = 0; all.empty() && node < rest_.size(); ++node) {
        add_point(glm::vec3(rest_[node][3]), true);
    }
    for (const Placed& placed : all) {
        const bool is_shown = !is_hidden(placed);
        const IndexedMesh& mesh = mesh_of(placed.owner).geometry;
        Seen& own = seen[scene_.nodes[placed.owner].mesh];
        for (std::size_t vertex = 0; own.instances == 0 && vertex < mesh.positions.size(); ++vertex) {
            own.box.add(mesh.positions[vertex]);
            own.radius = std::max(own.radius, glm::length(mesh.positions[vertex]));
        }
        if (own.instances == 0 && mesh.skins.empty() && !mesh.morphs.empty()) {
            std::ranges::for_each(vertex_boxes(mesh_of(placed.owner)),
                                  [&](const Box& box) { own.with_shapes.add(box); });
        }
        const bool exact = own.instances++ < most_exact_instances || !mesh.skins.empty();
        for (const glm::vec3& point : exact ? points(placed) : std::vector<glm::vec3>()) {
            add_point(point, is_shown);
        }
        if (!mesh.skins.empty()) {
            add_skinned(placed, extents);
            continue;
        }
        extents.radii[placed.node] = std::max(extents.radii[placed.node], own.radius);
        extents.boxes[placed.node].add(own.with_shapes);
        for (unsigned number = 0; number < 8; ++number) {
            const glm::vec3 corner = own.box.corner(number);
            extents.boxes[placed.node].add(corner);
            if (!exact) {
                add_point(transform_point(rest_[placed.node], corner), is_shown);
            }
        }
    }
    return extents;
}

} // namespace kiln::pipeline
