#include "cooking.hpp"

#include <chrono>

#include "base/cooked_names.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/last_build.hpp"
#include "reports.hpp"

namespace kiln::tool {
namespace {

using pipeline::AssetReport;
using pipeline::Origin;
using pipeline::printable;
using pipeline::Summary;

/// The outputs of the assets that did not fail.
struct OutputCounts {
    std::size_t levels = 0;
    std::size_t models = 0;
    std::size_t meshes = 0;
    std::size_t sets = 0;
    std::size_t textures = 0;
    std::uint64_t bytes = 0;

    void add(const AssetReport& asset) {
        for (const pipeline::Output& output : asset.outputs) {
            bytes += output.size;
            levels += output.name.ends_with(pipeline::level_suffix) ? 1 : 0;
            models += output.name.ends_with(pipeline::model_suffix) ? 1 : 0;
            meshes += output.name.ends_with(pipeline::mesh_suffix) ? 1 : 0;
            sets += output.name.ends_with(pipeline::set_suffix) ? 1 : 0;
            textures += output.name.ends_with(pipeline::texture_suffix) ? 1 : 0;
        }
    }
};

void explain(const AssetReport& asset, bool dry_run) {
    if (asset.origin == Origin::Built || asset.origin == Origin::Cached) {
        const std::string_view verb = dry_run ? "would build" : asset.origin == Origin::Built ? "built" : "fetched";
        fmt::print("{} {}: {}\n", verb, printable(title_of(asset.id)), printable(asset.reason));
    }
}

void print_summary(const Summary& summary, const OutputCounts& counts, const pipeline::BuildOptions& options,
                   double seconds) {
    const std::string troubles =
        fmt::format("{} failed, {}", summary.count(Origin::Failed), counted(summary.warnings, "warning"));
    if (summary.assets == Summary().assets && summary.removed.empty()) {
        fmt::print("{}\n",
                   summary.errors > 0 ? "Nothing was built." : "There is nothing to build: no model was found.");
    } else if (options.dry_run) {
        fmt::print("A build would make {} and remove {}: {} fresh, {}.\n",
                   counted(summary.count(Origin::Built), "asset"), counted(summary.removed.size(), "file"),
                   summary.count(Origin::Fresh), troubles);
    } else {
        fmt::print("{}{}, {}, {} and {} ({}) are up to date in {}.\n",
                   counts.levels > 0 ? counted(counts.levels, "level") + ", " : "", counted(counts.models, "model"),
                   counted(counts.meshes, "mesh"), counted(counts.sets, "animation set"),
                   counted(counts.textures, "texture"), readable_size(counts.bytes),
                   printable(options.output.string()));
        fmt::print("{} built, {} cached, {} fresh, {}{}, in {:.2f} s.\n", summary.count(Origin::Built),
                   summary.count(Origin::Cached), summary.count(Origin::Fresh), troubles,
                   summary.removed.empty() ? "" : ", " + counted(summary.removed.size(), "file") + " removed", seconds);
    }
}

} // namespace

Summary run_plan(const pipeline::Plan& plan, const CookOptions& options,
                 const std::function<void(const AssetReport&)>& also) {
    const auto start = std::chrono::steady_clock::now();
    const bool dry_run = options.build.dry_run;
    const bool explains = options.explain || dry_run;
    Console console;
    const bool packs = !options.pack.output.empty();
    std::vector<std::string> outputs;
    OutputCounts counts;
    Reports reports(options);
    std::vector<BuildMessage> messages;
    const pipeline::Observer observer{
        .diagnostic = [&](const pipeline::Diagnostic& diagnostic) { console.print(diagnostic); },
        .asset =
            [&](const AssetReport& asset) {
                counts.add(asset);
                reports.add(asset);
                add_messages(asset, messages);
                for (const pipeline::Output& output : packs ? asset.outputs : std::span<const pipeline::Output>()) {
                    outputs.push_back(output.name);
                }
                if (explains) {
                    console.clear_progress();
                    explain(asset, dry_run);
                }
                if (also) {
                    also(asset);
                }
            },
        .progress = [&](std::size_t done, std::size_t total,
                        std::string_view name) { console.show_progress(done, total, name); },
        .waiting =
            [&] {
                console.clear_progress();
                print_waiting(options.build.output);
            },
        .finished =
            [&] {
                console.clear_progress();
                return packs ? pack_files(
                                   options.build.output, [&outputs] { return outputs; }, options.pack)
                             : std::vector<pipeline::Diagnostic>();
            }};
    console.show_progress(0, plan.sources.size() + plan.images.size(), "");
    Summary summary = pipeline::run_build(plan, options.build, observer);
    console.clear_progress();
    if (!dry_run && !summary.was_refused && plan.arrangement == pipeline::Arrangement::Mirrored) {
        add_messages("", summary.diagnostics, messages);
        hide_folders({plan.root, options.build.output}, messages);
        hide_folders(options.plan.texture_paths, messages);
        save_messages(options.build.output, messages);
    }
    for (const std::string& name : explains ? std::span(summary.removed) : std::span<const std::string>()) {
        fmt::print("{} {}: no source gives it any more\n", dry_run ? "would remove" : "removed", printable(name));
    }
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    print_summary(summary, counts, options.build, seconds);
    if (packs && summary.errors > 0 && !dry_run) {
        fmt::print("{} was left as it was.\n", printable(options.pack.output.string()));
    }
    summary.errors += reports.write(summary, seconds) ? 0 : 1;
    return summary;
}

} // namespace kiln::tool
