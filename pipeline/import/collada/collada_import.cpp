#include "import/collada/collada_import.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "import/collada/animation.hpp"
#include "import/collada/geometry.hpp"
#include "import/collada/materials.hpp"
#include "import/dropped_features.hpp"
#include "import/lenses.hpp"
#include "import/obj/cursor.hpp"

namespace kiln::pipeline {
namespace collada {
namespace {

ModelCamera read_camera(const Document& document, Element element) {
    const Element lens = element.child("optics").child("technique_common").first_child();
    const auto number = [&](const char* name) { return document.number_in(lens.child(name), 0.0); };
    const bool is_parallel = lens.name() == std::string_view("orthographic");
    // Two of the width, the height and their ratio are given.
    const double width = is_parallel ? 2 * number("xmag") : extent_of_angle(number("xfov"));
    double height = is_parallel ? 2 * number("ymag") : extent_of_angle(number("yfov"));
    const double aspect = width > 0 && height > 0 ? width / height : number("aspect_ratio");
    height = height > 0 ? height : width / (aspect > 0 ? aspect : 1.0);
    return {.field_of_view = is_parallel ? 0.0F : angle_of_extent(height),
            .parallel_height = is_parallel ? static_cast<float>(height) : 0.0F,
            .aspect = static_cast<float>(aspect),
            .near_distance = static_cast<float>(number("znear")),
            .far_distance = static_cast<float>(number("zfar"))};
}

std::optional<ModelLight> read_light(const Document& document, Element element) {
    const Element shape = element.child("technique_common").first_child();
    const std::string_view kind = shape.name();
    std::vector<double> color = document.numbers_in(shape.child("color"));
    color.resize(3, 1.0);
    if (kind != "point" && kind != "spot" && kind != "directional") {
        if (std::ranges::max(color) > 0.0) {
            warn_feature_dropped(document.context().diagnostics,
                                 fmt::format("the ambient light '{}'", name_of(element)),
                                 "set the ambient light in the game or the level");
        }
        return std::nullopt;
    }
    // The colour includes the intensity, which has no unit.
    const double intensity = std::max(std::ranges::max(color), 1.0);
    return ModelLight{
        .kind = kind == "point"  ? LightKind::Point
                : kind == "spot" ? LightKind::Spot
                                 : LightKind::Directional,
        .color = glm::dvec3(color[0], color[1], color[2]) / intensity,
        .intensity = static_cast<float>(intensity),
        .outer_angle = static_cast<float>(std::min(document.number_in(shape.child("falloff_angle"), 90.0), 180.0) / 2)};
}

class SceneReader {
public:
    explicit SceneReader(Document& document) : document_(document) {}

    SourceScene read() && {
        read_asset(document_.root().child("asset"));
        if (!document_.context().settings.drop_clips) {
            animations_ = read_animations(document_);
        }
        for (std::size_t animation = 0; animation < animations_.size(); ++animation) {
            takes_.push_back({animations_[animation].name, animations_[animation].start, animations_[animation].end});
            for (const auto& [node, channels] : animations_[animation].channels) {
                animations_of_[node].push_back(animation);
            }
        }
        const Element instance = document_.root().child("scene").child("instance_visual_scene");
        const Element chosen = document_.find(instance.attribute("url").value(), "visual_scene");
        add_children(chosen.empty() ? document_.root().child("library_visual_scenes").child("visual_scene") : chosen,
                     no_index);
        for (const auto& [node, element] : instances_) {
            attach_geometry(node, element);
        }
        bake_takes(takes_, document_.context(), scene_);
        return std::move(scene_);
    }

private:
    struct Mesh {
        std::uint32_t index = 0;
        Geometry geometry;
    };

    void read_asset(Element asset) {
        const double unit = obj::parse_number(trim(asset.child("unit").attribute("meter").value())).value_or(1.0);
        scene_.metres_per_unit = std::isnormal(unit) && unit > 0.0 ? unit : 1.0;
        const std::string_view up = trim(asset.child_value("up_axis"));
        scene_.axes = up == "Z_UP"   ? z_up_axes()
                      : up == "X_UP" ? glm::dmat3(0, 1, 0, -1, 0, 0, 0, 0, 1)
                                     : glm::dmat3(1.0);
        scene_.has_srgb_colors =
            std::string_view(descendant(asset, "authoring_tool").text().get()).starts_with("Blender");
    }

