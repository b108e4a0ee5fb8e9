// The commands that draw. `kiln` runs this program for them, and so needs no OpenGL or X library itself.

#include "base/cooked_names.hpp"
#include "cli/console.hpp"
#include "cli/program.hpp"
#include "files/source_kinds.hpp"
#include "kiln-gl/preview/picture_commands.hpp"

namespace kiln::tool {
namespace {

enum class Shown { Model, Level, Texture };

Shown kind_of(const std::string& file) {
    const std::optional<FileKind> kind = pipeline::kind_by_name(file);
    return pipeline::is_level_name(file) || kind == FileKind::Level     ? Shown::Level
           : kind == FileKind::Texture || pipeline::is_image_name(file) ? Shown::Texture
                                                                        : Shown::Model;
}

/// Says which of the given flags means nothing for that kind of file, if one does.
std::string unfit_flag(const PictureOptions& options, Shown kind) {
    struct Flag {
        bool is_given;
        std::string name;
        /// For a model, a level and a texture.
        std::array<bool, 3> fits;
    };
    const bool is_of_texture = std::ranges::count(texture_channels, options.show) > 0;
    const bool is_lod_error = options.show == model_channels.back();
    const std::array flags = {
        Flag{options.eye.has_value(), "--eye", {false, true, false}},
        Flag{options.target.has_value(), "--target", {false, true, false}},
        Flag{options.no_portals, "--no-portals", {false, true, false}},
        Flag{options.lod.has_value(), "--lod", {true, false, false}},
        Flag{options.sheet != Sheet::None, "a sheet", {true, false, false}},
        Flag{options.pose.set || options.pose.clip || options.pose.binding_flag(), "a clip", {true, false, false}},
        Flag{options.mip.has_value(), "--mip", {false, false, true}},
        Flag{options.size && options.command == PictureCommand::Render, "--size", {true, true, false}},
        Flag{!options.sky.empty(), "--sky", {true, true, false}},
        Flag{!options.show.empty(),
             "--show " + options.show,
             {!is_of_texture, !is_of_texture && !is_lod_error, is_of_texture}}};
    for (const Flag& flag : flags) {
        if (flag.is_given && !flag.fits[static_cast<std::size_t>(kind)]) {
            return fmt::format("{} is for a {}", flag.name,
                               flag.fits[0]   ? (flag.fits[1] ? "model or a level" : "model")
                               : flag.fits[1] ? "level: a .level.toml or a .klevel"
                                              : "texture: a .ktex or an image");
        }
    }
    return "";
}

void warn_of_unused_flags(const PictureOptions& options, Shown kind) {
    if (options.pose.seconds && (options.sheet == Sheet::Frames || options.frames.value_or(1) > 1)) {
        warn_of_unused_flag("--time", "a sheet of frames shows the whole clip");
    }
    if (options.pose.clip && options.sheet == Sheet::Clips) {
        warn_of_unused_flag("--clip", "a sheet of clips shows them all");
    }
    if (options.command == PictureCommand::Render && options.pose.binding_flag() && !options.pose.any() &&
        options.sheet != Sheet::Frames && options.sheet != Sheet::Clips) {
        warn_of_unused_flag(*options.pose.binding_flag(), "no clip is played; give --anim, --clip or --time");
    }
    if (kind == Shown::Level && options.eye && options.target && options.yaw && options.pitch) {
        warn_of_unused_flag("--target", "--yaw and --pitch say where to look");
    }
}

Status carry_out(const PictureOptions& options, Shown kind) {
    constexpr std::array renderers = {run_render, run_render_level, run_render_texture};
    constexpr std::array viewers = {run_view, run_view_level, run_view_texture};
    return (options.command == PictureCommand::Render ? renderers[static_cast<std::size_t>(kind)]
            : options.command == PictureCommand::View ? viewers[static_cast<std::size_t>(kind)]
            : options.command == PictureCommand::Edit ? run_edit
            : options.command == PictureCommand::Diff ? run_diff_page
                                                      : run_report)(options);
}

Status run(Call& call) {
    if (call.command != Command::Draw) {
        print_wrong_call("kiln-gl has only the commands that draw; run kiln");
        return Status::WrongCall;
    }
    PictureOptions& options = call.picture;
    CommonOptions& common = call.common;
    const Shown kind = kind_of(options.file);
    if (const std::string complaint = unfit_flag(options, kind); !complaint.empty()) {
        print_wrong_call(complaint);
        return Status::WrongCall;
    }
    if (options.eye && options.eye == options.target) {
        print_wrong_call("--eye and --target are the same point");
        return Status::WrongCall;
    }
    common.policy.inputs = {options.file, options.earlier, options.sky};
    options.policy = common.policy;
    options.cook.build.force = common.policy.force;
    const pipeline::PlannedWrite output{
        options.command == PictureCommand::Edit ? "" : options.output,
        options.command == PictureCommand::Render ? pipeline::OutputKind::Render : pipeline::OutputKind::HtmlReport};
    return run_command(common, {output}, [&] {
        warn_of_unused_flags(options, kind);
        // For `diff`, status 1 would read as a difference.
        Status status = options.command == PictureCommand::Diff ? Status::WrongCall : Status::Failed;
        report_failure(options.file, [&] { status = carry_out(options, kind); });
        return status;
    });
}

} // namespace
} // namespace kiln::tool

int main(int count, char** arguments) {
    return kiln::tool::run_program(count, arguments, kiln::tool::run);
}
