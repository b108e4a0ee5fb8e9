// The names of collision shapes are those of Unreal's FBX pipeline and of Godot's import hints.

#include <map>

#include "base/text.hpp"
#include "cook/mesh/triangulate.hpp"
#include "cook/scene/prepare.hpp"

namespace kiln::pipeline {
namespace {

struct ColliderName {
    ShapeKind kind = ShapeKind::Hull;
    bool is_drawn = false;
    /// For Unreal's names: what follows the prefix, which names the mesh that the shape belongs to.
    std::optional<std::string> owner;
};

/// Without a namespace or a path before it, and in lower case.
std::string plain_node_name(std::string_view name) {
    return fold(name.substr(name.find_last_of(":|") + 1));
}

std::optional<ColliderName> parse_collider_name(std::string_view whole) {
    using enum ShapeKind;
    whole.remove_suffix(whole.ends_with(format::helper_suffix) ? format::helper_suffix.size() : 0);
    std::string name = plain_node_name(whole);
    for (const auto& [prefix, kind] : {std::pair("ucx_", Hull), {"ubx_", Box}, {"usp_", Sphere}, {"ucp_", Capsule}}) {
        if (name.starts_with(prefix)) {
            return ColliderName{kind, false, name.substr(4)};
        }
    }
    // Programs number the copies of an object.
    name.erase(name.find_last_not_of("0123456789._ ") + 1);
    for (const auto& [suffix, own] :
         {std::pair("convcolonly", ColliderName{Hull}), {"colonly", {Mesh}}, {"convcol", {Hull, true}}}) {
        for (const char separator : {'-', '_', '$'}) {
            if (name.ends_with(separator + std::string(suffix))) {
                return own;
            }
        }
    }
    // "_col" too often stands for a column or a colour.
    return name.ends_with("-col") ? std::optional(ColliderName{Mesh, true}) : std::nullopt;
}

/// "crate_01" belongs to the node "crate_01", or else to "crate".
std::optional<std::uint32_t> find_owner(const std::map<std::string, std::uint32_t>& drawn, std::string name) {
    for (; !name.empty() && !drawn.contains(name); name.pop_back()) {
        if (std::string_view("0123456789._").find(name.back()) == std::string_view::npos) {
            return std::nullopt;
        }
    }
    return name.empty() ? std::nullopt : std::optional(drawn.at(name));
}

} // namespace

void take_colliders(SourceScene& scene, const Limits& limits) {
    std::vector<std::pair<std::uint32_t, ColliderName>> named;
    for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
        if (std::optional<ColliderName> name =
                scene.nodes[node].mesh == no_index ? std::nullopt : parse_collider_name(scene.nodes[node].name)) {
            named.emplace_back(node, *std::move(name));
        }
    }
    if (named.empty()) {
        return;
    }
    std::map<std::string, std::uint32_t> drawn;
    for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
        drawn.emplace(plain_node_name(scene.nodes[node].name), node);
    }
    const std::vector<glm::dmat4> matrices = rest_matrices(scene);
    std::uint64_t triangles = 0;
    for (const auto& [index, name] : named) {
        SourceNode& node = scene.nodes[index];
        const SourceMesh& mesh = scene.meshes[node.mesh];
        limits.triangles.check(triangles += mesh.triangle_count(), "triangles in collision shapes");
        const glm::dmat4 matrix = mesh_matrices(scene, index, matrices).front();
        SourceCollider collider{name.kind, find_owner(drawn, name.owner.value_or("")).value_or(index),
                                name.owner.has_value(), matrix};
        for (const std::uint32_t corner : triangulate(mesh).corners) {
            collider.corners.emplace_back(matrix * glm::dvec4(mesh.positions[mesh.corners[corner]], 1.0));
        }
        if (glm::determinant(collider.axes) < 0) {
            std::ranges::reverse(collider.corners);
        }
        if (!collider.corners.empty()) {
            scene.colliders.push_back(std::move(collider));
        }
        if (!name.is_drawn) {
            node.mesh = no_index;
            node.skin = {};
        }
    }
}

} // namespace kiln::pipeline
