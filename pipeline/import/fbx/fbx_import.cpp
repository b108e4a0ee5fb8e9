#include "import/fbx/fbx_import.hpp"

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "files/file_sniffing.hpp"
#include "import/fbx/accounting.hpp"
#include "import/fbx/attaching.hpp"
#include "import/fbx/baking.hpp"
#include "import/fbx/float_curves.hpp"
#include "import/fbx/lights_and_cameras.hpp"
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

} // namespace

SourceScene import_fbx(ByteSpan file, const ImportContext& context) {
    std::string storage;
    const RecordTree tree = parse_records(file, storage, context.limits);
    const Document document(tree);
    warn_of_missing_parts(document, context);
    warn_of_dropped_objects(document, context.diagnostics);

    SourceScene scene{.has_srgb_colors = document.exporter() == Exporter::Blender};
    set_fbx_space(scene,
                  [&](std::string_view name, double fallback) { return document.settings().real(name, fallback); });
    Hierarchy hierarchy = read_hierarchy(document, context.limits, scene);
    attach_lights_and_cameras(document, hierarchy, context.diagnostics, scene);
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
        std::vector<SourceTake> takes = to_source_takes(*animation, hierarchy);
        add_float_curves(document, *animation, hierarchy, scene, takes, context.diagnostics);
        bake_takes(takes, context, scene);
    }
    resolve_inheritance(scene, hierarchy.inheritance, context.limits);
    return scene;
}

} // namespace kiln::pipeline