    void add_children(Element element, std::uint32_t parent) {
        if (!open_.insert(element).second) {
            document_.fail_at(element, "is in a cycle of instances");
        }
        document_.context().limits.nesting.check(open_.size() - 1, "nodes one inside another");
        for (const Element child : element.children()) {
            const std::string_view kind = child.name();
            if (kind == "node" || kind == "instance_node") {
                const Element node = kind == "node" ? child : document_.follow(child, "url", "node");
                add_children(node, add_one(node, parent));
            } else if (parent == no_index) {
                continue;
            } else if (kind == "instance_geometry" || kind == "instance_controller") {
                instances_.emplace_back(parent, child);
            } else if (kind == "instance_camera") {
                scene_.nodes[parent].cameras.push_back(
                    read_camera(document_, document_.follow(child, "url", "camera")));
            } else if (const auto light = kind == "instance_light"
                                              ? read_light(document_, document_.follow(child, "url", "light"))
                                              : std::nullopt) {
                scene_.nodes[parent].lights.push_back(*light);
            } else if (kind == "skew") {
                warn_feature_dropped(document_.context().diagnostics,
                                     fmt::format("the <skew> of node '{}'", name_of(element)),
                                     "export with transforms as matrices");
            }
        }
        open_.erase(element);
    }

    /// A node that has shear at any key gets a helper above it, and the two share its motion.
    std::uint32_t add_one(Element element, std::uint32_t parent) {
        constexpr std::size_t bytes_per_node = 2048;
        SourceNode node{.name = name_of(element), .parent = parent};
        document_.charge(bytes_per_node + node.name.size());
        node.is_bone = element.attribute("type").value() == std::string_view("JOINT");
        if (document_.number_in(descendant(element.child("extra"), "visibility"), 1.0) == 0.0) {
            node.visibility = Visibility::Hidden;
        }
        const Decomposition rest = decompose(TransformStack(document_, element).matrix_at(0.0));
        bool has_shear = rest.inner.has_value();
        std::vector<std::pair<std::size_t, std::shared_ptr<const TransformStack>>> stacks;
        for (const std::size_t animation : animations_of_[element]) {
            const auto stack =
                std::make_shared<const TransformStack>(document_, element, animations_[animation].channels[element]);
            const std::vector<double> keys = stack->keys().keys;
            document_.charge(keys.size() * sizeof(SourceTransform));
            has_shear = has_shear || std::ranges::any_of(keys, [&](double key) {
                            return decompose(stack->matrix_at(key)).inner.has_value();
                        });
            stacks.emplace_back(animation, stack);
        }
        const auto add = [&](SourceNode added, SourceTransform (*part_of)(const Decomposition&)) {
            const auto index = static_cast<std::uint32_t>(scene_.nodes.size());
            added.transform = part_of(rest);
            scene_.nodes.push_back(std::move(added));
            for (const auto& [animation, stack] : stacks) {
                NodeMotion& motion = takes_[animation].motions.emplace_back(stack->keys());
                motion.node = index;
                motion.at = [part_of, own = stack](double seconds) {
                    return part_of(decompose(own->matrix_at(seconds)));
                };
            }
            return index;
        };
        const auto outer = [](const Decomposition& parts) { return parts.outer; };
        const auto inner = [](const Decomposition& parts) { return parts.inner.value_or(SourceTransform()); };
        if (has_shear) {
            node.parent = add({.name = helper_name(node.name), .parent = parent}, outer);
        }
        const std::uint32_t index = has_shear ? add(std::move(node), inner) : add(std::move(node), outer);
        int rank = 0;
        for (const char* attribute : {"sid", "id", "name"}) {
            by_name_[element.attribute(attribute).value()].emplace(rank++, index);
        }
        return index;
    }

    /// A joint is named by its sid, which need be unique only under the instance's skeleton; or by its id or name.
    [[nodiscard]] std::uint32_t find_joint(std::string_view name, const std::set<std::uint32_t>& skeleton,
                                           Element instance) const {
        const auto found = by_name_.find(name);
        if (found == by_name_.end()) {
            document_.fail_at(instance, fmt::format("is bound to joint '{}', which the scene lacks", excerpt(name)));
        }
        for (const auto& [rank, node] : found->second) {
            for (std::uint32_t above = node; above != no_index; above = scene_.nodes[above].parent) {
                if (skeleton.contains(above)) {
                    return node;
                }
            }
        }
        return found->second.begin()->second;
    }

