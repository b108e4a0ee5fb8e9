#pragma once

#include "cook/level/linking.hpp"
#include "kiln/terrain.hpp"

namespace kiln::pipeline {

struct LevelJob {
    /// In the source tree.
    const std::string& name;
    const Limits& limits;
    Sources& sources;
    /// Gives a model's settings, as `for_shadows` leaves them.
    std::function<Settings(const std::string& model)> settings_of;
    Diagnostics& diagnostics;
    StepListener begin_step = [](std::string_view) {};
};

struct CookedLevel {
    std::vector<OutputFile> files;
    Links links;
};

/// Reads a terrain's heights from the bytes of an image file.
[[nodiscard]] Terrain read_heights(const Blob& image, const Limits& limits);

/// A model's settings without those that cannot change its shape at rest, so that a change to those bakes nothing.
[[nodiscard]] Settings for_shadows(Settings settings);

/// Cooks a level file's content, in memory. It has no files if there is an error in the diagnostics.
[[nodiscard]] CookedLevel cook_level(std::string_view content, const LevelJob& job);

} // namespace kiln::pipeline
