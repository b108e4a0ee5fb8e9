// The command line. The only file that knows CLI11.

#include <algorithm>
#include <charconv>

#include <CLI/CLI.hpp>

#include "commands.hpp"
#include "console.hpp"

namespace kiln::tool {
namespace {

using pipeline::SettingValue;
using pipeline::ValueKind;
using Paths = std::vector<std::filesystem::path>;

SettingValue number_or_text(const std::string& text) {
    double number = 0.0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? SettingValue(number) : SettingValue(text);
}

template <class Make>
void add_change(CookOptions& options, const std::string& subject, Make make) {
    try {
        options.plan.flags.push_back(make());
    } catch (const pipeline::BadValue& bad) {
        throw CLI::ValidationError(fmt::format("{} {}", subject, bad.what()));
    }
}

void add_setting_flag(CLI::App& command, const pipeline::PlainSetting& setting, CookOptions& options) {
    std::string flag = "--" + std::string(setting.name);
    std::replace(flag.begin(), flag.end(), '_', '-');
    const auto set = [&options, &setting, flag](const SettingValue& value) {
        add_change(options, flag, [&] { return pipeline::change_of(setting, value); });
    };
    const std::string help(setting.help);
    CLI::Option* option = nullptr;
    if (setting.kind == ValueKind::Switch) {
        option = command.add_flag_function(flag, [set](std::int64_t count) { set(count > 0); }, help);
    } else if (setting.kind == ValueKind::List) {
        option = command.add_option_function<std::vector<std::string>>(flag, set, help)
                     ->type_name("GLOB")
                     ->allow_extra_args(false);
    } else if (setting.kind == ValueKind::Number) {
        option = command
                     .add_option_function<std::string>(
                         flag, [set](const std::string& text) { set(number_or_text(text)); }, help)
                     ->type_name("NUMBER");
    } else {
        option = command.add_option_function<std::string>(flag, set, help)->type_name("WORD");
    }
    option->group("Settings");
}

/// A flag of the form NAME=VALUE, for one of kiln.toml's tables.
void add_table_flag(CLI::App& command, const std::string& flag, const std::string& form, const std::string& help,
                    pipeline::Change (*make)(std::string_view, const SettingValue&), CookOptions& options) {
    const auto read = [=, &options](const std::vector<std::string>& entries) {
        for (const std::string& entry : entries) {
            const std::string name = entry.substr(0, entry.find('='));
            const std::string value = entry.substr(std::min(entry.size(), name.size() + 1));
            add_change(options, fmt::format("{}: '{}'", flag, name), [&] { return make(name, number_or_text(value)); });
        }
    };
    command.add_option_function<std::vector<std::string>>(flag, read, help)
        ->type_name(form)
        ->allow_extra_args(false)
        ->group("Settings");
}

void add_cook_options(CLI::App& command, CookOptions& options) {
    command.add_option("-o,--output", options.output, "The folder to write into")
        ->required()
        ->check(
            [](const std::string& folder) { return std::string(folder.empty() ? "the folder's name is empty" : ""); })
        ->type_name("DIR");
    command.add_option("-j,--jobs", options.jobs, "Threads at most (one a core)")
        ->check(CLI::Range(1, 4096).description(""))
        ->type_name("N");
    command.add_option("--texture-path", options.plan.texture_paths, "A further folder to search for textures")
        ->check(CLI::Validator(CLI::ExistingDirectory).description(""))
        ->allow_extra_args(false)
        ->type_name("DIR");
    for (const pipeline::PlainSetting& setting : pipeline::plain_settings()) {
        add_setting_flag(command, setting, options);
    }
    add_table_flag(command, "--diagnostic", "CODE=LEVEL", "Report a warning's code as off, warning or error",
                   pipeline::severity_change, options);
    add_table_flag(command, "--limit", "NAME=N", "Change a limit, as in triangles=100000", pipeline::limit_change,
                   options);
}

void add_export_options(CLI::App& command, ExportOptions& options) {
    command.add_option("MODEL", options.model, "A .kmodel")->required()->type_name("");
    command.add_option("-o,--output", options.output, "The OBJ to write; its MTL and images go beside it")
        ->required()
        ->type_name("FILE");
    command.add_option("--lod", options.lod, "The LOD, from 0 for the finest")
        ->check(CLI::Range(0, 1 << 16).description(""))
        ->type_name("N");
    command.add_option("--anim", options.set, "The .kanim to pose it with (the model's own)")->type_name("SET");
    command.add_option("--clip", options.clip, "The clip (the set's only one)")->type_name("NAME");
    command.add_option("--time", options.seconds, "From the clip's start; it clamps (0)")->type_name("SECONDS");
}

Status run(int count, char** arguments) {
    CLI::App app("kiln turns art into files that a game uses in place.", "kiln");
    app.set_version_flag("--version", "kiln " KILN_VERSION);
    app.require_subcommand(0, 1);
    app.footer("Exit status: 0 success; 1 an asset or a check failed; 2 a wrong call.");

    Status status = Status::WrongCall;
    CookOptions cook;
    Paths paths;
    std::string path;
    bool as_json = false;
    ExportOptions exporting;

    CLI::App* convert = app.add_subcommand("convert", "Cook models or images, flat into a folder");
    convert->add_option("FILE", paths, "FBX, OBJ, 3DS, glTF, Collada, PLY, STL, or an image")
        ->required()
        ->type_name("");
    add_cook_options(*convert, cook);
    convert->callback([&] { status = run_convert(paths, cook); });

    CLI::App* build = app.add_subcommand("build", "Cook a whole tree by its kiln.toml; flags win over its rules");
    build->add_option("SRC", path, "The source folder")->required()->type_name("");
    add_cook_options(*build, cook);
    build->callback([&] { status = run_build(path, cook); });

    CLI::App* inspect = app.add_subcommand("inspect", "Show what a cooked file holds");
    inspect->add_option("FILE", path, "A .kmodel, .kmesh, .kanim or .ktex")->required()->type_name("");
    inspect->add_flag("--json", as_json, "Print JSON in place of tables");
    inspect->callback([&] { status = run_inspect(path, as_json); });

    CLI::App* verify = app.add_subcommand("verify", "Check cooked files, and all that they refer to");
    verify->add_option("PATH", paths, "Cooked files, or folders of them")->required()->type_name("");
    verify->callback([&] { status = run_verify(paths); });

    CLI::App* exporter = app.add_subcommand("export", "Write a model as OBJ, at a LOD and in a pose");
    add_export_options(*exporter, exporting);
    exporter->callback([&] { status = run_export(exporting); });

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
    }
    return status;
}

} // namespace
} // namespace kiln::tool

int main(int count, char** arguments) {
    using kiln::tool::Status;
    Status status = Status::Failed;
    kiln::tool::report_failure("kiln", [&] {
        const Status result = kiln::tool::run(count, arguments);
        if (std::fflush(stdout) != 0) {
            kiln::pipeline::fail(kiln::pipeline::Code::WriteFailed, "cannot write the results to stdout");
        }
        status = result;
    });
    return static_cast<int>(status);
}
