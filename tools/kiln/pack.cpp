#include <algorithm>

#include "base/cooked_names.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "build/output_folder.hpp"
#include "cli/console.hpp"
#include "commands.hpp"
#include "cooking.hpp"
#include "files/cooked_tree.hpp"
#include "os/filesystem.hpp"

namespace kiln::tool {

namespace {

/// Returns whether `build` has written any file in `folder`, which is that folder or one inside it.
bool has_outputs_in(const pipeline::Path& build, const pipeline::Path& folder) {
    const pipeline::Path real = pipeline::os::resolved_path(folder);
    return std::ranges::any_of(pipeline::recorded_outputs(build), [&](const std::string& name) {
        return pipeline::path_under(real, build / name).has_value();
    });
}

} // namespace

std::vector<pipeline::Diagnostic> pack_files(const pipeline::Path& folder,
                                             const std::function<std::vector<std::string>()>& names,
                                             const pipeline::PackOptions& options) {
    pipeline::Diagnostics diagnostics(options.output.string());
    diagnostics.guard([&] {
        if (const std::optional<pipeline::Packed> packed = pack_folder(folder, names(), options, diagnostics)) {
            fmt::print("{} {} {} ({}){} in {}.\n", pipeline::printable(options.output.string()),
                       packed->untouched ? "already holds" : "holds", counted(packed->files, "file"),
                       readable_size(packed->content_bytes),
                       packed->removed == 0 ? "" : fmt::format(" and removes {},", packed->removed),
                       readable_size(packed->pack_bytes));
        }
    });
    return diagnostics.all();
}

Status run_pack(const pipeline::Path& folder, const pipeline::PackOptions& options) {
    if (!pipeline::os::is_folder(folder)) {
        print_wrong_call(fmt::format("{} is not a folder; give the output of 'kiln build'", folder.string()));
        return Status::WrongCall;
    }
    const std::optional<pipeline::Path> build = pipeline::build_around(folder);
    const pipeline::os::File lock =
        build ? pipeline::lock_output_folder(*build, [&] { print_waiting(folder); }) : pipeline::os::File();
    const auto checked_names = [&] {
        std::vector<std::string> names = pipeline::packable_files(folder, options.output);
        const std::string_view fault =
            build && pipeline::is_unfinished(*build)
                ? "its last build failed or was stopped, so some files may be old or missing; build it again"
            : !names.empty() && std::none_of(names.begin(), names.end(), pipeline::kind_by_name) &&
                    !(build && has_outputs_in(*build, folder))
                ? "it holds no cooked file; name the output folder of 'kiln build'"
                : "";
        if (!fault.empty() && !options.force) {
            throw pipeline::Failure(pipeline::Code::PackSource, fmt::format("{}, or pass --force", fault),
                                    {folder.string()});
        }
        return names;
    };
    const auto errors = pack_files(folder, checked_names, options);
    for (const pipeline::Diagnostic& error : errors) {
        Console().print(error);
    }
    return errors.empty() ? Status::Success : Status::Failed;
}

} // namespace kiln::tool
