#include <algorithm>

#include "base/cooked_names.hpp"
#include "base/paths.hpp"
#include "cli/console.hpp"
#include "commands.hpp"
#include "files/signature.hpp"
#include "os/whole_files.hpp"

namespace kiln::tool {

namespace {

bool is_texture_format(std::string_view extension) {
    return extension == "ktx2" || extension == "dds" || extension == "png";
}

void export_files(const pipeline::ExportOptions& options, const pipeline::OverwritePolicy& policy,
                  pipeline::Diagnostics& diagnostics) {
    const std::string format = pipeline::extension_of(options.output.string());
    std::vector<pipeline::ExportedFile> files = is_texture_format(format)
                                                    ? std::vector{export_texture(options, diagnostics)}
                                                : format == "obj" ? export_obj(options)
                                                                  : export_gltf(options, diagnostics);
    for (const pipeline::ExportedFile& file : files) {
        policy.check({file.path, pipeline::OutputKind::Export, file.path == options.output});
    }
    std::vector<pipeline::StagedFile> staged;
    staged.reserve(files.size());
    for (pipeline::ExportedFile& file : files) {
        staged.emplace_back(file.path, pipeline::as_bytes(pipeline::with_signature(std::move(file.content), "export")));
    }
    std::for_each(staged.begin(), staged.end(), [](pipeline::StagedFile& file) { file.commit(); });
}

} // namespace

Status run_export(const pipeline::ExportOptions& options, const pipeline::OverwritePolicy& policy) {
    const std::string format = pipeline::extension_of(options.output.string());
    const bool is_texture = pipeline::kind_by_name(options.model) == FileKind::Texture;
    if (is_texture && !is_texture_format(format)) {
        print_wrong_call(
            "export writes a texture as KTX2, DDS or PNG; give -o a name that ends in .ktx2, .dds or .png");
        return Status::WrongCall;
    }
    if (is_texture && (options.pose.any() || options.pose.binding_flag())) {
        print_wrong_call("a texture has no pose; leave out the flags for clips");
        return Status::WrongCall;
    }
    if (!is_texture && format != "obj" && format != "glb" && format != "gltf") {
        print_wrong_call("export writes a model as glTF or OBJ; give -o a name that ends in .glb, .gltf or .obj");
        return Status::WrongCall;
    }
    if (options.pose.binding_flag() && !options.pose.any() && format == "obj") {
        warn_of_unused_flag(*options.pose.binding_flag(), "no clip is played; give --anim, --clip or --time");
    }
    pipeline::Diagnostics diagnostics(options.model);
    const bool is_written = diagnostics.guard([&] { export_files(options, policy, diagnostics); });
    Console console;
    std::ranges::for_each(diagnostics.all(), [&console](const pipeline::Diagnostic& one) { console.print(one); });
    return is_written ? Status::Success : Status::Failed;
}

} // namespace kiln::tool
