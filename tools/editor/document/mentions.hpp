#pragma once

// Keeps what a level's entries say of each other true while they are renamed and removed.

#include <set>

#include "base/unique_names.hpp"
#include "level/fields.hpp"

namespace kiln::editing {

using Selection = std::set<pipeline::EntryId>;

/// Empty for an entry that has none.
[[nodiscard]] std::string name_of(const pipeline::SourceLevel& level, pipeline::EntryId id);

/// Names that no entry of a section has.
class FreeNames {
public:
    FreeNames(const pipeline::SourceLevel& level, pipeline::Section section);

    /// That one, or else one like it: after `door` and `door_2`, either gives `door_3`.
    [[nodiscard]] std::string claim(const std::string& wanted);

private:
    pipeline::UniqueNames names_;
};

/// Gives each mention in `draft` the name that its entry now has.
void follow_names(const pipeline::SourceLevel& level, pipeline::SourceLevel& draft);

/// In a draft whose `copied` entries have the names of their copies, makes those that mention each other use these.
void follow_copies(pipeline::SourceLevel& draft, const Selection& copied);

/// Adds what cannot be without them: an object's placements, a room's portals, and the emitters on a placement.
[[nodiscard]] Selection with_dependents(const pipeline::SourceLevel& level, Selection ids);

} // namespace kiln::editing
