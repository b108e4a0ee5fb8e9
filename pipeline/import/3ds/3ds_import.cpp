#include "import/3ds/3ds_import.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "import/3ds/keyframer.hpp"
#include "import/3ds/lights_and_cameras.hpp"
#include "import/3ds/objects.hpp"
#include "import/dropped_features.hpp"

namespace kiln::pipeline {
namespace {

using namespace three_ds;

/// The format has frames and no rate; this is 3D Studio's.
constexpr double frame_rate = 30.0;

/// For each object the nodes that draw it. Names are cut to ten letters, so several objects may have one; then each
/// node that is not an instance takes the next of them.
std::vector<std::vector<std::uint32_t>> nodes_of_objects(const std::vector<Object>& objects,
                                                         const Keyframer& keyframer) {
    struct Namesakes {
        std::vector<std::size_t> objects;
        std::size_t taken = 0;
    };
    std::map<std::string, Namesakes> by_name;
    for (std::size_t object = 0; object < objects.size(); ++object) {
        by_name[objects[object].name].objects.push_back(object);
    }
    std::vector<std::vector<std::uint32_t>> nodes(objects.size());
    for (std::uint32_t index = 0; index < keyframer.nodes.size(); ++index) {
        const Node& node = keyframer.nodes[index];
        if (const auto found = by_name.find(node.object); found != by_name.end() && !node.object.empty()) {
            Namesakes& namesakes = found->second;
            namesakes.taken += node.is_instance ? 0 : 1;
            nodes[namesakes.objects[std::clamp<std::size_t>(namesakes.taken, 1, namesakes.objects.size()) - 1]]
                .push_back(index);
        }
    }
    return nodes;
}

/// From the world, in which an object's points are saved, to its own space. 3ds Max saves a mirrored object with a
/// left-handed matrix and a right-handed node; the mirror must then stay in the points, on the axis where the two
/// differ.
glm::dmat4 to_own_space(const Object& object, const Node& node, const glm::dmat4& first_node) {
    // Where the matrix or the node says nothing of use, the points stay where they were saved.
    if (!object.matrix || (node.positions.empty() && node.rotations.empty() && node.scales.empty())) {
        const bool invertible = std::isnormal(glm::determinant(first_node));
        return to_matrix(SourceTransform{.translation = node.pivot}) *
               (invertible ? glm::inverse(first_node) : to_matrix(SourceTransform{.translation = -first_node[3]}));
    }
    const glm::dmat4 to_own = glm::inverse(*object.matrix);
    if (glm::determinant(*object.matrix) > 0.0 || glm::determinant(first_node) < 0.0) {
        return to_own;
    }
    const glm::dmat3 difference(to_own * first_node);
    glm::dvec3 signs(0.0);
    for (int axis = 0; axis < 3; ++axis) {
        const double along = difference[axis][axis] / glm::length(difference[axis]);
        signs[axis] = std::abs(along) > 0.99 ? std::copysign(1.0, along) : 0.0;
    }
    return to_matrix(SourceTransform{.scale = signs.x * signs.y * signs.z < 0.0 ? signs : glm::dvec3(-1.0, 1.0, 1.0)}) *
           to_own;
}

void attach_objects(std::vector<Object> objects, const Keyframer& keyframer, const Limits& limits, SourceScene& scene) {
    constexpr std::size_t bytes_per_corner = 100;
    const std::vector<glm::dmat4> matrices = rest_matrices(scene);
    const std::vector<std::vector<std::uint32_t>> all_nodes = nodes_of_objects(objects, keyframer);
    std::size_t bytes = 0;
    for (std::size_t index = 0; index < objects.size(); ++index) {
        Object& object = objects[index];
        const std::vector<SourceProperty> properties(object.hidden ? 1 : 0, {.name = "Visibility", .numbers = {0.0}});
        const Visibility visibility = object.hidden ? Visibility::HiddenAlone : Visibility::Shown;
        if (all_nodes[index].empty()) {
            scene.nodes.push_back({.name = object.name,
                                   .mesh = static_cast<std::uint32_t>(scene.meshes.size()),
                                   .materials = object.materials,
                                   .properties = properties,
                                   .visibility = visibility});
            scene.meshes.push_back(std::move(object.mesh));
            continue;
        }
        transform_mesh(object.mesh,
                       to_own_space(object, keyframer.nodes[all_nodes[index][0]], matrices[all_nodes[index][0]]));
        // Instances share a mesh if they have the same pivot.
        std::map<std::array<std::uint64_t, 3>, std::uint32_t> by_pivot;
        for (const std::uint32_t node : all_nodes[index]) {
            const glm::dvec3 pivot = keyframer.nodes[node].pivot + 0.0;
            const auto [entry, is_new] =
                by_pivot.emplace(std::bit_cast<std::array<std::uint64_t, 3>>(pivot), scene.meshes.size());
            if (is_new) {
                bytes += object.mesh.corners.size() * bytes_per_corner;
                limits.memory_bytes.check(bytes, "bytes for instances with pivots of their own");
                scene.meshes.push_back(object.mesh);
                transform_mesh(scene.meshes.back(), to_matrix(SourceTransform{.translation = -pivot}));
            }
            scene.nodes[node].mesh = entry->second;
            scene.nodes[node].materials = object.materials;
            scene.nodes[node].properties = properties;
            scene.nodes[node].visibility = visibility;
        }
    }
}

void bake_timeline(const Keyframer& keyframer, const ImportContext& context, SourceScene& scene) {
    const auto moving = static_cast<std::size_t>(
        std::count_if(keyframer.nodes.begin(), keyframer.nodes.end(), [](const Node& node) { return node.moves(); }));
    if (moving == 0 || context.settings.drop_clips) {
        return;
    }
    SourceClip clip = ClipBudget(context.limits)
                          .start_clip("timeline", keyframer.first_frame / frame_rate, keyframer.last_frame / frame_rate,
                                      context.settings.frame_rate.value_or(frame_rate), moving);
    for (std::uint32_t node = 0; node < keyframer.nodes.size(); ++node) {
        std::vector<SourceTransform> frames(keyframer.nodes[node].moves() ? clip.frame_count : 0);
        for (std::size_t frame = 0; frame < frames.size(); ++frame) {
            frames[frame] = keyframer.nodes[node].at(keyframer.first_frame +
                                                     static_cast<double>(frame) * (frame_rate / clip.frame_rate));
        }
        if (!frames.empty()) {
            clip.tracks.push_back(make_track(node, std::move(frames)));
        }
    }
    scene.clips.push_back(std::move(clip));
}

} // namespace

SourceScene import_3ds(ByteSpan file, const ImportContext& context) {
    SourceScene scene{.axes = z_up_axes()};
    std::vector<Object> objects;
    Keyframer keyframer;
    std::optional<Chunk> editor;
    for (const Chunk& chunk : Chunk::main_of(file).children()) {
        if (chunk.id() == Id::Editor) {
            if (!objects.empty()) {
                chunk.fail_here("is a second scene");
            }
            editor = chunk;
            objects = read_objects(chunk, context, scene);
        } else if (chunk.id() == Id::Keyframer) {
            keyframer = read_keyframer(chunk, context.limits);
        }
    }
    for (const Node& node : keyframer.nodes) {
        scene.nodes.push_back(
            {.name = node.name, .parent = node.parent, .transform = node.at(keyframer.current_frame)});
        if (node.morphs) {
            context.diagnostics.warn(
                Code::BlendShape,
                fmt::format("the morph keys of '{}' are dropped; export it as FBX or glTF", node.name));
        }
    }
    attach_objects(std::move(objects), keyframer, context.limits, scene);
    if (editor) {
        attach_lights_and_cameras(*editor, scene);
    }
    bake_timeline(keyframer, context, scene);
    return scene;
}

} // namespace kiln::pipeline
