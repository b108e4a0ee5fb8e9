#include <chrono>
#include <cstdlib>
#include <thread>

#include "base/text.hpp"
#include "console.hpp"
#include "cooking.hpp"

namespace kiln::tool {
namespace {

/// Returns what is wrong with the call, or nothing.
std::string prepare_cache(pipeline::CacheSettings& cache) {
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

/// Looking, unlike being told, also works on a network's folders. It takes a tenth of a core at most.
void wait_for_change(const std::filesystem::path& source, const pipeline::PlanOptions& options, Hash& seen) {
    using Clock = std::chrono::steady_clock;
    constexpr Clock::duration least_pause = std::chrono::milliseconds(100);
    const Hash built = seen;
    // Until it holds still, so that a file is not cooked while it is being saved.
    for (Hash before = built; seen == built || seen != before;) {
        const Clock::time_point start = Clock::now();
        before = std::exchange(seen, pipeline::snapshot_of(source, options));
        if (seen == built || seen != before) {
            std::this_thread::sleep_for(std::max(least_pause, 9 * (Clock::now() - start)));
        }
    }
}

[[noreturn]] void watch(const std::filesystem::path& source, const CookOptions& options) {
    // Taken before each build, so that a change during one starts the next.
    for (Hash seen = pipeline::snapshot_of(source, options.plan);; wait_for_change(source, options.plan, seen)) {
        run_plan(pipeline::plan_tree(source, options.plan), options);
        fmt::print("Watching {}; Ctrl-C stops.\n", pipeline::printable(source.string()));
        std::fflush(stdout);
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
    const std::optional<pipeline::CacheSettings>& cache = options.build.cache;
    options.plan.written = {options.build.output, options.report, options.junit,
                            cache && !pipeline::is_url(cache->location) ? cache->location : ""};
    std::erase(options.plan.written, std::filesystem::path());

    if (options.watch) {
        watch(source, options);
    }
    return run_plan(pipeline::plan_tree(source, options.plan), options);
}

} // namespace kiln::tool
