// The commands that draw. `kiln` runs this program for them, and so needs no OpenGL or X library itself.

#include "base/cooked_names.hpp"
#include "cli/console.hpp"
#include "cli/program.hpp"
#include "files/source_kinds.hpp"
#include "kiln-gl/preview/picture_commands.hpp"

namespace kiln::tool {
namespace {

/// One that was given, and means nothing for that kind of file.
std::string_view unfit_flag(const PictureOptions& options, bool is_level) {
    if (!is_level) {
        return options.eye ? "--eye" : options.target ? "--target" : options.no_portals ? "--no-portals" : "";
    }
    return options.lod                                                            ? "--lod"
           : options.sheet != Sheet::None                                         ? "a sheet"
           : options.pose.set || options.pose.clip || options.pose.binding_flag() ? "a clip"
                                                                                  : "";
}

void warn_of_unused_flags(const PictureOptions& options, bool is_level) {
    if (options.sheet == Sheet::Frames && options.pose.seconds) {
        warn_of_unused_flag("--time", "a sheet of frames shows the whole clip");
    }
    if (options.command == PictureCommand::Render && options.pose.binding_flag() && !options.pose.any() &&
        options.sheet != Sheet::Frames) {
        warn_of_unused_flag(*options.pose.binding_flag(), "no clip is played; give --anim, --clip or --time");
    }
    if (is_level && options.eye && options.target && options.yaw && options.pitch) {
        warn_of_unused_flag("--target", "--yaw and --pitch say where to look");
    }
}

Status run(Call& call) {
    if (call.command != Command::Draw) {
        print_wrong_call("kiln-gl has only the commands that draw; run kiln");
        return Status::WrongCall;
    }
    PictureOptions& options = call.picture;
    CommonOptions& common = call.common;
    const bool is_level =
        pipeline::is_level_name(options.file) || pipeline::kind_by_name(options.file) == FileKind::Level;
    if (const std::string_view flag = unfit_flag(options, is_level); !flag.empty()) {
        print_wrong_call(fmt::format("{} is for a {}", flag, is_level ? "model" : "level: a .level.toml or a .klevel"));
        return Status::WrongCall;
    }
    if (options.eye && options.eye == options.target) {
        print_wrong_call("--eye and --target are the same point");
        return Status::WrongCall;
    }
    const auto command = options.command == PictureCommand::Render ? (is_level ? run_render_level : run_render)
                         : options.command == PictureCommand::View ? (is_level ? run_view_level : run_view)
                         : options.command == PictureCommand::Edit ? run_edit
                                                                   : run_report;
    common.policy.inputs = {options.file};
    options.policy = common.policy;
    options.cook.build.force = common.policy.force;
    const pipeline::PlannedWrite output{
        options.command == PictureCommand::Edit ? "" : options.output,
        options.command == PictureCommand::Render ? pipeline::OutputKind::Render : pipeline::OutputKind::HtmlReport};
    return run_command(common, {output}, [&] {
        warn_of_unused_flags(options, is_level);
        Status status = Status::Failed;
        report_failure(options.file, [&] { status = command(options); });
        return status;
    });
}

} // namespace
} // namespace kiln::tool

int main(int count, char** arguments) {
    return kiln::tool::run_program(count, arguments, kiln::tool::run);
}
