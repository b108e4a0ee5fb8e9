#pragma once

#include <string>
#include <vector>

#include "build/record.hpp"

namespace kiln::pipeline {

/// Where an asset's outputs came from.
enum class Origin {
    /// They were cooked; in a dry run, they would be.
    Built,
    /// From the shared cache.
    Cached,
    /// They were right as they stood.
    Fresh,
    /// Nowhere: any that it had before are as they were.
    Failed,
};

/// "built", "cached", "fresh" or "failed".
[[nodiscard]] inline std::string_view to_string(Origin origin) {
    constexpr std::array<std::string_view, 4> names = {"built", "cached", "fresh", "failed"};
    return names[static_cast<std::size_t>(origin)];
}

/// What became of one model, or one use of one image. It is a view, for as long as the call that it is passed to.
struct AssetReport {
    const ActionId& id;
    const std::string& path;
    Origin origin;
    /// Why it was not fresh.
    std::string_view reason;
    double seconds;
    std::span<const Output> outputs;
    Measures measures;
    std::span<const Diagnostic> diagnostics;
    /// The paths of the files that it depends on, unless it is fresh.
    std::span<const std::string> inputs;
    /// Whether a file that appears may change what one of its searches finds.
    bool searched_widely;
    /// The images that it asks to be cooked.
    std::span<const TextureRequest> textures;
};

struct Summary {
    /// Assets, by Origin.
    std::array<std::size_t, 4> assets{};
    /// Outputs that no source gives any more.
    std::vector<std::string> removed;
    /// Whether the build was refused before it changed anything in the output folder.
    bool was_refused = false;
    std::size_t errors = 0;
    std::size_t warnings = 0;
    /// What was said of no one asset.
    std::vector<Diagnostic> diagnostics;

    /// The paths of the source files whose content counted.
    std::vector<std::string> read;

    [[nodiscard]] std::size_t count(Origin origin) const { return assets[static_cast<std::size_t>(origin)]; }
};

} // namespace kiln::pipeline