    SourceSkin skin_of(const Geometry& geometry, Element instance) {
        std::set<std::uint32_t> skeleton;
        for (const Element root : instance.children("skeleton")) {
            const std::string_view url = trim(root.text().get());
            if (const auto found = by_name_.find(url.substr(url.starts_with('#') ? 1 : 0)); found != by_name_.end()) {
                const auto by_id = found->second.lower_bound({1, 0});
                skeleton.insert((by_id == found->second.end() ? found->second.begin() : by_id)->second);
            }
        }
        document_.charge(geometry.joints.size() * sizeof(glm::dmat4));
        SourceSkin skin{{}, geometry.inverse_binds};
        for (const std::string_view joint : geometry.joints) {
            skin.joints.push_back(find_joint(joint, skeleton, instance));
        }
        return skin;
    }

    std::uint32_t material_for(std::string_view symbol, Element binding) {
        const std::string_view target = binding.empty() ? symbol : binding.attribute("target").value();
        const Element element = document_.find(target, "material");
        if (!element) {
            if (!binding.empty()) {
                document_.context().diagnostics.warn(
                    Code::MaterialMissing,
                    fmt::format("material '{}' is not in the file, so it is plain; export the model with its materials",
                                target));
            }
            return no_index;
        }
        UvBindings bindings;
        for (const Element input : binding.children("bind_vertex_input")) {
            bindings.emplace(input.attribute("semantic").value(), input.attribute("input_set").as_string("0"));
        }
        const auto [entry, is_new] = materials_.try_emplace({element, bindings}, scene_.materials.size());
        if (is_new) {
            scene_.materials.push_back(read_material(document_, element, bindings));
        }
        return entry->second;
    }

    void attach_geometry(std::uint32_t index, Element instance) {
        const Element element =
            document_.follow(instance, "url", instance.name() + std::string_view("instance_").size());
        if (!meshes_.contains(element)) {
            Mesh mesh{static_cast<std::uint32_t>(scene_.meshes.size()), read_geometry(document_, element)};
            scene_.meshes.push_back(std::exchange(mesh.geometry.mesh, {}));
            meshes_.emplace(element, std::move(mesh));
        }
        const Mesh& mesh = meshes_.at(element);
        document_.charge(sizeof(SourceNode) + mesh.geometry.symbols.size() * sizeof(std::uint32_t));
        // A node holds one mesh, so any further one gets a child.
        if (scene_.nodes[index].mesh != no_index) {
            scene_.nodes.push_back({.name = scene_.meshes[mesh.index].name, .parent = index});
            index = static_cast<std::uint32_t>(scene_.nodes.size() - 1);
        }
        std::map<std::string_view, Element> bindings;
        for (const Element binding :
             instance.child("bind_material").child("technique_common").children("instance_material")) {
            bindings.emplace(binding.attribute("symbol").value(), binding);
        }
        SourceNode& node = scene_.nodes[index];
        node.mesh = mesh.index;
        for (const std::string_view symbol : mesh.geometry.symbols) {
            node.materials.push_back(material_for(
                symbol, symbol.empty() && !bindings.empty() ? bindings.begin()->second : bindings[symbol]));
        }
        if (!scene_.meshes[mesh.index].influences.empty()) {
            node.skin = skin_of(mesh.geometry, instance);
        }
    }

    Document& document_;
    SourceScene scene_;
    std::vector<Animation> animations_;
    /// One for each animation.
    std::vector<SourceTake> takes_;
    std::map<Element, std::vector<std::size_t>> animations_of_;
    /// The elements from the scene down to the node that is being read.
    std::set<Element> open_;
    /// Nodes by their sid, id and name, with the ranks 0, 1 and 2.
    std::map<std::string_view, std::set<std::pair<int, std::uint32_t>>> by_name_;
    std::vector<std::pair<std::uint32_t, Element>> instances_;
    std::map<Element, Mesh> meshes_;
    std::map<std::pair<Element, UvBindings>, std::uint32_t> materials_;
};

} // namespace
} // namespace collada

SourceScene import_collada(ByteSpan file, const ImportContext& context) {
    collada::Document document(file, context);
    return collada::SceneReader(document).read();
}

} // namespace kiln::pipeline
