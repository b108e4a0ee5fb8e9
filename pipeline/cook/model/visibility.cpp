#include "cook/model/visibility.hpp"

#include <algorithm>

#include "format/visibility.hpp"

namespace kiln::pipeline {
namespace {

/// Makes the marked nodes visible. Every other node stays as hidden as it was.
void reveal(SourceScene& scene, const std::vector<bool>& marked) {
    std::vector<bool> on_path = marked;
    mark_ancestors(scene, on_path);
    std::vector<bool> hid_children(scene.nodes.size());
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        SourceNode& node = scene.nodes[index];
        const bool inherits = node.parent != no_index && hid_children[node.parent];
        if (on_path[index]) {
            hid_children[index] = inherits || node.visibility == Visibility::Hidden;
            node.visibility = marked[index]         ? Visibility::Shown
                              : hid_children[index] ? Visibility::HiddenAlone
                                                    : node.visibility;
        } else if (inherits) {
            node.visibility = Visibility::Hidden;
        }
    }
}

std::vector<bool> skins_hidden_by_joints(const SourceScene& scene) {
    const std::vector<bool> joints = skin_joints(scene);
    const std::vector<bool> hidden = hidden_nodes(scene);
    std::vector<bool> marks = format::hidden_nodes(
        scene.nodes.size(), [&](std::size_t node) { return scene.nodes[node].parent; },
        [&](std::size_t index) {
            const SourceNode& node = scene.nodes[index];
            return (joints[index] || node.is_bone) && node.mesh == no_index ? Visibility::Shown : node.visibility;
        });
    for (std::size_t node = 0; node < marks.size(); ++node) {
        marks[node] = hidden[node] && !marks[node] && !scene.nodes[node].skin.joints.empty();
    }
    return marks;
}

/// Artists show one LOD at a time.
std::vector<bool> hidden_lods(const SourceScene& scene, std::span<const LodGroup> groups) {
    const std::vector<bool> hidden = hidden_nodes(scene);
    const auto is_hidden = [&hidden](const std::vector<std::uint32_t>& lod) {
        return std::ranges::all_of(lod, [&hidden](std::uint32_t node) { return hidden[node]; });
    };
    std::vector<bool> marks(scene.nodes.size());
    for (const LodGroup& group : groups) {
        const bool has_visible = !std::ranges::all_of(group.lods, is_hidden);
        for (const std::vector<std::uint32_t>& lod : group.lods) {
            const bool is_wanted = has_visible && is_hidden(lod);
            std::ranges::for_each(lod, [&](std::uint32_t node) { marks[node] = is_wanted; });
        }
    }
    return marks;
}

} // namespace

void resolve_visibility(SourceScene& scene, std::span<const LodGroup> groups, Diagnostics& diagnostics) {
    reveal(scene, skins_hidden_by_joints(scene));
    reveal(scene, hidden_lods(scene, groups));
    const std::vector<bool> hidden = hidden_nodes(scene);
    std::vector<bool> has_mesh(scene.nodes.size());
    bool shows_any = false;
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        has_mesh[node] = scene.nodes[node].mesh != no_index && scene.meshes[scene.nodes[node].mesh].face_count() > 0;
        shows_any = shows_any || (has_mesh[node] && !hidden[node]);
    }
    if (!shows_any && std::ranges::count(has_mesh, true) > 0) {
        diagnostics.warn(Code::Invisible,
                         "every mesh in the file is hidden, so all are shown; unhide the ones that "
                         "the game should draw, and export again");
        reveal(scene, has_mesh);
    }
    // A hidden node with nothing to draw under it needs no mark, and without marks older runtimes read the model.
    std::vector<bool> draws = has_mesh;
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        draws[node] = draws[node] || !scene.nodes[node].lights.empty();
    }
    std::vector<bool> leads_to_drawing = draws;
    mark_ancestors(scene, leads_to_drawing);
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        Visibility& visibility = scene.nodes[node].visibility;
        visibility =
            (visibility == Visibility::Hidden ? leads_to_drawing : draws)[node] ? visibility : Visibility::Shown;
    }
}

} // namespace kiln::pipeline
