#include "kiln-gl/preview/source_cooker.hpp"

#include "build/level_plan.hpp"
#include "build/run.hpp"
#include "cli/console.hpp"
#include "os/filesystem.hpp"

namespace kiln::tool {

namespace {

pipeline::PlanOptions writing_into(const pipeline::Path& output, pipeline::PlanOptions options) {
    options.written = {output};
    return options;
}

/// What a build has said of each source.
class MessagesBySource {
public:
    void add(const pipeline::AssetReport& asset) {
        for (const pipeline::Diagnostic& diagnostic : asset.diagnostics) {
            said_.emplace_back(asset.id.source, diagnostic);
        }
        for (const pipeline::TextureRequest& request : asset.textures) {
            images_.emplace_back(asset.id.source, request.image);
        }
    }

    /// Appends those about the sources and their images, each once.
    void select(std::set<std::string> sources, std::vector<pipeline::Diagnostic>& chosen) const {
        for (const auto& [user, image] : images_) {
            if (sources.contains(user)) {
                sources.insert(image);
            }
        }
        std::set<std::string> lines;
        for (const auto& [source, diagnostic] : said_) {
            if (sources.contains(source) && lines.insert(to_string(diagnostic)).second) {
                chosen.push_back(diagnostic);
            }
        }
    }

private:
    std::vector<std::pair<std::string, pipeline::Diagnostic>> said_;
    std::vector<std::pair<std::string, std::string>> images_;
};

} // namespace

SourceCooker::SourceCooker(pipeline::Path source, pipeline::Path output, const CookOptions& options, Scope scope)
    : source_(std::move(source)),
      options_(writing_into(output, options.plan)),
      force_(options.build.force),
      scope_(std::move(scope)),
      is_tree_(pipeline::os::is_folder(source_)),
      output_(std::move(output)),
      changes_(source_, options_) {
    pipeline::os::make_folders(output_);
}

std::vector<pipeline::Diagnostic> SourceCooker::cook() {
    changes_.begin_build();
    std::vector<pipeline::Diagnostic> diagnostics;
    Console console;
    MessagesBySource messages;
    const pipeline::Observer observer{
        .diagnostic =
            [&](const pipeline::Diagnostic& diagnostic) {
                if (!scope_.of_interest) {
                    console.print(diagnostics.emplace_back(diagnostic));
                }
            },
        .asset = [&messages](const pipeline::AssetReport& asset) { messages.add(asset); },
        .progress = [&](std::size_t done, std::size_t total,
                        std::string_view name) { console.show_progress(done, total, name); },
        .waiting = [] {},
        .finished = [] { return std::vector<pipeline::Diagnostic>(); }};
    auto [plan, name, texture_suffix, assumes_color] =
        is_tree_ ? pipeline::SinglePlan{pipeline::plan_tree(source_, options_)}
                 : pipeline::plan_single(source_, options_);
    if (assumes_color && name_.empty()) {
        print_assumed_use(source_);
    }
    name_ = std::move(name);
    texture_suffix_ = texture_suffix;
    root_ = plan.root.empty() ? source_.parent_path() : plan.root;
    if (scope_.adjust) {
        scope_.adjust(plan);
    }
    pipeline::Summary summary =
        pipeline::run_build(plan, {.output = output_, .force = force_, .lists_what_it_read = true}, observer);
    if (scope_.of_interest) {
        diagnostics = std::move(summary.diagnostics);
        messages.select(scope_.of_interest(), diagnostics);
        std::ranges::for_each(diagnostics, [&console](const pipeline::Diagnostic& one) { console.print(one); });
    }
    if (summary.was_refused && inputs_.empty()) {
        throw pipeline::Failure(pipeline::Code::WrongSource, "nothing can be shown until that is mended",
                                {source_.string()});
    }
    inputs_ = std::move(summary.read);
    if (!plan.root.empty()) {
        inputs_.push_back((plan.root / "kiln.toml").string());
    }
    std::vector<std::string> watched = inputs_;
    // For one file, a kiln.toml counts wherever above it one appears.
    for (pipeline::Path above = pipeline::normal_path(source_).parent_path(); !is_tree_ && above.has_relative_path();
         above = above.parent_path()) {
        watched.push_back((above / "kiln.toml").string());
    }
    changes_.end_build(watched);
    return diagnostics;
}

} // namespace kiln::tool
