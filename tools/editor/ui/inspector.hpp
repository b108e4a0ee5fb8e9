#pragma once

#include "editor/ui/editor_state.hpp"

namespace kiln::tool {

/// Returns an entry's label in lists, such as "Light torch_2".
[[nodiscard]] std::string title_of(const SourceLevel& level, EntryId id);

/// Draws the panel with the keys of the first selected entry. A change goes into the draft. It applies to all selected
/// entries of that kind, unless it is a change of name.
void show_inspector(EditorState& state);

} // namespace kiln::tool
