#include "import/gltf/gltf_import.hpp"

#include <algorithm>

#include <glm/gtc/type_ptr.hpp>

#include "base/portable_math.hpp"
#include "format/extension_fields.hpp"
#include "import/dropped_features.hpp"
#include "import/gltf/accessor.hpp"
#include "import/gltf/animations.hpp"
#include "import/gltf/materials.hpp"
#include "import/gltf/meshes.hpp"

namespace kiln::pipeline {
namespace gltf {
namespace {

bool is_supported(std::string_view name) {
    constexpr auto supported = std::to_array<std::string_view>(
        {"EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp", "KHR_animation_pointer",
         "KHR_draco_mesh_compression", "KHR_lights_punctual", "KHR_materials_emissive_strength",
         "KHR_materials_pbrSpecularGlossiness", "KHR_materials_unlit", "KHR_materials_variants",
         "KHR_mesh_quantization", "KHR_meshopt_compression", "KHR_node_visibility", "KHR_texture_transform",
         "MSFT_texture_dds",
         // These hold only metadata.
         "EXT_mesh_manifold", "GODOT_single_root", "KHR_xmp", "KHR_xmp_json_ld"});
    return std::ranges::count(supported, name) > 0 ||
           std::ranges::any_of(format::extension_numbers, [name](const auto& field) {
               return name == std::string("KHR_materials_").append(field.extension);
           });
}

void check_extensions(const Document& document) {
    for (const Value& required : document.root()["extensionsRequired"].elements()) {
        if (!is_supported(required.text())) {
            fail(Code::FileKind, "it requires the glTF extension {}, which kiln does not read; export it without that",
                 required.text());
        }
    }
    for (const std::string_view name : document.root().extension_names()) {
        // A texture that offers no image besides one of these gets its own warning.
        if (!is_supported(name) && name != "KHR_texture_basisu" && name != "EXT_texture_avif") {
            warn_feature_dropped(document.context().diagnostics, fmt::format("the glTF extension {}", name),
                                 "check that the model looks right without it");
        }
    }
}

float to_degrees(double radians) {
    return static_cast<float>(radians * (180 / portable::pi));
}

ModelLight read_light(const Value& json) {
    const std::string_view type = json["type"].text();
    if (type != "point" && type != "spot" && type != "directional") {
        json["type"].fail_here("is not point, spot or directional");
    }
    return {.kind = type == "point"  ? LightKind::Point
                    : type == "spot" ? LightKind::Spot
                                     : LightKind::Directional,
            .color = json["color"].vector(glm::dvec3(1.0)),
            .intensity = json["intensity"].factor(1.0F),
            .range = json["range"].factor(0.0F),
            .inner_angle = to_degrees(json["spot"]["innerConeAngle"].number(0.0)),
            .outer_angle = to_degrees(json["spot"]["outerConeAngle"].number(portable::pi / 4))};
}

ModelCamera read_camera(const Value& json) {
    const bool is_parallel = json["type"].text() == "orthographic";
    const Value lens = json[is_parallel ? "orthographic" : "perspective"];
    ModelCamera camera{.near_distance = lens["znear"].factor(0.1F), .far_distance = lens["zfar"].factor(0.0F)};
    if (is_parallel) {
        camera.parallel_height = 2 * std::abs(lens["ymag"].factor(1.0F));
        camera.aspect =
            camera.parallel_height > 0.0F ? 2 * std::abs(lens["xmag"].factor(1.0F)) / camera.parallel_height : 0.0F;
    } else {
        camera.field_of_view = to_degrees(lens["yfov"].number());
        camera.aspect = lens["aspectRatio"].factor(0.0F);
    }
    return camera;
}

glm::dquat to_unit_rotation(const glm::dvec4& xyzw) {
    return glm::normalize(glm::dquat(xyzw.w, xyzw.x, xyzw.y, xyzw.z));
}

class SceneReader {
public:
    explicit SceneReader(Document& document)
        : document_(document),
          nodes_(document.root()["nodes"]),
          materials_(document, scene_),
          numbers_(nodes_.size(), no_index) {}

