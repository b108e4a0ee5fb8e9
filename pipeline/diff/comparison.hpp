#pragma once

#include <string>
#include <vector>

#include "diff/json.hpp"
#include "files/cooked_tree.hpp"

namespace kiln::pipeline {

struct AssetChange {
    /// A stable word for scripts, such as "triangles" or "clip".
    std::string what;
    /// For people.
    std::string text;
    /// Null for what was not there.
    Json before;
    Json after;
};

/// A model with its meshes, or any other file, that is not the same in two builds.
struct Difference {
    enum class Kind { Added, Removed, Changed };

    std::string name;
    Kind kind = Kind::Changed;
    std::uint64_t bytes_before = 0;
    std::uint64_t bytes_after = 0;
    /// For one that was added or removed: what it is, in a few words.
    std::string outline;
    std::vector<AssetChange> changes;
};

struct Comparison {
    /// In byte order of their names.
    std::vector<Difference> differences;
    std::size_t unchanged = 0;
    std::uint64_t bytes_before = 0;
    std::uint64_t bytes_after = 0;

    [[nodiscard]] std::size_t count(Difference::Kind kind) const;
};

/// One sentence with the counts and the sizes.
[[nodiscard]] std::string summary_of(const Comparison& comparison);

/// Two single files are compared whatever their names.
[[nodiscard]] Comparison compare(const CookedTree& before, const CookedTree& after);

} // namespace kiln::pipeline
