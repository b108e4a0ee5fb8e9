#pragma once

#include "editor/ui/editor_state.hpp"
#include "kiln-gl/preview/widgets.hpp"

namespace kiln::tool {

/// The editor's left panel: the tools, and lists of the cooked models, the level's objects and its entries.
class AssetBrowser {
public:
    explicit AssetBrowser(EditorState& state) : state_(state) {}

    void show_tools();
    /// Draws the lists. Returns whether an entry was double-clicked, which asks the camera to frame it.
    bool show_lists();

private:
    void show_objects();
    void show_models();
    bool show_entries();
    void show_additions();

    EditorState& state_;
    FilterText model_filter_{};
    FilterText entry_filter_{};
};

} // namespace kiln::tool
