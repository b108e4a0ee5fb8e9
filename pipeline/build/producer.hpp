#pragma once

#include <atomic>
#include <exception>

#include "base/once_map.hpp"
#include "build/cache/shared_cache.hpp"
#include "build/output_folder.hpp"
#include "build/permits.hpp"
#include "build/source_queries.hpp"
#include "build/summary.hpp"
#include "build/worker/pool.hpp"

namespace kiln::pipeline {

/// An action's result, before its outputs are put in their places.
struct Product {
    Origin origin = Origin::Fresh;
    /// Why it is not fresh.
    std::string reason;
    const Settings* settings = nullptr;
    /// Set by the caller: as `ModelJob::private_textures`.
    std::vector<TextureRequest> private_textures;
    /// The entry that still stands, if it is fresh; in a dry run, any earlier one.
    Entry* earlier = nullptr;
    /// Else the new one, unless it failed.
    std::unique_ptr<Entry> made;
    std::vector<StagedFile> staged;
    /// One for each of the run's texture requests.
    std::vector<SourceFile> images;
    /// For a new entry: the paths of the files that it depends on.
    std::vector<std::string> inputs;
    /// Whether a file that appears may change what one of its searches finds.
    bool searched_widely = false;

    [[nodiscard]] const Run* run() const { return made ? &made->run : earlier != nullptr ? &earlier->run : nullptr; }
};

/// Gets each action's result in the cheapest way: from the output folder, from the shared cache, or from a worker.
/// Thread-safe.
class Producer {
public:
    /// `cache` may be null. `jobs` workers cook at once.
    Producer(const Plan& plan, OutputFolder& folder, SharedCache* cache, std::size_t jobs, bool dry_run);

    [[nodiscard]] const Settings& settings_for(const ActionId& id) { return action_settings(id).all; }

    /// Finds or cooks an action's outputs. Its messages go to `diagnostics`, whose severities apply. `others` is how
    /// many more actions wait.
    void produce(const ActionId& id, const Source& source, std::size_t others, Product& product,
                 Diagnostics& diagnostics);

private:
    /// What the rules say of some files, for one kind of action.
    struct ActionSettings {
        Settings all;
        /// Only those that the kind of action reads, so that a change to others cooks nothing.
        Settings for_worker;
        Hash digest;
    };
    class Production;

    /// Whether an image is small enough for `max_size` to leave it alone, and whether it has no floats.
    using ImageClass = std::pair<bool, bool>;

    [[nodiscard]] const ActionSettings& action_settings(const ActionId& id, ImageClass image = {});
    /// Leaves out the settings that cannot change this source's texture, so that more builds share it.
    [[nodiscard]] const ActionSettings& action_settings(const ActionId& id, const Source& source);
    [[nodiscard]] ImageFacts probe(const Source& image);

    const Plan& plan_;
    OutputFolder& folder_;
    SharedCache* cache_;
    std::size_t jobs_;
    bool dry_run_;
    WorkerPool workers_;
    Permits cooks_;
    /// Apart from the others, which wait for them.
    Permits probes_;
    SourceQueries::Probe probe_;
    OnceMap<std::tuple<std::vector<std::size_t>, ActionKind, TextureUse, ImageClass>, ActionSettings> action_settings_;
    OnceMap<std::string, std::pair<ImageFacts, std::exception_ptr>> facts_;
};

} // namespace kiln::pipeline
