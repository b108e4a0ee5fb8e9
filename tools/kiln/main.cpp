// The command line.

#include <CLI/CLI.hpp>

#include "cli/flags/common_flags.hpp"
#include "cli/flags/cook_flags.hpp"
#include "cli/flags/picture_flags.hpp"
#include "cli/options.hpp"
#include "cli/program.hpp"

namespace kiln::tool {
namespace {

/// What the command line said, and what came of it.
struct Call {
    Status status = Status::WrongCall;
    std::string path;
    std::string other_path;
    std::vector<std::filesystem::path> paths;
    std::vector<std::string> checked;
    bool as_json = false;
    bool as_markdown = false;
    std::string size;
    CookOptions cook;
    ExportOptions exporting;
    PictureOptions picture;
    CommonOptions common;

    /// Runs a command that reads `inputs`, and writes whichever of the options' files were asked for.
    void perform(std::vector<std::filesystem::path> inputs, const std::function<Status()>& command) {
        using pipeline::OutputKind;
        inputs.insert(inputs.end(), cook.pack.bases.begin(), cook.pack.bases.end());
        common.policy.inputs = std::move(inputs);
        cook.build.force = cook.pack.force = common.policy.force;
        cook.log = common.log;
        status = run_command(common,
                             {{cook.report, OutputKind::JsonReport},
                              {cook.junit, OutputKind::JunitReport},
                              {cook.depfile, OutputKind::Depfile},
                              {cook.pack.output, OutputKind::Pack},
                              {exporting.output, OutputKind::Export}},
                             command);
    }
};

void add_export_options(CLI::App& command, ExportOptions& options) {
    command.add_option("MODEL", options.model, "A .kmodel, or PACK:ENTRY")->required()->type_name("");
    command.add_option("-o,--output", options.output, "The OBJ to write; its MTL and images go beside it")
        ->required()
        ->type_name("FILE");
    command.add_option("--lod", options.lod, "The LOD, from 0 for the finest")
        ->check(CLI::Range(0, 1 << 16).description(""))
        ->type_name("N");
    add_pose_flags(command, options.pose);
}

void add_cooking_commands(CLI::App& app, Call& call) {
    CLI::App* convert = app.add_subcommand("convert", "Cook models or images, flat into a folder");
    convert->add_option("FILE", call.paths, "FBX, OBJ, 3DS, glTF, Collada, PLY, STL, or an image")
        ->required()
        ->type_name("");
    convert->add_option("--depfile", call.cook.depfile, "Write the files that were read as a rule for Make or Ninja")
        ->type_name("FILE");
    add_cook_flags(*convert, call.cook);
    convert->callback([&call] { call.perform(call.paths, [&call] { return run_convert(call.paths, call.cook); }); });

    CLI::App* build =
        app.add_subcommand("build", "Cook what changed in a tree, by its kiln.toml; flags win over its rules");
    build->add_option("SRC", call.path, "The source folder")->required()->type_name("");
    add_cook_flags(*build, call.cook);
    add_build_flags(*build, call.cook);
    build->callback([&call] {
        call.common.policy.source_folder = call.path;
        call.perform({}, [&call] { return run_build(call.path, call.cook); });
    });

    CLI::App* pack = app.add_subcommand("pack", "Put a build's files into one, which a game uses in place");
    pack->add_option("DIR", call.path, "The output folder of a build")->required()->type_name("");
    pack->add_option("-o,--output", call.cook.pack.output, "The .kpack to write")->required()->type_name("FILE");
    add_pack_flags(*pack, call.cook.pack);
    pack->callback([&call] { call.perform({}, [&call] { return run_pack(call.path, call.cook.pack); }); });

    CLI::App* unpack = app.add_subcommand("unpack", "Write a pack's entries as files");
    unpack->add_option("PACK", call.path, "A .kpack")->required()->type_name("");
    unpack->add_option("-o,--output", call.other_path, "The folder to write into")->required()->type_name("DIR");
    unpack->callback([&call] {
        call.perform({call.path}, [&call] { return run_unpack(call.path, call.other_path, call.common.policy); });
    });

    CLI::App* cache = app.add_subcommand("cache", "Look after a shared cache")->require_subcommand(1);
    CLI::App* prune = cache->add_subcommand("prune", "Remove what was used longest ago");
    prune->add_option("DIR,--cache", call.path, "The cache's folder")->required()->type_name("");
    prune->add_option("--max-size", call.size, "What may stay, as in 500M or 20G")->required()->type_name("SIZE");
    prune->callback([&call] {
        const std::uint64_t size = to_size("--max-size", call.size);
        call.perform({}, [&] { return run_prune(call.path, size); });
    });
}

void add_reading_commands(CLI::App& app, Call& call) {
    CLI::App* inspect = app.add_subcommand("inspect", "Show what a cooked file holds");
    inspect->add_option("FILE", call.path, "A .kmodel, .kmesh, .kanim, .ktex, .klevel or .kpack, or PACK:ENTRY")
        ->required()
        ->type_name("");
    inspect->add_flag("--json", call.as_json, "Print JSON in place of tables");
    inspect->callback([&call] { call.perform({call.path}, [&call] { return run_inspect(call.path, call.as_json); }); });

    CLI::App* verify = app.add_subcommand("verify", "Check cooked files, and all that they refer to");
    verify->add_option("PATH", call.checked, "Cooked files, folders of them, or packs; a patch after its base")
        ->required()
        ->type_name("");
    verify
        ->add_option("--source", call.other_path,
                     "Compare with the sources in this folder, by its kiln.toml and the settings here")
        ->type_name("SRC");
    add_setting_flags(*verify, call.cook);
    verify->callback([&call] {
        call.common.policy.source_folder = call.other_path;
        call.perform({call.checked.begin(), call.checked.end()},
                     [&call] { return run_verify(call.checked, call.other_path, call.cook); });
    });

    CLI::App* diff = app.add_subcommand("diff", "Say what changed between two builds; status 1 if anything did");
    diff->add_option("OLD", call.path, "An output folder, a pack, or a cooked file")->required()->type_name("");
    diff->add_option("NEW", call.other_path, "The same, from the later build")->required()->type_name("");
    CLI::Option* json = diff->add_flag("--json", call.as_json, "Print JSON");
    diff->add_flag("--markdown", call.as_markdown, "Print a table for a pull request")->excludes(json);
    diff->callback([&call] {
        const DiffFormat format = call.as_json       ? DiffFormat::Json
                                  : call.as_markdown ? DiffFormat::Markdown
                                                     : DiffFormat::Text;
        call.perform({call.path, call.other_path}, [&] { return run_diff(call.path, call.other_path, format); });
    });

    CLI::App* exporter = app.add_subcommand("export", "Write a model as OBJ, at a LOD and in a pose");
    add_export_options(*exporter, call.exporting);
    exporter->callback([&call] {
        call.perform({call.exporting.model}, [&call] { return run_export(call.exporting, call.common.policy); });
    });
}

Status run(int count, char** arguments) {
    CLI::App app("kiln turns art into files that a game uses in place.", "kiln");
    app.set_version_flag("--version", "kiln " KILN_VERSION);
    app.require_subcommand(0, 1);
    app.footer("Exit status: 0 success; 1 an asset or a check failed; 2 a wrong call.");
    Call call;
    add_cooking_commands(app, call);
    add_reading_commands(app, call);
    add_picture_commands(app, call.picture);
    call.common.words.assign(arguments + 1, arguments + count);
    add_common_flags(app, call.common);
    if (const std::optional<Status> status = parse_call(app, count, arguments)) {
        return *status;
    }
    if (call.picture.command) {
        hand_over_to_kiln_gl(count, arguments);
    }
    if (app.get_subcommands().empty()) {
        fmt::print(stderr, "{}", app.help());
    }
    return call.status;
}

} // namespace
} // namespace kiln::tool

int main(int count, char** arguments) {
    return kiln::tool::run_program(count, arguments, kiln::tool::run);
}
