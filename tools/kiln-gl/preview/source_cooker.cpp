#include "kiln-gl/preview/source_cooker.hpp"

#include "build/run.hpp"
#include "cli/console.hpp"
#include "os/filesystem.hpp"

namespace kiln::tool {

namespace {

pipeline::PlanOptions writing_into(const pipeline::Path& output, pipeline::PlanOptions options) {
    options.written = {output};
    return options;
}

} // namespace

SourceCooker::SourceCooker(pipeline::Path source, pipeline::Path output, const CookOptions& options, Adjust adjust)
    : source_(std::move(source)),
      options_(writing_into(output, options.plan)),
      force_(options.build.force),
      adjust_(std::move(adjust)),
      is_tree_(pipeline::os::is_folder(source_)),
      output_(std::move(output)),
      changes_(source_, options_) {
    pipeline::os::make_folders(output_);
}

std::vector<pipeline::Diagnostic> SourceCooker::cook() {
    changes_.begin_build();
    std::vector<pipeline::Diagnostic> diagnostics;
    Console console;
    const pipeline::Observer observer{
        .diagnostic =
            [&](const pipeline::Diagnostic& diagnostic) { console.print(diagnostics.emplace_back(diagnostic)); },
        .asset = [](const pipeline::AssetReport&) {},
        .progress = [&](std::size_t done, std::size_t total,
                        std::string_view name) { console.show_progress(done, total, name); },
        .waiting = [] {},
        .finished = [] { return std::vector<pipeline::Diagnostic>(); }};
    pipeline::Plan plan = is_tree_ ? pipeline::plan_tree(source_, options_) : pipeline::plan_files({source_}, options_);
    if (adjust_) {
        adjust_(plan);
    }
    pipeline::Summary summary =
        pipeline::run_build(plan, {.output = output_, .force = force_, .lists_what_it_read = true}, observer);
    if (summary.was_refused && inputs_.empty()) {
        throw pipeline::Failure(pipeline::Code::WrongSource, "nothing can be shown until that is mended",
                                {source_.string()});
    }
    inputs_ = std::move(summary.read);
    changes_.end_build(inputs_);
    return diagnostics;
}

} // namespace kiln::tool
