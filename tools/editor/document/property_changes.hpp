#pragma once

#include <string>
#include <vector>

#include "source/source_material.hpp"

namespace kiln::editing {

/// What makes one list of properties into another.
struct PropertyChanges {
    using Properties = std::vector<pipeline::SourceProperty>;

    PropertyChanges(const Properties& before, const Properties& after);

    /// The rest of that list stays as it is.
    void apply_to(Properties& other) const;

    /// Those that are new, or have a new value.
    Properties set;
    std::vector<std::string> removed;
};

} // namespace kiln::editing
