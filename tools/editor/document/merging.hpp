#pragma once

// Three-way merges: of two versions that were each changed from one base. They return nothing if the changes overlap.

#include <optional>
#include <string>
#include <string_view>

#include "editor/document/raster.hpp"

namespace kiln::editing {

/// Merges TOML texts table by table, and a table that both have changed line by line. Changes overlap if both give one
/// key different values, or one removes what the other changes. The order of tables is that of `theirs`.
[[nodiscard]] std::optional<std::string> merge_texts(std::string_view base, std::string_view mine,
                                                     std::string_view theirs);

/// Merges sample by sample. Changes overlap if both give one sample different values, or one changes the size.
[[nodiscard]] std::optional<Raster> merge_rasters(const Raster& base, const Raster& mine, const Raster& theirs);

} // namespace kiln::editing
