#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/path.hpp"

namespace kiln::pipeline {

struct PackOptions {
    Path output;
    bool compress = false;
    /// Patterns. If there are any, only the files that match go in, with all that they refer to.
    std::vector<std::string> roots;
    /// Packs, in the order in which they are mounted. If there are any, only what differs from them goes in.
    std::vector<std::string> bases;
    /// Packs a folder even if it is empty.
    bool force = false;
};

struct Packed {
    std::size_t files = 0;
    std::size_t removed = 0;
    /// Of the files as they are, and of the pack.
    std::uint64_t content_bytes = 0;
    std::uint64_t pack_bytes = 0;
    /// The pack was right as it stood.
    bool untouched = false;
};

/// Packs those files of the folder. With an error in `diagnostics`, such as for a damaged file or a reference to one
/// that is not there, it writes nothing.
std::optional<Packed> pack_folder(const Path& folder, std::vector<std::string> names, const PackOptions& options,
                                  Diagnostics& diagnostics);

} // namespace kiln::pipeline