    SourceScene read() && {
        find_parents();
        for (const std::size_t root : scene_roots()) {
            add_tree(root, no_index, 1, true);
        }
        // This may add nodes, for a skeleton outside the scene, but none with a mesh.
        for (const std::size_t node : with_meshes_) {
            attach_mesh(node);
        }
        for (const Value& skin : document_.root()["skins"].elements()) {
            for (const Value& joint : skin["joints"].elements()) {
                if (const std::uint32_t node = numbers_[joint.index_into(nodes_)]; node != no_index) {
                    scene_.nodes[node].is_bone = true;
                }
            }
        }
        if (!document_.context().settings.drop_clips) {
            read_animations(document_, numbers_, scene_);
        }
        return std::move(scene_);
    }

private:
    void find_parents() {
        parents_.resize(nodes_.size());
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            for (const Value& child : nodes_.element(node)["children"].elements()) {
                if (std::exchange(parents_[child.index_into(nodes_)], node)) {
                    child.fail_here(fmt::format("gives node {} a second parent", child.whole()));
                }
            }
        }
        // A node that cannot be reached from a root is in a cycle, or under one.
        std::vector<std::size_t> reached = all_roots();
        roots_.resize(nodes_.size());
        for (std::size_t next = 0; next < reached.size(); ++next) {
            const std::size_t node = reached[next];
            roots_[node] = parents_[node] ? roots_[*parents_[node]] : node;
            for (const Value& child : nodes_.element(node)["children"].elements()) {
                reached.push_back(child.whole());
            }
        }
        if (reached.size() < nodes_.size()) {
            nodes_.fail_here("form a cycle");
        }
    }

    [[nodiscard]] std::vector<std::size_t> all_roots() const {
        std::vector<std::size_t> roots;
        for (std::size_t node = 0; node < parents_.size(); ++node) {
            if (!parents_[node]) {
                roots.push_back(node);
            }
        }
        return roots;
    }

    [[nodiscard]] std::vector<std::size_t> scene_roots() const {
        const Value scenes = document_.root()["scenes"];
        if (scenes.size() == 0) {
            return all_roots();
        }
        const std::size_t chosen = document_.root()["scene"] ? document_.root()["scene"].index_into(scenes) : 0;
        std::vector<std::size_t> roots;
        std::vector<bool> is_taken(nodes_.size());
        for (const Value& node : scenes.element(chosen)["nodes"].elements()) {
            // Some exporters list every node.
            if (const std::size_t root = roots_[node.index_into(nodes_)]; !is_taken[root]) {
                is_taken[root] = true;
                roots.push_back(root);
            }
        }
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            const Value json = nodes_.element(node);
            if (!is_taken[roots_[node]] && (json["mesh"] || json["camera"] || json.extension("KHR_lights_punctual"))) {
                warn_feature_dropped(document_.context().diagnostics,
                                     fmt::format("node '{}', which is not in the file's default scene,", name_of(node)),
                                     "export each scene as a file of its own");
            }
        }
        return roots;
    }

    [[nodiscard]] std::string name_of(std::size_t node) const {
        return std::string(nodes_.element(node)["name"].text(fmt::format("node{}", node)));
    }

    void add_tree(std::size_t index, std::uint32_t parent, std::size_t depth, bool is_in_scene) {
        document_.context().limits.nesting.check(depth, "nodes one inside another");
        const Value json = nodes_.element(index);
        SourceNode node{.name = name_of(index), .parent = parent, .properties = json["extras"].properties()};
        node.visibility =
            json.extension("KHR_node_visibility")["visible"].flag(true) ? Visibility::Shown : Visibility::Hidden;
        if (const Value light = json.extension("KHR_lights_punctual")["light"]; light && is_in_scene) {
            const Value lights = document_.root().extension("KHR_lights_punctual")["lights"];
            node.lights = {read_light(lights.element(light.index_into(lights)))};
        }
        if (json["camera"] && is_in_scene) {
            node.cameras = {read_camera(document_.at("cameras", json["camera"]))};
        }
        if (json["mesh"] && is_in_scene) {
            with_meshes_.push_back(index);
        }
        glm::dmat4 matrix(1.0);
        json["matrix"].read({glm::value_ptr(matrix), 16});
        if (matrix != glm::dmat4(1.0)) {
            numbers_[index] = add_node(scene_, std::move(node), matrix);
        } else {
            node.transform = {json["translation"].vector(glm::dvec3(0.0)),
                              to_unit_rotation(json["rotation"].vector(glm::dvec4(0.0, 0.0, 0.0, 1.0))),
                              json["scale"].vector(glm::dvec3(1.0))};
            numbers_[index] = static_cast<std::uint32_t>(scene_.nodes.size());
            scene_.nodes.push_back(std::move(node));
        }
        for (const Value& child : json["children"].elements()) {
            add_tree(child.whole(), numbers_[index], depth + 1, is_in_scene);
        }
    }

    SourceSkin read_skin(const Value& json) {
        SourceSkin skin;
        document_.context().limits.joints.check(json["joints"].size(), "joints in a skin");
        for (const Value& joint : json["joints"].elements()) {
            const std::size_t node = joint.index_into(nodes_);
            if (numbers_[node] == no_index) {
                add_tree(roots_[node], no_index, 1, false);
            }
            skin.joints.push_back(numbers_[node]);
        }
        document_.charge(skin.joints.size() * sizeof(glm::dmat4));
        skin.inverse_binds.resize(skin.joints.size(), glm::dmat4(1.0));
        if (const Value index = json["inverseBindMatrices"]) {
            const std::vector<double> numbers = Accessor(document_, index).numbers<double>(16);
            if (numbers.size() < 16 * skin.joints.size()) {
                index.fail_here("has fewer matrices than the skin has joints");
            }
            for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
                skin.inverse_binds[joint] = glm::dmat4(glm::dmat4x3(glm::make_mat4(&numbers[16 * joint])));
            }
        }
        return skin;
    }

