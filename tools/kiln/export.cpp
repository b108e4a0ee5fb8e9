#include <algorithm>

#include "base/paths.hpp"
#include "cli/console.hpp"
#include "commands.hpp"
#include "files/signature.hpp"
#include "os/files.hpp"

namespace kiln::tool {

namespace {

void export_model(const pipeline::ExportOptions& options, const pipeline::OverwritePolicy& policy,
                  pipeline::Diagnostics& diagnostics) {
    std::vector<pipeline::ExportedFile> files = pipeline::extension_of(options.output.string()) == "obj"
                                                    ? export_obj(options)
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
    if (format != "obj" && format != "glb" && format != "gltf") {
        print_wrong_call("export writes glTF or OBJ; give -o a name that ends in .glb, .gltf or .obj");
        return Status::WrongCall;
    }
    if (options.pose.binding_flag() && !options.pose.any() && format == "obj") {
        warn_of_unused_flag(*options.pose.binding_flag(), "no clip is played; give --anim, --clip or --time");
    }
    pipeline::Diagnostics diagnostics(options.model);
    const bool is_written = diagnostics.guard([&] { export_model(options, policy, diagnostics); });
    Console console;
    std::ranges::for_each(diagnostics.all(), [&console](const pipeline::Diagnostic& one) { console.print(one); });
    return is_written ? Status::Success : Status::Failed;
}

} // namespace kiln::tool
