#include "base/paths.hpp"
#include "cli/console.hpp"
#include "commands.hpp"
#include "files/signature.hpp"
#include "os/files.hpp"

namespace kiln::tool {

namespace {

void export_model(const pipeline::ExportOptions& options, const pipeline::OverwritePolicy& policy) {
    std::vector<pipeline::ExportedFile> files = export_obj(options);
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
    if (pipeline::extension_of(options.output.string()) != "obj") {
        print_wrong_call("export writes OBJ; give -o a name that ends in .obj");
        return Status::WrongCall;
    }
    if (options.pose.retarget && !options.pose.any()) {
        warn_of_unused_flag("--retarget", "no clip is played; give --anim, --clip or --time");
    }
    return report_failure(options.model, [&] { export_model(options, policy); }) ? Status::Success : Status::Failed;
}

} // namespace kiln::tool
