#include "cli/flags/common_flags.hpp"

#include <set>

#include <fmt/ranges.h>

#include "base/paths.hpp"
#include "cli/console.hpp"
#include "os/log.hpp"

namespace kiln::tool {

void add_common_flags(CLI::App& app, CommonOptions& options) {
    if (app.get_option_no_throw("--output") != nullptr) {
        app.add_flag("--force", options.policy.force,
                     "Go on where kiln would refuse to replace a file or an earlier build");
    }
    app.add_option("--log", options.log, "Write a log of each step, with times")->type_name("FILE");
    app.add_flag("-v,--verbose", options.verbose, "Show that log on stderr");
    for (CLI::App* command : app.get_subcommands([](CLI::App*) { return true; })) {
        add_common_flags(*command, options);
    }
}

Status run_command(const CommonOptions& options, std::vector<pipeline::PlannedWrite> outputs,
                   const std::function<Status()>& command) {
    outputs.push_back({options.log, pipeline::OutputKind::Log});
    std::erase_if(outputs, [](const pipeline::PlannedWrite& output) { return output.path.empty(); });
    std::set<std::filesystem::path> places;
    for (const pipeline::PlannedWrite& output : outputs) {
        std::error_code ignored;
        if (!pipeline::os::is_stream(output.path.string()) &&
            !places.insert(weakly_canonical(pipeline::normal_path(output.path), ignored)).second) {
            print_wrong_call(fmt::format("{} is named for two outputs; give each its own", output.path.string()));
            return Status::WrongCall;
        }
    }
    const bool may_run = report_failure("kiln", [&] {
        for (const pipeline::PlannedWrite& output : outputs) {
            options.policy.check(output);
        }
        pipeline::start_log(options.log, options.verbose);
    });
    if (!may_run) {
        return Status::Failed;
    }
    pipeline::write_log("kiln {}: {}", KILN_VERSION, fmt::join(options.words, " "));
    const Status status = command();
    pipeline::write_log("ended with status {}", static_cast<int>(status));
    return status;
}

} // namespace kiln::tool
