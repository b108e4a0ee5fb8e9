#include "import/fbx/accounting.hpp"

#include <algorithm>

#include "import/dropped_features.hpp"

namespace kiln::pipeline::fbx {
namespace {

/// The kinds of object that are read, or that cannot change the picture.
constexpr auto accounted_kinds = std::to_array<std::string_view>({"AnimationCurve",
                                                                  "AnimationCurveNode",
                                                                  "AnimationLayer",
                                                                  "AnimationStack",
                                                                  "Audio",
                                                                  "AudioLayer",
                                                                  "BindingTable",
                                                                  "BindingOperator",
                                                                  "Cache",
                                                                  "Character",
                                                                  "CharacterPose",
                                                                  "Collection",
                                                                  "CollectionExclusive",
                                                                  "Constraint",
                                                                  "Container",
                                                                  "ControlSet",
                                                                  "ControlSetPlug",
                                                                  "Deformer",
                                                                  "Device",
                                                                  "Folder",
                                                                  "Geometry",
                                                                  "GlobalSettings",
                                                                  "GlobalShading",
                                                                  "GroupSelection",
                                                                  "Implementation",
                                                                  "KeyingGroup",
                                                                  "LayeredTexture",
                                                                  "Material",
                                                                  "Model",
                                                                  "NodeAttribute",
                                                                  "ObjectMetaData",
                                                                  "Pose",
                                                                  "ProceduralTexture",
                                                                  "SceneInfo",
                                                                  "SelectionNode",
                                                                  "SelectionSet",
                                                                  "Texture",
                                                                  "Thumbnail",
                                                                  "Video"});

/// Geometries and attributes often have no name, and artists know them by their node's.
std::string shown_name(const Document& document, const Object& object) {
    const bool is_part = (object.is("Geometry") || object.is("NodeAttribute")) && !object.parents.empty();
    return document.name_of(is_part ? *object.parents[0].object : object);
}

void warn_of_geometry(const Document& document, const Object& object, Diagnostics& diagnostics) {
    constexpr std::int64_t first_smooth_display = 2;
    const std::string name = shown_name(document, object);
    if (object.subtype.find("Nurb") != std::string_view::npos || object.subtype == "Patch") {
        warn_nurbs(diagnostics, fmt::format("{} '{}'", object.subtype == "NurbsCurve" ? "curve" : "surface", name));
    } else if (object.subtype == "Line") {
        warn_lines_and_points(diagnostics);
    } else if (object.is("Geometry") && object.subtype != "Mesh" && object.subtype != "Shape" &&
               object.subtype != "Boundary") {
        warn_feature_dropped(diagnostics, fmt::format("the {} geometry '{}'", document.to_text(object.subtype), name),
                             "convert it to polygons");
    }
    if (object.record["Smoothness"].integer() >= first_smooth_display &&
        object.record["PreviewDivisionLevels"].integer() > 0) {
        warn_feature_dropped(diagnostics, fmt::format("the subdivision of mesh '{}'", name),
                             "subdivide it before exporting");
    }
    if (std::ranges::count(object.record["LayerElementHole"]["Hole"].numbers<std::int32_t>(), 1) > 0) {
        warn_feature_dropped(diagnostics, fmt::format("the invisibility of some faces of mesh '{}'", name),
                             "delete those faces");
    }
    if (object.child("Deformer", "VertexCacheDeformer") != nullptr) {
        warn_feature_dropped(diagnostics, fmt::format("the vertex cache of mesh '{}'", name),
                             "use joints to animate it");
    }
}

} // namespace

void warn_of_missing_parts(const Document& document, const ImportContext& context) {
    if (document.is_old() && !document.tree().binary && !document.tree().root()["Takes"] &&
        !context.settings.drop_clips) {
        context.diagnostics.warn(Code::FileIncomplete,
                                 "the file ends before its takes, so any animation is lost; copy or export it again");
    }
    for (const Object* object : document.loose_ends()) {
        if (object->is("Model") || object->is("Geometry") || object->is("Deformer") || object->is("Material") ||
            object->is("AnimationCurveNode")) {
            context.diagnostics.warn(
                Code::FileIncomplete,
                fmt::format("{} '{}' is connected to an object that the file lacks, so a mesh, joint, texture or curve "
                            "may be lost; export the file again",
                            object->kind, document.name_of(*object)));
        }
    }
}

void warn_of_dropped_objects(const Document& document, Diagnostics& diagnostics) {
    for (const Object& object : document.objects()) {
        if (object.is("Geometry") || (document.is_old() && object.is("Model"))) {
            warn_of_geometry(document, object, diagnostics);
        } else if (object.is("Constraint") && object.subtype != "Character") {
            diagnostics.warn(Code::Constraint,
                             fmt::format("constraint '{}' is not evaluated; bake the animation when exporting",
                                         document.name_of(object)));
        } else if (std::ranges::count(accounted_kinds, object.kind) == 0 &&
                   !object.kind.starts_with("MotionBuilder_") &&
                   (!object.parents.empty() || !object.children.empty())) {
            warn_feature_dropped(
                diagnostics, fmt::format("the {} object '{}'", document.to_text(object.kind), document.name_of(object)),
                "check that the model looks right without it");
        }
    }
}

void warn_of_dropped_curve(const Document& document, const Hierarchy& hierarchy, const PropertyKey& property,
                           Diagnostics& diagnostics) {
    const Object& object = document.objects()[property.first];
    const Object& owner = object.is("NodeAttribute") && !object.parents.empty() ? *object.parents[0].object : object;
    // Constraints have a warning of their own. Some exporters repeat a blend shape's curve on its geometry.
    if (owner.is("Model") ? hierarchy.nodes[owner.index] != no_index
                          : !object.is("Constraint") && object.child("Deformer", "BlendShape") == nullptr) {
        warn_feature_dropped(diagnostics,
                             fmt::format("the animation of '{}' on '{}'", document.to_text(property.second),
                                         shown_name(document, object)),
                             "kiln animates transforms, blend shapes, visibility and the user properties of nodes");
    }
}

} // namespace kiln::pipeline::fbx
