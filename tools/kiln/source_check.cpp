#include "source_check.hpp"

#include <set>

#include "base/cooked_names.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "verify/source_comparison.hpp"

namespace kiln::tool {
namespace {

std::string millimetres(double metres) {
    return std::isfinite(metres) ? fmt::format("{:.3f} mm", metres * 1000) : "more than can be matched";
}

void print(const std::string& name, const pipeline::SourceComparison& comparison) {
    std::string line = comparison.rest ? millimetres(comparison.rest->error) + " at rest" : "";
    if (!comparison.clips.empty()) {
        const auto worst =
            std::max_element(comparison.clips.begin(), comparison.clips.end(),
                             [](const auto& left, const auto& right) { return left.error < right.error; });
        line += fmt::format("{}{} through {}{}, in '{}'", line.empty() ? "" : "; ", millimetres(worst->error),
                            counted(comparison.clips.size(), "clip"), comparison.rest ? "" : " near the joints",
                            worst->clip);
    }
    fmt::print("{}: {}\n", pipeline::printable(name), pipeline::printable(line));
}

pipeline::SourceAsset with_settings(const pipeline::Source& source, const pipeline::Config& config) {
    pipeline::SourceAsset asset{
        {source.file, config.settings_by(pipeline::rules_for({source.file.name, source.kind}, config))},
        *source.search};
    asset.settings_of = [&config](const std::string& name) { return config.settings_for(name); };
    asset.members.reserve(source.members.size());
    for (const pipeline::SourceFile& member : source.members) {
        asset.members.push_back({member, config.settings_for(member.name)});
    }
    return asset;
}

void judge(const pipeline::Deviation& deviation, pipeline::Diagnostics& diagnostics) {
    if (!(deviation.error <= deviation.allowed)) {
        diagnostics.error(pipeline::Code::SourceMismatch,
                          fmt::format("{} the cooked one is off by {}, where {} is allowed; build it again, with the "
                                      "settings that are given here",
                                      deviation.clip.empty() ? "at rest" : "in clip '" + deviation.clip + "'",
                                      millimetres(deviation.error), millimetres(deviation.allowed)));
    }
}

/// A model or set of the build that nothing in the plan gives would otherwise pass without being compared.
void check_for_sources(const pipeline::CookedTree& cooked, const pipeline::Plan& plan,
                       pipeline::Diagnostics& diagnostics) {
    std::set<std::string_view> sources;
    for (const pipeline::Source& one : plan.sources) {
        sources.insert(one.file.name);
    }
    if (sources.empty() && plan.images.empty() && plan.coverage != pipeline::Coverage::None) {
        diagnostics.error(pipeline::Code::SourceMismatch, "it has no sources to compare with; name the source folder");
        return;
    }
    for (const std::string_view name :
         plan.coverage == pipeline::Coverage::Whole ? std::span(cooked.names()) : std::span<const std::string>()) {
        const std::optional<FileKind> kind = pipeline::kind_by_name(name);
        if ((kind == FileKind::Model || kind == FileKind::AnimationSet) && !sources.contains(name) &&
            !sources.contains(name.substr(0, name.rfind('.')))) {
            diagnostics.error(pipeline::Code::SourceMismatch,
                              fmt::format("it has no source for {}; build again, or name the right folder", name));
        }
    }
}

} // namespace

bool check_against_source(const pipeline::CookedTree& cooked, const std::string& path, const std::string& source,
                          pipeline::PlanOptions options) {
    if (cooked.is_single()) {
        pipeline::fail(pipeline::Code::CookedFile, "--source needs a whole build: a folder or a pack");
    }
    options.written = {path};
    pipeline::Plan plan = pipeline::plan_tree(source, options);
    pipeline::Diagnostics of_folder(source);
    check_for_sources(cooked, plan, of_folder);
    plan.diagnostics.insert(plan.diagnostics.end(), of_folder.all().begin(), of_folder.all().end());
    std::erase_if(plan.sources, [](const pipeline::Source& one) {
        return one.kind != pipeline::ActionKind::Model && one.kind != pipeline::ActionKind::Set;
    });
    std::vector<pipeline::Diagnostics> said;
    std::vector<std::optional<pipeline::SourceComparison>> comparisons(plan.sources.size());
    said.reserve(comparisons.size());
    for (const pipeline::Source& one : plan.sources) {
        said.emplace_back(one.file.path);
    }
    pipeline::parallel_for(comparisons.size(), [&](std::size_t index) {
        said[index].guard([&] {
            const pipeline::SourceComparison& comparison = comparisons[index].emplace(
                compare_with_source(with_settings(plan.sources[index], *plan.config),
                                    [&cooked](const std::string& name) { return cooked.open(name); }));
            if (comparison.rest) {
                judge(*comparison.rest, said[index]);
            }
            std::for_each(comparison.clips.begin(), comparison.clips.end(),
                          [&](const pipeline::Deviation& clip) { judge(clip, said[index]); });
        });
    });
    std::vector<pipeline::Diagnostic> errors = plan.diagnostics;
    std::erase_if(errors, [](const pipeline::Diagnostic& one) { return one.severity != pipeline::Severity::Error; });
    for (std::size_t index = 0; index < comparisons.size(); ++index) {
        if (comparisons[index]) {
            print(plan.sources[index].file.name, *comparisons[index]);
        }
        errors.insert(errors.end(), said[index].all().begin(), said[index].all().end());
    }
    std::fflush(stdout);
    std::for_each(errors.begin(), errors.end(), [](const pipeline::Diagnostic& error) { Console().print(error); });
    fmt::print("Compared {} with {}: {}.\n", counted(comparisons.size(), "source"), pipeline::printable(path),
               counted(errors.size(), "error"));
    return errors.empty();
}

} // namespace kiln::tool
