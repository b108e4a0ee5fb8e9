#pragma once

// The sections of the viewer's panel that list a model's parts, in Dear ImGui.

#include "kiln-gl/view/model_preview.hpp"

namespace kiln::tool {

/// Each material with its factors and textures. Returns the texture that was clicked, if one was.
[[nodiscard]] Handle<Texture> show_materials(ModelPreview& preview, ResourceCache& cache);
void show_nodes(ModelPreview& preview);
/// A slider for each blend shape.
void show_blend_shapes(ModelPreview& preview);

} // namespace kiln::tool
