#pragma once

#include <cstdint>

#include "base/path.hpp"

namespace kiln::pipeline {

struct Pruned {
    std::size_t files_removed = 0;
    std::uint64_t bytes_removed = 0;
    std::size_t files_kept = 0;
    std::uint64_t bytes_kept = 0;
};

/// Removes the cache's files that were used longest ago, until the others take no more than `most_bytes`. Files that
/// are not the cache's are neither counted nor touched. Builds may use the cache meanwhile.
Pruned prune_cache(const Path& folder, std::uint64_t most_bytes);

} // namespace kiln::pipeline
