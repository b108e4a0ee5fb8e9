#include <map>

#include <glm/gtc/type_ptr.hpp>

#include "base/portable_math.hpp"
#include "export/gltf/writers.hpp"

namespace kiln::pipeline {
namespace gltf_export {
namespace {

double to_radians(float degrees) {
    return degrees * (portable::pi / 180);
}

Json node_json(std::string_view name, const Transform& transform) {
    Json node = {{"name", name}};
    if (transform.translation != Transform().translation) {
        node["translation"] = to_json(transform.translation);
    }
    if (const glm::quat turn = glm::normalize(transform.rotation); turn != Transform().rotation) {
        node["rotation"] = to_json(glm::clamp(glm::vec4(turn.x, turn.y, turn.z, turn.w), -1.0F, 1.0F));
    }
    if (transform.scale != Transform().scale) {
        node["scale"] = to_json(transform.scale);
    }
    return node;
}

Json light_json(const ModelLight& light) {
    constexpr float least_angle = 0.001F;
    const float brightest = std::max({light.color.r, light.color.g, light.color.b, 1.0F});
    Json json = {{"type", to_string(light.kind)},
                 {"color", to_json(glm::max(light.color / brightest, 0.0F))},
                 {"intensity", std::max(light.intensity * brightest, 0.0F)}};
    if (light.range > 0.0F && light.kind != LightKind::Directional) {
        json["range"] = light.range;
    }
    if (light.kind == LightKind::Spot) {
        const float outer = std::clamp(light.outer_angle, least_angle, 90.0F);
        json["spot"] = {{"innerConeAngle", to_radians(std::clamp(light.inner_angle, 0.0F, outer - least_angle))},
                        {"outerConeAngle", to_radians(outer)}};
    }
    return json;
}

Json camera_json(const ModelCamera& camera) {
    const float near_distance = std::max(camera.near_distance, camera.field_of_view > 0.0F ? 1e-6F : 0.0F);
    Json lens = {{"znear", near_distance}};
    if (camera.far_distance > near_distance) {
        lens["zfar"] = camera.far_distance;
    }
    if (camera.field_of_view > 0.0F) {
        lens["yfov"] = to_radians(camera.field_of_view);
        if (camera.aspect > 0.0F) {
            lens["aspectRatio"] = camera.aspect;
        }
        return {{"type", "perspective"}, {"perspective", std::move(lens)}};
    }
    // A parallel view must end somewhere.
    constexpr float longest_view = 1e5F;
    const float half_height = camera.parallel_height > 0.0F ? camera.parallel_height / 2 : 1.0F;
    lens.emplace("zfar", 2 * near_distance + longest_view);
    lens["ymag"] = half_height;
    lens["xmag"] = half_height * (camera.aspect > 0.0F ? camera.aspect : 1.0F);
    return {{"type", "orthographic"}, {"orthographic", std::move(lens)}};
}

/// Writes the model's nodes first, in their order, and then those that glTF needs besides.
class NodeWriter {
public:
    NodeWriter(const Model& model, std::span<const Transform> pose, GltfFile& file) : model_(model), file_(file) {
        for (std::size_t node = 0; node < model.node_count(); ++node) {
            const std::int32_t parent = model.parents()[node];
            Json json = node_json(model.node_name(node), pose[node]);
            set_extras(json, model.node_properties(node));
            file.add("nodes", std::move(json));
            root_of_.push_back(parent < 0 ? node : root_of_[parent]);
            (parent < 0 ? roots_ : at(parent)["children"]).push_back(node);
        }
    }

    /// Returns the node that has the mesh.
    std::size_t add_part(const Part& part, std::size_t mesh, std::span<const float> shape_weights) {
        const std::size_t node = at(part.node).contains("mesh") ? add_child(part.node, "mesh") : part.node;
        at(node)["mesh"] = mesh;
        if (part.skin >= 0) {
            const auto [entry, is_new] = skins_.try_emplace(part.skin);
            entry->second = is_new ? add_skin(model_.skin(part.skin)) : entry->second;
            at(node)["skin"] = entry->second;
        }
        if (!model_.shape_targets(part).empty()) {
            at(node)["weights"] = target_weights(model_.shape_targets(part), shape_weights);
        }
        return node;
    }

    /// A node that clips show is written, and hidden until they do.
    void hide(std::size_t node) { file_.extension(at(node), "KHR_node_visibility")["visible"] = false; }

    void add_lights_and_cameras() {
        const std::string extension = "KHR_lights_punctual";
        const std::vector<bool> hidden = model_.hidden_nodes();
        for (std::size_t index = 0; index < model_.light_count(); ++index) {
            if (const ModelLight light = model_.light(index); !hidden[light.node]) {
                const std::size_t node =
                    aimed(light.node, light.kind == LightKind::Point ? Aim{light.aim.position} : light.aim,
                          "extensions", "light");
                Json& lights = file_.extension(file_.root(), extension)["lights"];
                lights.push_back(light_json(light));
                file_.extension(at(node), extension)["light"] = lights.size() - 1;
            }
        }
        for (std::size_t index = 0; index < model_.camera_count(); ++index) {
            const ModelCamera camera = model_.camera(index);
            const std::size_t node = aimed(camera.node, camera.aim, "camera", "camera");
            at(node)["camera"] = file_.add("cameras", camera_json(camera));
        }
    }

