#pragma once

// Keeps what a level's entries say of each other true while they are renamed and removed.

#include <set>

#include "base/unique_names.hpp"
#include "level/fields.hpp"

namespace kiln::editing {

using Selection = std::set<pipeline::EntryId>;

/// Returns an entry's name, which is empty if it has none.
[[nodiscard]] std::string name_of(const pipeline::SourceLevel& level, pipeline::EntryId id);

/// Makes names that no entry of a section has yet.
class FreeNames {
public:
    FreeNames(const pipeline::SourceLevel& level, pipeline::Section section);

    /// Returns `wanted` if it is free, and otherwise a numbered form. If `door` and `door_2` are taken, either gives
    /// `door_3`.
    [[nodiscard]] std::string claim(const std::string& wanted);

private:
    pipeline::UniqueNames names_;
};

/// Updates the references in `draft` to entries that it has renamed.
void follow_names(const pipeline::SourceLevel& level, pipeline::SourceLevel& draft);

/// Makes the copied entries that refer to each other refer to each other's copies. In `draft`, the `copied` entries
/// must already have their new names.
void follow_copies(pipeline::SourceLevel& draft, const Selection& copied);

/// Adds the entries that depend on these: an object's placements, a room's portals, and the emitters on a placement.
[[nodiscard]] Selection with_dependents(const pipeline::SourceLevel& level, Selection ids);

} // namespace kiln::editing
