// The commands that draw. `kiln` runs this program for them, and so needs no OpenGL or X library itself.

#include "console.hpp"
#include "picture_commands.hpp"
#include "picture_flags.hpp"
#include "program.hpp"

namespace kiln::tool {
namespace {

Status run(int count, char** arguments) {
    CLI::App app("The commands of kiln that draw.", "kiln");
    app.set_version_flag("--version", "kiln " KILN_VERSION);
    app.require_subcommand(1);
    PictureOptions options;
    add_picture_commands(app, options);
    if (const std::optional<Status> status = parse_call(app, count, arguments)) {
        return *status;
    }
    const auto command = options.command == PictureCommand::Render ? run_render
                         : options.command == PictureCommand::View ? run_view
                                                                   : run_report;
    Status status = Status::Failed;
    report_failure(options.file, [&] { status = command(options); });
    return status;
}

} // namespace
} // namespace kiln::tool

int main(int count, char** arguments) {
    return kiln::tool::run_program(count, arguments, kiln::tool::run);
}
