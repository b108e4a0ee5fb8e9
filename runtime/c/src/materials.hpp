#pragma once

#include "boundary.hpp"
#include "kiln/draw_list.hpp"

namespace kiln::c {

[[nodiscard]] const kiln_properties* plain_properties(Properties properties);

/// A model's materials have paths, and a draw list's have textures.
[[nodiscard]] kiln_material plain_material(const Material& own);
[[nodiscard]] kiln_material plain_material(const DrawMaterial& own);
[[nodiscard]] kiln_material_extensions plain_extensions(const MaterialExtensions& own);
[[nodiscard]] kiln_material_extensions plain_extensions(const DrawMaterial& own);

} // namespace kiln::c
