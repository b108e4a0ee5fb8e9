#include "import/fbx/fbx_import.hpp"

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "files/file_sniffing.hpp"
#include "import/dropped_features.hpp"
#include "import/fbx/attaching.hpp"
#include "import/fbx/baking.hpp"
#include "import/fbx/space.hpp"

namespace kiln::pipeline {
namespace {

using namespace fbx;

RecordTree parse_records(ByteSpan file, std::string& storage, const Limits& limits) {
    if (as_text(file).starts_with(binary_signature) || binary_signature.starts_with(as_text(file))) {
        return parse_binary(as_text(file), limits);
    }
    const std::string_view text = decode_text(as_text(file), storage);
    refuse_unmarked_wide_text(text);
    constexpr std::size_t sampled_bytes = 4096;
    if (text.substr(0, sampled_bytes).find("FBX") == std::string_view::npos) {
        fail_wrong_kind(file, "an FBX file");
    }
    RecordTree tree = parse_ascii(text, limits);
    // Text has no mark at its end, but these come last but for FBX 6's takes.
    if (!tree.root()["Connections"] && (tree.version == 0 || tree.version >= 6000)) {
        throw Failure(Code::FileTruncated,
                      "the file is cut short: it ends before its connections; copy or export it again",
                      {.line = LineCounter(text).line_at(text.size())});
    }
    check_version(tree.version);
    return tree;
}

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

void warn_of_what_is_dropped(const Document& document, Diagnostics& diagnostics) {
    for (const Object& object : document.objects()) {
        const bool has_shape = object.is("Geometry") || (document.is_old() && object.is("Model"));
        if (has_shape && (object.subtype.find("Nurb") != std::string_view::npos || object.subtype == "Patch")) {
            const Object& named = object.is("Geometry") && !object.parents.empty() ? *object.parents[0].object : object;
            warn_nurbs(diagnostics, fmt::format("{} '{}'", object.subtype == "NurbsCurve" ? "curve" : "surface",
                                                document.name_of(named)));
        } else if (has_shape && object.subtype == "Line") {
            warn_lines_and_points(diagnostics);
        } else if (object.is("Constraint") && object.subtype != "Character") {
            diagnostics.warn(Code::Constraint,
                             fmt::format("constraint '{}' is not evaluated; bake the animation when exporting",
                                         document.name_of(object)));
        }
    }
}

} // namespace

SourceScene import_fbx(ByteSpan file, const ImportContext& context) {
    std::string storage;
    const RecordTree tree = parse_records(file, storage, context.limits);
    const Document document(tree);
    warn_of_missing_parts(document, context);
    warn_of_what_is_dropped(document, context.diagnostics);

    SourceScene scene;
    set_fbx_space(scene,
                  [&](std::string_view name, double fallback) { return document.settings().real(name, fallback); });
    const Hierarchy hierarchy = read_hierarchy(document, context.limits, scene);
    // Both are mostly inflating, and reading the animation touches neither the scene nor the diagnostics.
    std::optional<Animation> animation;
    parallel_for(context.settings.drop_clips ? 1 : 2, [&](std::size_t part) {
        if (part == 0) {
            attach_meshes(document, hierarchy, context, scene);
        } else {
            animation = read_animation(document);
        }
    });
    if (animation) {
        bake_takes(*animation, hierarchy, context, scene);
    }
    resolve_inheritance(scene, hierarchy.inheritance, context.limits);
    return scene;
}

} // namespace kiln::pipeline
