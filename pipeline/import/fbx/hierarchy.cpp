#include "import/fbx/hierarchy.hpp"

#include <algorithm>

namespace kiln::pipeline::fbx {
namespace {

/// A model has one parent; where a file gives it several, the first holds.
const Object* parent_of(const Object& model) {
    const auto found = std::find_if(model.parents.begin(), model.parents.end(),
                                    [](const Link& link) { return link.object->is("Model") && link.property.empty(); });
    return found == model.parents.end() ? nullptr : found->object;
}

/// The views that FBX 6 writes into every file.
bool is_stock_camera(const Object& model, const std::string& name) {
    return model.children_of("Model").empty() &&
           (model.subtype == "CameraSwitcher" || (model.subtype == "Camera" && name.starts_with("Producer ")));
}

class HierarchyReader {
public:
    HierarchyReader(const Document& document, const Limits& limits, SourceScene& scene)
        : document_(document),
          limits_(limits),
          scene_(scene),
          hierarchy_{.nodes = std::vector(document.objects().size(), no_index)} {
        for (const Object& object : document.objects()) {
            parents_.push_back(object.is("Model") ? parent_of(object) : nullptr);
        }
    }

    Hierarchy read() && {
        for (const Object& object : document_.objects()) {
            if (object.is("Model") && parents_[object.index] == nullptr &&
                !is_stock_camera(object, document_.name_of(object))) {
                add(object, no_index, 1, false);
            }
        }
        for (const Object& object : document_.objects()) {
            if (parents_[object.index] != nullptr && hierarchy_.nodes[object.index] == no_index) {
                object.record.fail_here(
                    fmt::format("named '{}' is in or under a cycle of parents", document_.name_of(object)));
            }
        }
        return std::move(hierarchy_);
    }

private:
    void add(const Object& model, std::uint32_t parent, std::size_t depth, bool is_hidden_by_parent) {
        limits_.nesting.check(depth, "nodes one inside another");
        const auto node = static_cast<std::uint32_t>(scene_.nodes.size());
        add_node(model, parent);
        // In Blender and 3ds Max, hiding a node leaves its children shown. So does MotionBuilder's `Show`.
        const bool is_hidden = model.properties.real("Visibility", 1.0) == 0.0 || is_hidden_by_parent;
        const bool hides_children = is_hidden && document_.exporter() == Exporter::Other;
        const bool hides_all = hides_children && std::ranges::all_of(model.children_of("Model"), inherits_visibility);
        scene_.nodes[node].visibility = hides_all ? Visibility::Hidden
                                        : is_hidden || model.properties.integer("Show", 1) == 0
                                            ? Visibility::HiddenAlone
                                            : Visibility::Shown;
        for (const Link& link : model.children) {
            if (parents_[link.object->index] == &model && hierarchy_.nodes[link.object->index] == no_index) {
                add(*link.object, node, depth + 1, hides_children && !hides_all && inherits_visibility(link.object));
            }
        }
    }

    void add_node(const Object& model, std::uint32_t parent) {
        const std::int64_t mode = model.properties.integer("InheritType", 1);
        hierarchy_.nodes[model.index] = static_cast<std::uint32_t>(scene_.nodes.size());
        hierarchy_.models.push_back(&model);
        hierarchy_.transforms.push_back(NodeTransform::of(model.properties));
        hierarchy_.inheritance.push_back(mode == 0 || mode == 2 ? static_cast<Inheritance>(mode) : Inheritance::Plain);
        scene_.nodes.push_back(
            {.name = document_.name_of(model),
             .parent = parent,
             .transform = hierarchy_.transforms.back().fold(),
             .lod_group = model.subtype == "LodGroup" || model.child("NodeAttribute", "LodGroup") != nullptr,
             .properties = document_.user_properties(model),
             .is_bone = model.subtype == "LimbNode" || model.subtype == "Limb" || model.subtype == "Root"});
        if (model.properties.real("Visibility", 1.0) == 0.0) {
            scene_.nodes.back().properties.push_back({.name = "Visibility", .numbers = {0.0}});
        }
    }

    const Document& document_;
    const Limits& limits_;
    SourceScene& scene_;
    Hierarchy hierarchy_;
    /// For each object.
    std::vector<const Object*> parents_;
};

} // namespace

Hierarchy read_hierarchy(const Document& document, const Limits& limits, SourceScene& scene) {
    return HierarchyReader(document, limits, scene).read();
}

} // namespace kiln::pipeline::fbx
