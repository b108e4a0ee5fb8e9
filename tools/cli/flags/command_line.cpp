// The grammar of the command line. This folder is the only one that uses CLI11.

#include <CLI/CLI.hpp>
#include "cli/call.hpp"
#include "cli/console.hpp"
#include "cli/flags/cook_flags.hpp"
#include "cli/flags/picture_flags.hpp"
#include "os/filesystem.hpp"

namespace kiln::tool {

namespace {

CLI::App& add_command(CLI::App& app, Call& call, Command command, const std::string& name, const std::string& help) {
    return *app.add_subcommand(name, help)->callback([&call, command] { call.command = command; });
}

template <class Value>
void add_required(CLI::App& command, const std::string& name, Value& value, const std::string& help,
                  const std::string& kind = "") {
    command.add_option(name, value, help)->required()->type_name(kind);
}

void add_cooking_commands(CLI::App& app, Call& call) {
    CLI::App& convert =
        add_command(app, call, Command::Convert, "convert", "Cook single models or images into one folder");
    add_required(convert, "FILE", call.paths, "FBX, OBJ, 3DS, glTF, Collada, PLY, STL, or an image");
    convert
        .add_option("--depfile", call.cook.depfile, "Write a Make or Ninja rule that lists the files that were read")
        ->type_name("FILE");
    add_cook_flags(convert, call.cook);

    CLI::App& build = add_command(app, call, Command::Build, "build",
                                  "Cook what has changed in a source folder; flags override its kiln.toml");
    add_required(build, "SRC", call.path, "The source folder");
    add_cook_flags(build, call.cook);
    add_build_flags(build, call.cook);

    CLI::App& pack =
        add_command(app, call, Command::Pack, "pack", "Put a build's files into one archive that a game can mount");
    add_required(pack, "DIR", call.path, "The output folder of a build");
    add_required(pack, "-o,--output", call.cook.pack.output, "The .kpack to write", "FILE");
    add_pack_flags(pack, call.cook.pack);

    CLI::App& unpack = add_command(app, call, Command::Unpack, "unpack", "Extract the files of a pack");
    add_required(unpack, "PACK", call.path, "A .kpack");
    add_required(unpack, "-o,--output", call.other_path, "The folder to write into", "DIR");

    CLI::App& cache = *app.add_subcommand("cache", "Maintain a shared cache")->require_subcommand(1);
    CLI::App& prune = add_command(cache, call, Command::Prune, "prune", "Remove the least recently used files");
    add_required(prune, "DIR,--cache", call.path, "The cache's folder");
    prune
        .add_option_function<std::string>(
            "--max-size", [&call](const std::string& text) { call.max_size = to_size("--max-size", text); },
            "The size to shrink the cache to, such as 500M or 20G")
        ->required()
        ->type_name("SIZE");
}

void add_reading_commands(CLI::App& app, Call& call) {
    CLI::App& inspect = add_command(app, call, Command::Inspect, "inspect", "Show what a cooked file contains");
    add_required(inspect, "FILE", call.path,
                 "A .kmodel, .kmesh, .kanim, .ktex, .klevel or .kpack, PACK:ENTRY, or a source file");
    add_texture_path_flag(inspect, call.cook);
    add_setting_flags(inspect, call.cook);
    inspect.add_flag("--json", call.as_json, "Print JSON instead of tables");

    CLI::App& verify =
        add_command(app, call, Command::Verify, "verify", "Check cooked files, and the files that they refer to");
    add_required(verify, "PATH", call.paths, "Cooked files, folders of them, or packs; name a patch after its base");
    verify
        .add_option("--source", call.other_path,
                    "Also compare with the sources in this folder, using its kiln.toml and any settings given here")
        ->type_name("SRC");
    add_setting_flags(verify, call.cook);

    CLI::App& diff = add_command(app, call, Command::Diff, "diff",
                                 "List what changed between two builds; exits with 1 if anything did");
    add_required(diff, "OLD", call.path, "The earlier build: an output folder, a pack, or a cooked file");
    add_required(diff, "NEW", call.other_path, "The later build");
    CLI::Option* json = diff.add_flag("--json", call.as_json, "Print JSON");
    CLI::Option* markdown =
        diff.add_flag("--markdown", call.as_markdown, "Print a Markdown table for a pull request")->excludes(json);
    diff.add_option("--html", call.picture.output, "Write a page with each changed asset before and after, in pictures")
        ->type_name("FILE")
        ->excludes(json)
        ->excludes(markdown);
    diff.add_flag("--force", call.common.policy.force, "Replace the page whatever is there");

    CLI::App& exporter = add_command(app, call, Command::Export, "export",
                                     "Write a cooked model as glTF or OBJ, or a texture as KTX2, DDS or PNG");
    add_required(exporter, "FILE", call.exporting.model, "A .kmodel or .ktex, or PACK:ENTRY");
    add_required(exporter, "-o,--output", call.exporting.output,
                 "The .glb, .gltf, .obj, .ktx2, .dds or .png to write; any further files go beside it", "FILE");
    exporter.add_option("--lod", call.exporting.lod, "The LOD to write, or a texture's first mip; 0 is the finest")
        ->check(CLI::Range(0, 1 << 16).description(""))
        ->type_name("N");
    add_pose_flags(exporter, call.exporting.pose);
}

/// Gives `--log` and `-v` to `app` and all its subcommands, and `--force` to those that write files.
void add_common_flags(CLI::App& app, CommonOptions& options) {
    if (app.get_option_no_throw("--output") != nullptr) {
        app.add_flag("--force", options.policy.force,
                     "Replace files and earlier builds that kiln would otherwise protect");
    }
    app.add_option("--log", options.log, "Write a log of each step, with times")->type_name("FILE");
    app.add_flag("-v,--verbose", options.verbose, "Print the log on stderr");
    for (CLI::App* command : app.get_subcommands([](CLI::App*) { return true; })) {
        add_common_flags(*command, options);
    }
}

} // namespace

std::variant<Call, Status> parse_call(int count, char** arguments) {
    Call call{.common = {.words = {arguments + 1, arguments + count}}};
    CLI::App app("kiln converts art into files that a game can use without parsing them.", "kiln");
    // Otherwise a path that starts with a slash would be taken for a flag on Windows.
    app.allow_windows_style_options(false);
    app.set_version_flag("--version", "kiln " KILN_VERSION);
    app.require_subcommand(0, 1);
    app.footer("Exit status: 0 for success, 1 if an asset or a check failed, 2 if the command line is wrong.");
    add_cooking_commands(app, call);
    add_reading_commands(app, call);
    add_picture_commands(app, call.picture);
    add_common_flags(app, call.common);
    try {
        app.parse(count, arguments);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return Status::Success;
    } catch (const CLI::ParseError& error) {
        print_wrong_call(error.what());
        return Status::WrongCall;
    }
    if (app.get_subcommands().empty()) {
        fmt::print(stderr, "{}", app.help());
        return Status::WrongCall;
    }
    if (call.command == Command::Diff && !call.picture.output.empty()) {
        call.command = Command::Draw;
        call.picture.command = PictureCommand::Diff;
        call.picture.earlier = call.path;
        call.picture.file = call.other_path;
    }
    for (const std::string& word : std::exchange(call.paths, {})) {
        std::ranges::copy(pipeline::os::expand_wildcards(word), std::back_inserter(call.paths));
    }
    return call;
}

} // namespace kiln::tool
