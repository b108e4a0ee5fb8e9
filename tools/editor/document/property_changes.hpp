#pragma once

#include <string>
#include <vector>

#include "source/source_material.hpp"

namespace kiln::editing {

/// The differences between two lists of properties.
struct PropertyChanges {
    using Properties = std::vector<pipeline::SourceProperty>;

    PropertyChanges(const Properties& before, const Properties& after);

    /// Makes the same changes in another list, and leaves its other properties as they are.
    void apply_to(Properties& other) const;

    /// The properties that are new, or have a new value.
    Properties set;
    std::vector<std::string> removed;
};

} // namespace kiln::editing
