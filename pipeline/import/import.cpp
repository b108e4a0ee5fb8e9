#include "import/import.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "files/file_sniffing.hpp"
#include "files/source_kinds.hpp"
#include "import/3ds/3ds_import.hpp"
#include "import/assimp/assimp_import.hpp"
#include "import/collada/collada_import.hpp"
#include "import/fbx/fbx_import.hpp"
#include "import/gltf/gltf_import.hpp"
#include "import/obj/obj_import.hpp"
#include "import/scan/scan_import.hpp"
#include "import/uv_sets.hpp"
#include "os/whole_files.hpp"

namespace kiln::pipeline {
namespace {

/// Returns the usual extension of the format that the file is in.
std::string format_of(ByteSpan file, std::string_view name) {
    const std::string_view start = as_text(file);
    if (is_model_name(name)) {
        return extension_of(name);
    }
    if (start.starts_with("Kaydara FBX") || start.starts_with("; FBX")) {
        return "fbx";
    }
    if (start.starts_with("MM") && describe_content(file).empty()) {
        return "3ds";
    }
    if (start.starts_with("glTF") || start.starts_with("ply")) {
        return start.starts_with("ply") ? "ply" : "glb";
    }
    fail_wrong_kind(file, "a model that kiln reads (FBX, OBJ, 3DS, glTF, Collada, PLY or STL)");
}

SourceScene read_scene(ByteSpan file, const std::string& format, const ImportContext& context) {
    if (format == "fbx" || format == "obj") {
        return context.settings.importer == Importer::Assimp ? import_with_assimp(file, format, context)
               : format == "fbx"                             ? import_fbx(file, context)
                                                             : import_obj(file, context);
    }
    if (format == "gltf" || format == "glb") {
        return import_gltf(file, context);
    }
    return (format == "3ds"   ? import_3ds
            : format == "dae" ? import_collada
            : format == "ply" ? import_ply
                              : import_stl)(file, context);
}

} // namespace

SourceScene import_scene(ByteSpan file, const ImportContext& context) {
    refuse_wrong_content(file);
    SourceScene scene = read_scene(file, format_of(file, context.name), context);
    select_uv_sets(scene, context.diagnostics);
    split_udim_tiles(scene, context);
    return scene;
}

SourceScene import_file(const std::string& path, ImportContext context) {
    const Blob file = read_source(path, context.limits);
#ifndef _WIN32
    if (constexpr std::size_t large = 16 << 20; file.bytes().size() >= large) {
        // A blob may or may not be mapped, so its memory is not known to be safe to give back.
        const os::MappedFile mapped(path, file.bytes().size());
        context.done_with = [&mapped](ByteSpan part) { mapped.release(part); };
        return import_scene(mapped.bytes(), context);
    }
#endif
    return import_scene(file.bytes(), context);
}

} // namespace kiln::pipeline
