#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "base/path.hpp"
#include "kiln/cooked_file.hpp"

namespace kiln::pipeline {

struct PackItem {
    std::string name;
    std::uint64_t size = 0;
    Hash hash;
    /// For a patch.
    bool removed = false;
};

struct PackKind {
    bool compressed = false;
    /// For a patch.
    std::optional<std::uint64_t> base_id;
};

/// Writes the items, which are in byte order of their names, and returns the pack's size. `open` is called on any
/// thread, once for each distinct content; what it gives must have the item's hash.
std::uint64_t write_pack_file(const Path& path, std::span<const PackItem> items, const PackKind& kind,
                              const std::function<Blob(const std::string& name)>& open);

/// Whether there is a pack at `path` that has just these items, and is of that kind.
[[nodiscard]] bool pack_has(const Path& path, std::span<const PackItem> items, const PackKind& kind);

} // namespace kiln::pipeline