    /// Adds the scene. Returns the node that was put above all the model's, if a skin or root motion needs one.
    std::optional<std::size_t> finish(bool has_root_motion) {
        std::optional<std::size_t> root;
        if (has_root_motion || needs_common_root_) {
            root = add_root({{"name", "kiln.root"}});
        }
        if (model_.origin() != glm::dvec3(0.0)) {
            add_root({{"name", "kiln.origin"}, {"translation", to_json(model_.origin())}});
        }
        file_.root()["scene"] = file_.add("scenes", roots_.empty() ? Json::object() : Json{{"nodes", roots_}});
        return root;
    }

private:
    Json& at(std::size_t node) { return file_.root()["nodes"][node]; }

    std::size_t add_child(std::size_t parent, std::string_view role, const Transform& transform = {}) {
        const std::size_t node =
            file_.add("nodes", node_json(fmt::format("{}.{}", model_.node_name(parent), role), transform));
        at(parent)["children"].push_back(node);
        return node;
    }

    std::size_t add_root(Json json) {
        json["children"] = roots_;
        const std::size_t node = file_.add("nodes", std::move(json));
        roots_ = Json::array({node});
        return node;
    }

    /// In glTF a node has one light and one camera, which look along its -Z. `key` is the node's member for it.
    std::size_t aimed(std::size_t node, const Aim& aim, const char* key, std::string_view role) {
        const Transform placed{.translation = aim.position, .rotation = glm::quatLookAtRH(aim.forward, aim.up)};
        const bool is_plain = aim.position == Aim().position && aim.forward == Aim().forward && aim.up == Aim().up;
        return is_plain && !at(node).contains(key) ? node : add_child(node, role, placed);
    }

    /// glTF's joints must all differ, and have a root in common.
    std::size_t add_skin(const Skin& skin) {
        std::set<std::uint32_t> seen;
        std::vector<std::size_t> joints;
        std::vector<float> numbers;
        for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
            const std::uint32_t node = skin.joints[joint];
            joints.push_back(seen.insert(node).second ? node : add_child(node, "joint"));
            needs_common_root_ = needs_common_root_ || root_of_[node] != root_of_[skin.joints[0]];
            const glm::mat4 matrix{glm::mat4x3(skin.inverse_binds[joint])};
            numbers.insert(numbers.end(), glm::value_ptr(matrix), glm::value_ptr(matrix) + 16);
        }
        return file_.add(
            "skins",
            {{"joints", joints}, {"inverseBindMatrices", file_.add_accessor<float>(numbers, 16, AccessorUse::Other)}});
    }

    const Model& model_;
    GltfFile& file_;
    Json roots_;
    /// For each of the model's nodes.
    std::vector<std::size_t> root_of_;
    std::map<std::int32_t, std::size_t> skins_;
    bool needs_common_root_ = false;
};

std::vector<Clip> chosen_clips(const AnimationSet& set, const std::optional<std::string>& name) {
    if (name) {
        return {choose_clip(set, name)};
    }
    std::vector<Clip> clips;
    clips.reserve(set.clip_count());
    for (std::size_t index = 0; index < set.clip_count(); ++index) {
        clips.push_back(set.clip(index));
    }
    return clips;
}

} // namespace
} // namespace gltf_export

std::vector<ExportedFile> export_gltf(const ExportOptions& options, Diagnostics& diagnostics) {
    using namespace gltf_export;
    ModelFiles source(options);
    const Model& model = source.model();
    if (model.collision_shape_count() > 0) {
        diagnostics.warn(Code::FeatureDropped, "the collision shapes are left out, as glTF has none");
    }
    const std::optional<AnimationSet> set = options.pose.seconds ? std::nullopt : source.set();
    const std::vector<Clip> clips = set ? chosen_clips(*set, options.pose.clip) : std::vector<Clip>();

    GltfFile file(options.output, source.stem());
    ModelState state = options.pose.seconds ? source.state() : ModelState(model);
    NodeWriter nodes(model, state.pose, file);
    const Binding binding = set ? options.pose.binding(model, *set) : Binding();
    for (std::size_t curve = 0; curve < binding.curve_nodes.size(); ++curve) {
        if (const std::int32_t node = binding.curve_nodes[curve];
            node >= 0 && is_visibility(set->curve(curve).kind) &&
            std::exchange(state.visibility[node], Visibility::Shown) != Visibility::Shown) {
            nodes.hide(node);
        }
    }
    write_materials(source, file, diagnostics);
    const std::vector<Part> parts = source.visible_parts(state.visibility);
    const std::vector<std::optional<std::size_t>> meshes = write_meshes(source, parts, file);
    ClipTargets targets;
    for (std::size_t number = 0; number < parts.size(); ++number) {
        const Part& part = parts[number];
        if (const std::optional<std::size_t>& mesh = meshes[number]) {
            targets.morphed.emplace_back(nodes.add_part(part, *mesh, state.shape_weights), model.shape_targets(part));
        }
        if (source.mesh(part.mesh).find_stream(Attribute::DualQuaternion)) {
            diagnostics.warn(Code::DualQuaternion,
                             fmt::format("glTF has no dual-quaternion skinning, so '{}' will be skinned linearly; "
                                         "export an OBJ to see it as the game does",
                                         model.node_name(part.node)));
        }
    }
    std::erase_if(targets.morphed, [](const auto& one) { return one.second.empty(); });
    nodes.add_lights_and_cameras();
    targets.root = nodes.finish(std::ranges::any_of(clips, [](const Clip& clip) { return !clip.travel.empty(); }));
    if (set) {
        write_clips(model, *set, binding, clips, targets, file);
    }
    return std::move(file).finish();
}

} // namespace kiln::pipeline
