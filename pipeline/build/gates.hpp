#pragma once

// Budgets: what an asset measures, and whether that is too much.

#include <span>

#include "cook/model/model_job.hpp"

namespace kiln::pipeline {

[[nodiscard]] Measures measure(std::span<const OutputFile> files);

/// Says of each measure that is past its budget by how much.
void check_budget(const Measures& measures, const Measures& budget, Diagnostics& diagnostics);

/// For an image file that a model uses, and that has no budget of its own to fail by.
void check_texture_budget(std::string_view image, const Measures& texture, const Measures& budget,
                          Diagnostics& diagnostics);

} // namespace kiln::pipeline
