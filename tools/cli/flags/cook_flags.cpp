#include "cli/flags/cook_flags.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "cli/console.hpp"

namespace kiln::tool {
namespace {

using pipeline::SettingValue;
using pipeline::ValueKind;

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
        (is_for_images(setting) ? options.image_flags : options.model_flags).push_back(flag);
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
        options.general_flags.push_back(flag);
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

std::string refuse_empty(const std::string& name) {
    return name.empty() ? "the name is empty" : "";
}

pipeline::Shard to_shard(std::string_view text) {
    const auto number = [](std::string_view digits) {
        std::size_t value = 0;
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
        return error == std::errc() && end == digits.data() + digits.size() ? value : 0;
    };
    const std::size_t slash = text.find('/');
    const pipeline::Shard shard{number(text.substr(0, slash)), number(text.substr(slash + 1))};
    if (slash == std::string_view::npos || shard.number == 0 || shard.number > shard.count) {
        throw CLI::ValidationError("--shard must be I/N with I from 1 to N, as in 2/8");
    }
    return shard;
}

void add_cache_flags(CLI::App& command, CookOptions& options) {
    const auto cache = [&options]() -> pipeline::SharedCacheSettings& {
        return options.build.cache ? *options.build.cache : options.build.cache.emplace();
    };
    CLI::Option* location = command
                                .add_option_function<std::string>(
                                    "--cache", [cache](const std::string& text) { cache().location = text; },
                                    "Use a shared cache; a server's token is read from KILN_CACHE_TOKEN")
                                ->check(refuse_empty)
                                ->type_name("DIR|URL");
    command
        .add_flag_function(
            "--cache-read-only", [cache](std::int64_t count) { cache().read_only = count > 0; },
            "Fetch from the cache, but add nothing to it")
        ->needs(location);
    const auto for_server = [location](std::string_view flag) {
        if (location->count() > 0 && !pipeline::is_url(location->results().back())) {
            warn_of_unused_flag(flag, "the cache is a folder");
        }
    };
    command
        .add_option_function<int>(
            "--cache-timeout",
            [=](int seconds) {
                for_server("--cache-timeout");
                cache().timeout = std::chrono::seconds(seconds);
            },
            "How long the server may take to connect, or may stall (default 5)")
        ->check(CLI::Range(1, 3600).description(""))
        ->type_name("SECONDS")
        ->needs(location);
    command
        .add_option_function<int>(
            "--cache-retries",
            [=](int retries) {
                for_server("--cache-retries");
                cache().retries = retries;
            },
            "How often to retry a failed request (default 2)")
        ->check(CLI::Range(0, 20).description(""))
        ->type_name("N")
        ->needs(location);
}

} // namespace

void add_texture_path_flag(CLI::App& command, CookOptions& options) {
    command
        .add_option("--texture-path", options.plan.texture_paths,
                    "Another folder to search for textures; may be repeated")
        ->check(CLI::Validator(CLI::ExistingDirectory).description(""))
        ->allow_extra_args(false)
        ->type_name("DIR");
}

void add_cook_flags(CLI::App& command, CookOptions& options) {
    command.add_option("-o,--output", options.build.output, "The folder to write into")
        ->required()
        ->check(refuse_empty)
        ->type_name("DIR");
    command.add_option("-j,--jobs", options.build.jobs, "How many assets to cook at once (default: one per core)")
        ->check(CLI::Range(1, 4096).description(""))
        ->type_name("N");
    add_texture_path_flag(command, options);
    command.add_flag("--strict", options.plan.strict, "Treat warnings about the art as errors");
    command.add_option("--report", options.report, "Write the result of each asset as JSON")
        ->check(refuse_empty)
        ->type_name("FILE");
    command.add_option("--junit", options.junit, "Write the results as JUnit XML, one test case per asset")
        ->check(refuse_empty)
        ->type_name("FILE");
    add_setting_flags(command, options);
}

void add_setting_flags(CLI::App& command, CookOptions& options) {
    command
        .add_option_function<std::string>(
            "--profile",
            [&options](const std::string& name) {
                options.plan.profile = name;
                options.general_flags.emplace_back("--profile");
            },
            "Apply a profile: desktop, mobile, or a [profile.NAME] of kiln.toml")
        ->check(refuse_empty)
        ->type_name("NAME")
        ->group("Settings");
    for (const pipeline::PlainSetting& setting : pipeline::plain_settings()) {
        add_setting_flag(command, setting, options);
    }
    add_table_flag(command, "--diagnostic", "CODE=LEVEL", "Set a warning's level to off, warning or error",
                   pipeline::severity_change, options);
    add_table_flag(command, "--budget", "NAME=N", "Fail assets over a budget, such as texture_size=2048",
                   pipeline::budget_change, options);
    add_table_flag(command, "--limit", "NAME=N", "Change a limit, such as triangles=100000", pipeline::limit_change,
                   options);
}

void add_build_flags(CLI::App& command, CookOptions& options) {
    command.add_flag("--explain", options.explain, "Print why each asset was built, and what was removed");
    CLI::Option* dry_run =
        command.add_flag("-n,--dry-run", options.build.dry_run, "Print what would be done, and change nothing");
    command.add_flag("--watch", options.watch, "Build again whenever a source changes")->excludes(dry_run);
    CLI::Option* shard =
        command
            .add_option_function<std::string>(
                "--shard", [&options](const std::string& text) { options.plan.shard = to_shard(text); },
                "Build only part I of N, counted from 1, and remove no files")
            ->type_name("I/N");
    add_cache_flags(command, options);
    CLI::Option* pack = command.add_option("--pack", options.pack.output, "Also write the build's outputs as a pack")
                            ->check(refuse_empty)
                            ->type_name("FILE")
                            ->excludes(shard);
    for (CLI::Option* option : add_pack_flags(command, options.pack)) {
        option->needs(pack);
    }
}

std::vector<CLI::Option*> add_pack_flags(CLI::App& command, pipeline::PackOptions& options) {
    return {
        command.add_flag("--compress", options.compress,
                         "Compress each entry; it must then be decompressed on loading"),
        command.add_option("--root", options.roots, "Pack only the matching files, and the files that they refer to")
            ->allow_extra_args(false)
            ->type_name("GLOB"),
        command
            .add_option("--base", options.bases, "Write a patch for this pack; repeat it for earlier patches, in order")
            ->allow_extra_args(false)
            ->type_name("OLD")};
}

std::uint64_t to_size(const std::string& flag, const std::string& text) {
    const std::map<std::string, double> units = {
        {"", 1},     {"b", 1},    {"k", 1e3},   {"kb", 1e3},     {"m", 1e6},      {"mb", 1e6},     {"g", 1e9},
        {"gb", 1e9}, {"t", 1e12}, {"tb", 1e12}, {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}, {"tib", 0x1p40}};
    double number = 0.0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const auto unit = units.find(pipeline::fold(pipeline::trim(end)));
    if (error != std::errc() || unit == units.end() || std::isnan(number) || number < 0 ||
        number * unit->second >= 0x1p63) {
        throw CLI::ValidationError(flag + " must be a size, as in 500M, 20G or 1.5GiB");
    }
    return static_cast<std::uint64_t>(number * unit->second);
}

} // namespace kiln::tool
