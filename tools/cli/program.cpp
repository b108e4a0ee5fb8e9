#include "cli/program.hpp"

#include "build/worker/protocol.hpp"
#include "build/worker/worker.hpp"
#include "cli/console.hpp"

namespace kiln::tool {

using pipeline::Code;

int run_program(int count, char** arguments, Status (*run)(int, char**)) {
    Status status = Status::Failed;
    report_failure("kiln", [&] {
        if (count == 2 && std::string_view(arguments[1]) == pipeline::worker_argument) {
            pipeline::serve_jobs();
            status = Status::Success;
            return;
        }
        pipeline::os::survive_size_limits();
        const Status result = run(count, arguments);
        if (std::fflush(stdout) != 0) {
            pipeline::fail(Code::WriteFailed, "cannot write the results to stdout");
        }
        status = result;
    });
    return static_cast<int>(status);
}

std::optional<Status> parse_call(CLI::App& app, int count, char** arguments) {
    try {
        app.parse(count, arguments);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return Status::Success;
    } catch (const CLI::ParseError& error) {
        print_wrong_call(error.what());
        return Status::WrongCall;
    }
    return std::nullopt;
}

void hand_over_to_kiln_gl(int count, char** arguments) {
    const std::filesystem::path program = pipeline::os::own_program().replace_filename("kiln-gl");
    if (std::error_code ignored; !std::filesystem::exists(program, ignored)) {
        pipeline::fail(Code::Graphics, "{} is missing; build or install kiln with KILN_BUILD_RENDER on",
                       program.string());
    }
    if (!pipeline::os::succeeds({program.string(), "--version"})) {
        pipeline::fail(Code::Graphics,
                       "{} cannot start; install the library that is named above (on Debian and Ubuntu: apt install "
                       "libepoxy0 libglfw3 libegl1 libgl1)",
                       program.string());
    }
    std::vector<std::string> words(arguments, arguments + count);
    words.front() = program.string();
    pipeline::os::become(words);
}

} // namespace kiln::tool
