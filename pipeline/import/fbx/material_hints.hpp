#pragma once

#include "source/source_material.hpp"

namespace kiln::pipeline::fbx {

/// Applies the custom properties by which kiln's Blender add-on says what FBX has no field for, and removes them from
/// the material. docs/importing.md lists them.
void apply_material_hints(SourceMaterial& material);

} // namespace kiln::pipeline::fbx
