#pragma once

#include "import/fbx/textures.hpp"

namespace kiln::pipeline::fbx {

/// Reads a Lambert or Phong material, with Blender's use of its fields, and the physical materials of Maya (Stingray
/// PBS, Standard Surface, OpenPBR) and 3ds Max (Physical, PBR, glTF).
[[nodiscard]] SourceMaterial read_material(const Document& document, const Object& object, TextureReader& textures,
                                           Diagnostics& diagnostics);

} // namespace kiln::pipeline::fbx
