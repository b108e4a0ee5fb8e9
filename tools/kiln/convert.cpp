#include <map>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "commands.hpp"
#include "cooking.hpp"
#include "depfile.hpp"
#include "files/source_kinds.hpp"
#include "os/filesystem.hpp"

namespace kiln::tool {

Status run_convert(const std::vector<pipeline::Path>& files, const CookOptions& options) {
    std::map<std::string, pipeline::Path> by_name;
    for (const pipeline::Path& file : files) {
        if (pipeline::os::is_folder(file)) {
            print_wrong_call(fmt::format("{} is a folder; 'kiln build' takes a whole tree", file.string()));
            return Status::WrongCall;
        }
        if (pipeline::is_level_name(file.string())) {
            print_wrong_call(
                fmt::format("{} is a level, which needs its tree; give its folder to 'kiln build'", file.string()));
            return Status::WrongCall;
        }
        const auto [first, is_new] = by_name.emplace(pipeline::fold(file.filename().string()), file);
        if (!is_new && pipeline::normal_path(first->second) != pipeline::normal_path(file)) {
            print_wrong_call(
                fmt::format("the names of {} and {} collide in one folder; convert them into two, or use 'kiln build'",
                            first->second.string(), file.string()));
            return Status::WrongCall;
        }
    }
    const pipeline::Plan plan = pipeline::plan_files(files, options.plan);
    if (plan.coverage == pipeline::Coverage::None) {
        print_wrong_call(plan.diagnostics.front().message);
        return Status::WrongCall;
    }
    for (const std::string& flag :
         plan.sources.empty() ? std::span(options.model_flags) : std::span<const std::string>()) {
        warn_of_unused_flag(flag, "only images are converted");
    }
    if (plan.images.empty() && std::count(options.image_flags.begin(), options.image_flags.end(), "--use") > 0) {
        warn_of_unused_flag("--use", "no image is named, and a model's materials say how its images are used");
    }
    Depfile depfile(plan, options.build.output);
    const auto summary =
        run_plan(plan, options, [&depfile](const pipeline::AssetReport& asset) { depfile.add(asset); });
    const Status status = summary.errors > 0 ? Status::Failed : Status::Success;
    if (status != Status::Success || options.depfile.empty()) {
        return status;
    }
    return report_failure(options.depfile.string(), [&] { write_result(options.depfile, depfile.text()); })
               ? status
               : Status::Failed;
}

} // namespace kiln::tool
