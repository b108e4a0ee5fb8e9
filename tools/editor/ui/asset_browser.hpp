#pragma once

#include "editor/ui/editor_state.hpp"
#include "editor/ui/thumbnails.hpp"
#include "kiln-gl/preview/widgets.hpp"
#include "kiln/overlay.hpp"

namespace kiln::tool {

/// The editor's left panel: the tools, and lists of the cooked models, the level's objects and its entries.
class AssetBrowser {
public:
    /// The side of a model's picture, in pixels at the display's usual scale.
    static constexpr float thumbnail_side = 60.0F;

    AssetBrowser(EditorState& state, Thumbnails& thumbnails, Overlay& overlay)
        : state_(state), thumbnails_(thumbnails), overlay_(overlay) {}

    void show_tools();
    /// Draws the lists. Returns whether an entry was double-clicked, which asks the camera to frame it.
    bool show_lists();

private:
    void show_brush();
    void show_objects();
    void show_model(const std::string& name);
    void show_models();
    bool show_entries();
    void show_additions();

    EditorState& state_;
    Thumbnails& thumbnails_;
    Overlay& overlay_;
    FilterText model_filter_{};
    FilterText entry_filter_{};
};

} // namespace kiln::tool
