#include "cli/program.hpp"

#include <fmt/ranges.h>
#include <set>
#include "base/paths.hpp"
#include "base/text.hpp"
#include "build/worker/protocol.hpp"
#include "build/worker/worker.hpp"
#include "cli/console.hpp"
#include "os/filesystem.hpp"
#include "os/log.hpp"
#include "os/process.hpp"
#include "os/streams.hpp"

namespace kiln::tool {

using pipeline::Code;

int run_program(int count, char** arguments, Status (*run)(Call&)) {
    Status status = Status::Failed;
    report_failure("kiln", [&] {
        if (count == 2 && std::string_view(arguments[1]) == pipeline::worker_argument) {
            pipeline::serve_jobs();
            status = Status::Success;
            return;
        }
        pipeline::os::prepare_process();
        std::variant<Call, Status> parsed = parse_call(count, arguments);
        const Status result =
            std::holds_alternative<Call>(parsed) ? run(std::get<Call>(parsed)) : std::get<Status>(parsed);
        if (std::fflush(stdout) != 0) {
            pipeline::fail(Code::WriteFailed, "cannot write the results to stdout");
        }
        status = result;
    });
    return static_cast<int>(status);
}

void hand_over_to_kiln_gl(std::vector<std::string> words) {
    const pipeline::Path program =
        pipeline::os::own_program().parent_path() / (pipeline::is_windows ? "kiln-gl.exe" : "kiln-gl");
    if (!pipeline::os::exists(program)) {
        pipeline::fail(
            Code::Graphics,
            "{} is missing; run this command through ./kilnw, which builds it, or build kiln with KILN_BUILD_RENDER on",
            program.string());
    }
    if (!pipeline::os::succeeds({program.string(), "--version"})) {
        pipeline::fail(Code::Graphics,
                       "{} cannot start; install the library that is named above (on Debian and Ubuntu: apt install "
                       "libepoxy0 libglfw3 libegl1 libgl1)",
                       program.string());
    }
    words.insert(words.begin(), program.string());
    pipeline::os::become(words);
}

Status run_command(const CommonOptions& options, std::vector<pipeline::PlannedWrite> outputs,
                   const std::function<Status()>& command) {
    outputs.push_back({options.log, pipeline::OutputKind::Log});
    std::erase_if(outputs, [](const pipeline::PlannedWrite& output) { return output.path.empty(); });
    std::set<std::string> places;
    for (const pipeline::PlannedWrite& output : outputs) {
        const std::string place = pipeline::os::resolved_path(pipeline::normal_path(output.path)).string();
        if (!pipeline::os::is_stream(output.path) &&
            !places.insert(pipeline::is_windows ? pipeline::upper_case(place) : place).second) {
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
    std::vector<std::string> words(options.words.size());
    std::ranges::transform(options.words, words.begin(), pipeline::without_credentials);
    pipeline::write_log("kiln {}: {}", KILN_VERSION, fmt::join(words, " "));
    const Status status = command();
    pipeline::write_log("ended with status {}", static_cast<int>(status));
    return status;
}

} // namespace kiln::tool
