#include <cstdlib>

#include "base/text.hpp"
#include "build/change_detector.hpp"
#include "cli/console.hpp"
#include "commands.hpp"
#include "cooking.hpp"
#include "os/filesystem.hpp"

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

[[noreturn]] void watch(const pipeline::Path& source, CookOptions options) {
    options.build.lists_what_it_read = true;
    for (pipeline::ChangeDetector changes(source, options.plan);; changes.wait()) {
        changes.begin_build();
        changes.end_build(run_plan(pipeline::plan_tree(source, options.plan), options).read);
        fmt::print("Watching {}; Ctrl-C stops.\n", pipeline::printable(source.string()));
        std::fflush(stdout);
    }
}

} // namespace

Status run_build(const pipeline::Path& source, CookOptions options) {
    std::string fault = options.build.cache ? prepare_cache(*options.build.cache) : "";
    if (!pipeline::os::is_folder(source)) {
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
    std::erase(options.plan.written, pipeline::Path());

    if (options.watch) {
        watch(source, options);
    }
    return run_plan(pipeline::plan_tree(source, options.plan), options).errors > 0 ? Status::Failed : Status::Success;
}

} // namespace kiln::tool
