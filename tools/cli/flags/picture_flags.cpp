#include "cli/flags/picture_flags.hpp"

#include <charconv>
#include <cmath>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/flags/cook_flags.hpp"
#include "files/source_kinds.hpp"
#include "level/source_level.hpp"

namespace kiln::tool {
namespace {

std::optional<std::uint32_t> to_whole(std::string_view text, int base) {
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

glm::uvec2 to_picture_size(std::string_view text) {
    constexpr std::uint32_t longest = 8192;
    const std::size_t cross = std::min(text.find_first_of("xX"), text.size());
    const std::uint32_t width = to_whole(text.substr(0, cross), 10).value_or(0);
    const std::uint32_t height = cross == text.size() ? width : to_whole(text.substr(cross + 1), 10).value_or(0);
    if (std::min(width, height) == 0 || std::max(width, height) > longest) {
        throw CLI::ValidationError("--size", fmt::format("must be as 800x600, with each side from 1 to {}", longest));
    }
    return {width, height};
}

glm::vec4 to_background(std::string_view text) {
    if (text == "transparent") {
        return glm::vec4(0.0F);
    }
    text.remove_prefix(text.starts_with('#') ? 1 : 0);
    const std::optional<std::uint32_t> color = text.size() == 6 ? to_whole(text, 16) : std::nullopt;
    if (!color) {
        throw CLI::ValidationError("--background", "must be as 20242c, or transparent");
    }
    return glm::vec4(*color >> 16U, *color >> 8U & 255U, *color & 255U, 255) / 255.0F;
}

glm::vec3 to_point(const std::string& flag, const std::string& text) {
    constexpr float farthest = 1e7F;
    glm::vec3 point(0.0F);
    const char* next = text.data();
    for (int axis = 0; axis < 3; ++axis) {
        const auto [end, error] = std::from_chars(next, text.data() + text.size(), point[axis]);
        if (error != std::errc() || *end != (axis < 2 ? ',' : '\0') || !(std::abs(point[axis]) <= farthest)) {
            throw CLI::ValidationError(flag, "must be three numbers, as in 10,2,-5.5");
        }
        next = end + 1;
    }
    return point;
}

CLI::Validator is_within(double least, double most) {
    return {[least, most](const std::string& text) {
                const double number = std::strtod(text.c_str(), nullptr);
                return number >= least && number <= most ? "" : fmt::format("must be from {} to {}", least, most);
            },
            ""};
}

CLI::Option* add_output(CLI::App& command, PictureOptions& options, const std::string& extension,
                        const std::string& help) {
    return command.add_option("-o,--output", options.output, help)
        ->required()
        ->type_name("FILE")
        ->check(CLI::Validator(
            [extension](const std::string& name) {
                return pipeline::extension_of(name).starts_with(extension.substr(0, 3))
                           ? ""
                           : "must be a name that ends in ." + extension;
            },
            ""));
}

void add_text(CLI::App& command, const std::string& name, const std::string& kind, const std::string& help,
              const std::function<void(const std::string&)>& take) {
    command.add_option_function<std::string>(name, take, help)->type_name(kind);
}

/// Those that `render`, `view` and `edit` have.
void add_drawing_flags(CLI::App& command, PictureOptions& options, std::string_view size) {
    add_text(command, "--size", "WxH", fmt::format("The size in pixels (default {})", size),
             [&options](const std::string& text) { options.size = to_picture_size(text); });
    add_text(command, "--eye", "X,Y,Z", "For a level: the camera's position",
             [&options](const std::string& text) { options.eye = to_point("--eye", text); });
    add_text(command, "--target", "X,Y,Z", "For a level: the point that the camera looks at",
             [&options](const std::string& text) { options.target = to_point("--target", text); });
    command.add_flag("--no-portals", options.no_portals, "For a level: turn portal culling off");
    add_text(command, "--video-budget", "SIZE", "Video memory for meshes and textures, such as 64M (default 512M)",
             [&options](const std::string& text) { options.video_budget = to_size("--video-budget", text); });
    add_texture_path_flag(command, options.cook);
}

/// Those that `render` and `view` both have.
void add_showing_flags(CLI::App& command, PictureOptions& options, std::string_view size) {
    add_drawing_flags(command, options, size);
    command.add_option("--lod", options.lod, "The LOD to show, where 0 is the finest")
        ->check(is_within(0, 1 << 16))
        ->type_name("N");
    add_pose_flags(command, options.pose);
    command.add_option("--yaw", options.yaw, "The camera's angle around the model, from its front (+Z) towards +X")
        ->check(is_within(-360, 360))
        ->type_name("DEGREES");
    command.add_option("--pitch", options.pitch, "The camera's angle above the horizon")
        ->check(is_within(-90, 90))
        ->type_name("DEGREES");
    command.add_option("--sky", options.sky, "A .cube.ktex or a panorama, to use as the light and the background")
        ->type_name("FILE");
    command.add_option("--sky-rotation", options.sky_rotation, "Turn the sky about the vertical")
        ->check(is_within(-360, 360))
        ->type_name("DEGREES");
    command.add_option("--exposure", options.exposure, "Brighten the picture; each stop doubles the light")
        ->check(is_within(-16, 16))
        ->type_name("STOPS");
    std::vector<std::string> channels(model_channels.begin(), model_channels.end());
    channels.insert(channels.end(), texture_channels.begin(), texture_channels.end());
    command
        .add_option("--show", options.show,
                    fmt::format("What to show: {}; of a texture: {}", pipeline::join(model_channels, ", "),
                                pipeline::join(texture_channels, ", ")))
        ->check(CLI::IsMember(channels).description(""))
        ->type_name("CHANNEL");
    command.add_option("--mip", options.mip, "For a texture: the mip to show, where 0 is the largest")
        ->check(is_within(0, 31))
        ->type_name("N");
    add_text(command, "--background", "RRGGBB", "A plain background colour, or transparent",
             [&options](const std::string& text) { options.background = to_background(text); });
    command.add_flag("--wireframe", options.wireframe, "Draw the triangles' edges");
    command.add_flag("--cpu-skinning", options.cpu_skinning, "Skin on the CPU");
    add_setting_flags(command, options.cook);
}

} // namespace

void add_pose_flags(CLI::App& command, pipeline::PoseOptions& options) {
    command.add_option("--anim", options.set, "The animation set to play (default: the model's own)")->type_name("SET");
    command.add_option("--clip", options.clip, "The clip to play (default: the set's only clip; a glTF gets all)")
        ->type_name("NAME");
    command.add_flag("--retarget", options.retarget,
                     "Retarget even if the axes agree, so that the model keeps its own proportions");
    command
        .add_option("--pair", options.joint_map, "Pair a joint of the set with a node of the model; may be repeated")
        ->type_name("JOINT=NODE")
        ->allow_extra_args(false)
        ->check(
            [](const std::string& text) { return text.find('=') == std::string::npos ? "it must be JOINT=NODE" : ""; });
    command
        .add_option("--time", options.seconds,
                    "The time in the clip, clamped to its length (default 0); a glTF gets this pose, and no clips")
        ->type_name("SECONDS");
}

void add_picture_commands(CLI::App& app, PictureOptions& options) {
    const auto add = [&](const std::string& name, PictureCommand which, const std::string& help) {
        return app.add_subcommand(name, help)->callback([&options, which] { options.command = which; });
    };
    CLI::App* render =
        add("render", PictureCommand::Render, "Draw a model, a level or a texture as a PNG, or a contact sheet");
    render->add_option("FILE", options.file, "A .kmodel, .klevel or .ktex, PACK:ENTRY, or a source file")
        ->required()
        ->type_name("");
    add_output(*render, options, "png", "The PNG to write");
    CLI::Option* sheet =
        render
            ->add_option_function<std::string>(
                "--sheet",
                [&options](const std::string& kind) {
                    options.sheet = kind == "lods" ? Sheet::Lods : kind == "clips" ? Sheet::Clips : Sheet::Frames;
                },
                "Draw a contact sheet of all LODs, of frames through a clip, or of all clips of a set")
            ->check(CLI::IsMember({"lods", "frames", "clips"}).description(""))
            ->type_name("lods|frames|clips");
    render
        ->add_option_function<std::size_t>(
            "--frames",
            [&options, sheet](std::size_t frames) {
                if (sheet->count() > 0 && options.sheet == Sheet::Lods) {
                    warn_of_unused_flag("--sheet lods", "--frames asks for a sheet of frames");
                }
                options.frames = frames;
                options.sheet = options.sheet == Sheet::Clips ? Sheet::Clips : Sheet::Frames;
            },
            "Draw a contact sheet with this many frames of each clip (default 12, or 1 for all clips)")
        ->check(is_within(1, 256))
        ->type_name("N");
    render->add_flag("--json", options.as_json, "Print the counts of draw calls, triangles and uploads");
    add_showing_flags(*render, options, "1024x768");

    CLI::App* view =
        add("view", PictureCommand::View, "View models or a level in a window, reloading them when they change");
    view->add_option("FILE", options.file,
                     "A .kmodel, .klevel or .ktex, a pack, PACK:ENTRY, a source file, or a folder of either kind")
        ->required()
        ->type_name("");
    add_showing_flags(*view, options, "1280x800");

    CLI::App* edit = add("edit", PictureCommand::Edit, "Edit a level in a window; a new file starts with flat terrain");
    edit->add_option("FILE", options.file, "A NAME.level.toml")
        ->required()
        ->type_name("")
        ->check(CLI::Validator(
            [](const std::string& name) {
                return pipeline::is_level_name(pipeline::file_name_of(name))
                           ? ""
                           : "must be a name that ends in .level.toml";
            },
            ""));
    edit->add_option("-o,--output", options.output,
                     "Cook the art into this build folder, so that the next start is quick (default: a temporary one)")
        ->type_name("DIR");
    add_drawing_flags(*edit, options, "1280x800");

    CLI::App* report =
        add("report", PictureCommand::Report, "Write an HTML page that lists a build's assets, with thumbnails");
    report->add_option("DIR", options.file, "The output folder of a build, or a pack")->required()->type_name("");
    add_output(*report, options, "html", "The page to write");
    report->add_flag("--no-thumbnails", options.no_thumbnails,
                     "Leave out the thumbnails, so that no OpenGL driver is needed");
}

} // namespace kiln::tool