    void attach_mesh(std::size_t index) {
        const Value json = nodes_.element(index);
        const Value mesh = document_.at("meshes", json["mesh"]);
        SourceNode holder{.skin = json["skin"] ? read_skin(document_.at("skins", json["skin"])) : SourceSkin()};
        std::vector<double> weights((json["weights"] ? json : mesh)["weights"].size());
        (json["weights"] ? json : mesh)["weights"].read(weights);
        const auto [entry, is_new] =
            meshes_.try_emplace({mesh.id(), holder.skin.joints.size(), weights}, scene_.meshes.size());
        if (is_new) {
            scene_.meshes.push_back(read_mesh(document_, mesh, std::string(mesh["name"].text(name_of(index))), weights,
                                              holder.skin.joints.size()));
        }
        holder.mesh = entry->second;
        document_.charge(mesh["primitives"].size() * sizeof(std::uint32_t));
        for (const Value& primitive : mesh["primitives"].elements()) {
            holder.materials.push_back(materials_.material_of(primitive));
        }
        SourceNode& node = scene_.nodes[numbers_[index]];
        for (SourceProperty& property : mesh["extras"].properties()) {
            if (!property.name.starts_with("targetNames") &&
                std::ranges::count(node.properties, property.name, &SourceProperty::name) == 0) {
                document_.charge(sizeof property + property.text.size() + property.numbers.size() * sizeof(double));
                node.properties.push_back(std::move(property));
            }
        }
        if (const Value instances = json.extension("EXT_mesh_gpu_instancing")["attributes"];
            instances && holder.skin.joints.empty()) {
            add_instances(instances, numbers_[index], std::move(holder));
        } else {
            node.mesh = holder.mesh;
            node.materials = std::move(holder.materials);
            node.skin = scene_.meshes[holder.mesh].influences.empty() ? SourceSkin() : std::move(holder.skin);
        }
    }

    /// Each instance becomes a child node.
    void add_instances(const Value& attributes, std::uint32_t parent, SourceNode instance) {
        const std::vector<std::string_view> names = attributes.keys();
        const std::size_t count = names.empty() ? 0 : Accessor(document_, attributes[names.front()]).count();
        const std::string name = scene_.nodes[parent].name;
        Limit{"instances of a node", no_index}.check(count, "instances");
        document_.charge(count *
                         (2 * sizeof(SourceNode) + name.size() + instance.materials.size() * sizeof(std::uint32_t)));
        const auto read = [&](std::string_view key, std::size_t width, const glm::dvec4& fallback) {
            std::vector<glm::dvec4> values(count, fallback);
            if (attributes[key] && count > 0) {
                const Accessor accessor(document_, attributes[key]);
                accessor.require(count, width, width, attributes[key]);
                accessor.read(&values[0].x, 4);
            }
            return values;
        };
        const std::vector<glm::dvec4> translations = read("TRANSLATION", 3, glm::dvec4(0.0));
        const std::vector<glm::dvec4> rotations = read("ROTATION", 4, {0.0, 0.0, 0.0, 1.0});
        const std::vector<glm::dvec4> scales = read("SCALE", 3, glm::dvec4(1.0));
        if (attributes["_COLOR_0"]) {
            warn_feature_dropped(document_.context().diagnostics,
                                 fmt::format("the colour of each instance of '{}'", name),
                                 "give the instances materials instead");
        }
        instance.parent = parent;
        for (std::size_t index = 0; index < count; ++index) {
            instance.name = fmt::format("{}.{}", name, index);
            instance.transform = {translations[index], to_unit_rotation(rotations[index]), scales[index]};
            scene_.nodes.push_back(instance);
        }
    }

    Document& document_;
    Value nodes_;
    SourceScene scene_;
    MaterialReader materials_;
    // For each of the file's nodes:
    /// Its node in the scene, or `no_index`.
    std::vector<std::uint32_t> numbers_;
    std::vector<std::optional<std::size_t>> parents_;
    std::vector<std::size_t> roots_;

    std::vector<std::size_t> with_meshes_;
    /// By the file's mesh, the number of joints and the morph weights.
    std::map<std::tuple<const void*, std::size_t, std::vector<double>>, std::uint32_t> meshes_;
};

} // namespace
} // namespace gltf

SourceScene import_gltf(ByteSpan file, const ImportContext& context) {
    gltf::Document document(file, context);
    gltf::check_extensions(document);
    return gltf::SceneReader(document).read();
}

} // namespace kiln::pipeline
