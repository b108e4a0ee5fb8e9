#pragma once

// The warnings for what any format may hold and kiln leaves out.

#include <string_view>

#include "base/diagnostics.hpp"

namespace kiln::pipeline {

void warn_blend_shapes(Diagnostics& diagnostics, std::string_view mesh);
void warn_lines_and_points(Diagnostics& diagnostics, Place place = {});
/// `what` is as in "surface 'Hull'".
void warn_nurbs(Diagnostics& diagnostics, std::string_view what, Place place = {});
void warn_extra_uv_sets(Diagnostics& diagnostics, std::string_view mesh);
/// `kind` is as in "displacement map".
void warn_texture_dropped(Diagnostics& diagnostics, std::string_view material, std::string_view kind, Place place = {});

} // namespace kiln::pipeline
