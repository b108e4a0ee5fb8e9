#pragma once

#include "editor/ui/editor_state.hpp"

namespace kiln::tool {

/// As a list shows it: "Light torch_2".
[[nodiscard]] std::string title_of(const SourceLevel& level, EntryId id);

/// The keys of the first entry that is chosen, in a panel. A change goes into the bench's draft, and but for a name
/// also to the others of its kind that are chosen.
void show_inspector(EditorState& state);

} // namespace kiln::tool
