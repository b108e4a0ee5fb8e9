#include <chrono>

#include "base/text.hpp"
#include "build/run.hpp"
#include "commands.hpp"
#include "console.hpp"

namespace kiln::tool {
namespace {

std::string readable_size(std::uint64_t bytes) {
    constexpr double kilo = 1000.0;
    const auto size = static_cast<double>(bytes);
    return size < kilo * kilo ? fmt::format("{:.1f} kB", size / kilo) : fmt::format("{:.1f} MB", size / kilo / kilo);
}

void print_summary(const pipeline::Summary& summary, const std::filesystem::path& output, double seconds) {
    fmt::print("Wrote {}, {}, {} and {} ({}) to {} in {:.2f} s: {} failed, {}.\n", counted(summary.models, "model"),
               counted(summary.meshes, "mesh"), counted(summary.sets, "animation set"),
               counted(summary.textures, "texture"), readable_size(summary.bytes), pipeline::printable(output.string()),
               seconds, summary.failed, counted(summary.warnings, "warning"));
}

} // namespace

Status run_plan(const pipeline::Plan& plan, const CookOptions& options) {
    const auto start = std::chrono::steady_clock::now();
    Console console;
    const pipeline::Observer observer{
        .diagnostic = [&](const pipeline::Diagnostic& diagnostic) { console.print(diagnostic); },
        .progress = [&](std::size_t done, std::size_t total,
                        std::string_view name) { console.show_progress(done, total, name); }};
    console.show_progress(0, plan.models.size() + plan.images.size(), "");
    const pipeline::Summary summary = pipeline::run_build(plan, options.output, options.jobs, observer);
    console.clear_progress();
    if (plan.models.empty() && plan.images.empty()) {
        fmt::print("{}\n",
                   summary.errors > 0 ? "Nothing was built." : "There is nothing to build: no model was found.");
    } else {
        print_summary(summary, options.output,
                      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return summary.errors > 0 ? Status::Failed : Status::Success;
}

Status run_build(const std::filesystem::path& source, const CookOptions& options) {
    if (std::error_code ignored; !std::filesystem::is_directory(source, ignored)) {
        print_wrong_call(fmt::format("{} is not a folder; 'kiln convert' takes single files", source.string()));
        return Status::WrongCall;
    }
    return run_plan(pipeline::plan_tree(source, options.output, options.plan), options);
}

} // namespace kiln::tool
