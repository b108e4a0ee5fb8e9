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

/// What programs number the copies of an object with.
constexpr std::string_view numbering = "0123456789._ ()";

/// Without its numbers, nor the mark of a LOD.
std::string unnumbered(std::string name) {
    name.erase(name.find_last_not_of(numbering) + 1);
    return name.ends_with("_lod") ? unnumbered(name.substr(0, name.size() - 4)) : name;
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
    name.erase(name.find_last_not_of(numbering) + 1);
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

/// Finds the nodes that Unreal's names refer to.
class Owners {
public:
    explicit Owners(const SourceScene& scene) : scene_(scene) {
        for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
            const std::string name = plain_node_name(scene.nodes[node].name);
            for (const std::uint32_t place : {scene.nodes[node].parent, anywhere}) {
                nodes_.emplace(std::pair(place, name), node);
                alike_.emplace(std::pair(place, unnumbered(name)), node);
            }
        }
    }

    /// The shape's parent comes first if it has that name but for its numbers. Then "crate_01.002" belongs to the node
    /// "crate_01.002", "crate.002", "crate_01" or "crate", or to any other crate. Of equal names, a sibling's wins.
    [[nodiscard]] std::optional<std::uint32_t> find(std::uint32_t shape, const std::string& name) const {
        const std::uint32_t parent = scene_.nodes[shape].parent;
        const std::string stem = unnumbered(name);
        if (parent != no_index && unnumbered(plain_node_name(scene_.nodes[parent].name)) == stem) {
            return parent;
        }
        const std::size_t dot = name.find('.', stem.size());
        for (const std::string& copy : {dot == std::string::npos ? "" : name.substr(dot), std::string()}) {
            for (std::size_t size = std::min(dot, name.size()); size >= std::max<std::size_t>(stem.size(), 1); --size) {
                // "crate_12" is not numbered after "crate_1".
                const bool splits_number = size < name.size() && is_digit(name[size - 1]) && is_digit(name[size]);
                if (const auto node =
                        splits_number ? std::nullopt : look_up(nodes_, parent, name.substr(0, size) + copy)) {
                    return node;
                }
            }
        }
        return stem.empty() ? std::nullopt : look_up(alike_, parent, stem);
    }

private:
    /// The first node of each name, among the children of each node and `anywhere`.
    using Index = std::map<std::pair<std::uint32_t, std::string>, std::uint32_t>;
    static constexpr std::uint32_t anywhere = no_index - 1;

    static bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

    static std::optional<std::uint32_t> look_up(const Index& index, std::uint32_t parent, const std::string& name) {
        const auto sibling = index.find({parent, name});
        const auto found = sibling != index.end() ? sibling : index.find({anywhere, name});
        return found == index.end() ? std::nullopt : std::optional(found->second);
    }

    const SourceScene& scene_;
    Index nodes_;
    Index alike_;
};

} // namespace

void take_colliders(SourceScene& scene, const Limits& limits, Diagnostics& diagnostics) {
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
    const Owners owners(scene);
    const std::vector<glm::dmat4> matrices = rest_matrices(scene);
    std::uint64_t triangles = 0;
    for (const auto& [index, name] : named) {
        SourceNode& node = scene.nodes[index];
        const SourceMesh& mesh = scene.meshes[node.mesh];
        limits.triangles.check(triangles += mesh.triangle_count(), "triangles in collision shapes");
        const glm::dmat4 matrix = mesh_matrices(scene, index, matrices).front();
        SourceCollider collider{name.kind,
                                (name.owner ? owners.find(index, *name.owner) : std::nullopt).value_or(index),
                                name.owner.has_value(), matrix};
        for (const std::uint32_t corner : triangulate(mesh).corners) {
            collider.corners.emplace_back(matrix * glm::dvec4(mesh.positions[mesh.corners[corner]], 1.0));
        }
        if (glm::determinant(collider.axes) < 0) {
            std::ranges::reverse(collider.corners);
        }
        if (collider.corners.empty()) {
            diagnostics.warn(Code::FeatureDropped,
                             fmt::format("the collision shape '{}' has no area, and is left out", node.name));
        } else {
            scene.colliders.push_back(std::move(collider));
        }
        if (!name.is_drawn) {
            node.mesh = no_index;
            node.skin = {};
        }
    }
}

} // namespace kiln::pipeline
