#include <chrono>
#include <cstdlib>
#include <set>
#include <thread>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "commands.hpp"
#include "cooking.hpp"
#include "files/source_kinds.hpp"

namespace kiln::tool {
namespace {

/// Returns what is wrong with the call, or nothing.
std::string prepare_cache(pipeline::SharedCacheSettings& cache) {
    const char* token = std::getenv("KILN_CACHE_TOKEN");
    cache.token = pipeline::trim(token == nullptr ? "" : token);
    if (!pipeline::is_url(cache.location)) {
        return cache.location.find("://") == std::string::npos
                   ? ""
                   : "--cache takes a folder, or a URL that starts with http:// or https://";
    }
    if (cache.location.find_first_of("?#") != std::string::npos) {
        return "the URL of --cache has a '?' or a '#'; give a token in KILN_CACHE_TOKEN";
    }
    return pipeline::printable(cache.token) == cache.token ? "" : "KILN_CACHE_TOKEN holds a control character";
}

using Snapshot = std::map<std::string, pipeline::os::Stamp>;

/// A log that grows among the sources is no change.
bool differ(const Snapshot& before, const Snapshot& after, const std::set<std::string>& read) {
    return !std::equal(before.begin(), before.end(), after.begin(), after.end(),
                       [&read](const auto& one, const auto& other) {
                           return one.first == other.first &&
                                  (one.second == other.second ||
                                   !(read.contains(one.first) || pipeline::extension_of(one.first) == "toml"));
                       });
}

/// Looking, unlike being told, also works on a network's folders. It takes a tenth of a core at most.
Snapshot wait_for_change(const std::filesystem::path& source, const pipeline::PlanOptions& options,
                         const Snapshot& built, std::set<std::string> read) {
    using Clock = std::chrono::steady_clock;
    constexpr Clock::duration least_pause = std::chrono::milliseconds(100);
    for (Snapshot before = built;;) {
        const Clock::time_point start = Clock::now();
        Snapshot now = pipeline::snapshot_of(source, options);
        for (const auto& file : now) {
            if (!built.contains(file.first) &&
                (pipeline::is_model_name(file.first) || pipeline::is_image_name(file.first))) {
                read.insert(file.first);
            }
        }
        // Once it holds still, so that a file is not cooked while it is being saved.
        if (differ(built, now, read) && !differ(before, now, read)) {
            return now;
        }
        before = std::move(now);
        std::this_thread::sleep_for(std::max(least_pause, 9 * (Clock::now() - start)));
    }
}

[[noreturn]] void watch(const std::filesystem::path& source, CookOptions options) {
    options.build.lists_what_it_read = true;
    // Taken before each build, so that a change during one starts the next.
    for (Snapshot seen = pipeline::snapshot_of(source, options.plan);;) {
        const std::vector<std::string> read = run_plan(pipeline::plan_tree(source, options.plan), options).read;
        fmt::print("Watching {}; Ctrl-C stops.\n", pipeline::printable(source.string()));
        std::fflush(stdout);
        seen = wait_for_change(source, options.plan, seen, {read.begin(), read.end()});
    }
}

} // namespace

Status run_build(const std::filesystem::path& source, CookOptions options) {
    std::string fault = options.build.cache ? prepare_cache(*options.build.cache) : "";
    if (std::error_code ignored; !std::filesystem::is_directory(source, ignored)) {
        fault = fmt::format("{} is not a folder; 'kiln convert' takes single files", source.string());
    }
    if (!fault.empty()) {
        print_wrong_call(fault);
        return Status::WrongCall;
    }
    const std::optional<pipeline::SharedCacheSettings>& cache = options.build.cache;
    options.plan.written = {options.build.output, options.pack.output,
                            options.report,       options.junit,
                            options.log,          cache && !pipeline::is_url(cache->location) ? cache->location : ""};
    std::erase(options.plan.written, std::filesystem::path());

    if (options.watch) {
        watch(source, options);
    }
    return run_plan(pipeline::plan_tree(source, options.plan), options).errors > 0 ? Status::Failed : Status::Success;
}

} // namespace kiln::tool
