#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/last_build.hpp"

namespace kiln::tool {

struct ReportRow {
    std::string name;
    std::string kind;
    /// As markup, or empty.
    std::string thumbnail;
    std::uint64_t bytes = 0;
    /// Of a model, by LOD.
    std::vector<std::uint64_t> triangles;
    /// A line each. All but the first are shown on request.
    std::vector<std::string> details;
    std::vector<BuildMessage> messages;
};

/// One page that needs no other file. `general` is what was said of no one asset.
[[nodiscard]] std::string report_page(const std::string& title, std::span<const ReportRow> rows,
                                      std::span<const BuildMessage> general);

} // namespace kiln::tool
