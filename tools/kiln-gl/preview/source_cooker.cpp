#include "kiln-gl/preview/source_cooker.hpp"

#include "build/run.hpp"
#include "cli/console.hpp"

namespace kiln::tool {

namespace fs = std::filesystem;

SourceCooker::SourceCooker(fs::path source, fs::path output, const CookOptions& options, Adjust adjust)
    : source_(std::move(source)),
      options_(options.plan),
      force_(options.build.force),
      adjust_(std::move(adjust)),
      is_tree_(fs::is_directory(source_)),
      output_(std::move(output)) {
    fs::create_directories(output_);
    options_.written = {output_};
    cooked_[source_.string()] = {};
}

SourceCooker::Stamps SourceCooker::stamps() const {
    if (is_tree_) {
        return pipeline::snapshot_of(source_, options_);
    }
    Stamps now = cooked_;
    for (auto& [path, stamp] : now) {
        stamp = pipeline::os::stamp_of(path).value_or(pipeline::os::Stamp());
    }
    return now;
}

std::vector<pipeline::Diagnostic> SourceCooker::cook() {
    // Taken first, so that a change while it cooks is seen afterwards.
    cooked_ = stamps();
    std::vector<pipeline::Diagnostic> diagnostics;
    Console console;
    const pipeline::Observer observer{
        .diagnostic =
            [&](const pipeline::Diagnostic& diagnostic) { console.print(diagnostics.emplace_back(diagnostic)); },
        .asset =
            [this](const pipeline::AssetReport& asset) {
                for (const std::string& path : is_tree_ ? std::span<const std::string>() : asset.inputs) {
                    cooked_.try_emplace(path, pipeline::os::stamp_of(path).value_or(pipeline::os::Stamp()));
                }
            },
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
    return diagnostics;
}

bool SourceCooker::is_stale() {
    const Stamps before = std::exchange(seen_, stamps());
    return seen_ != cooked_ && seen_ == before;
}

} // namespace kiln::tool
