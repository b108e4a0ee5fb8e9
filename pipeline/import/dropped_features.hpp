#pragma once

// The warnings for what any format may hold and kiln leaves out.

#include <string_view>

#include "base/diagnostics.hpp"

namespace kiln::pipeline {

void warn_lines_and_points(Diagnostics& diagnostics, Place place = {});
/// `what` is as in "surface 'Hull'".
void warn_nurbs(Diagnostics& diagnostics, std::string_view what, Place place = {});
/// For anything else that could change the picture. `what` is as in "the extension EXT_lights_ies", and `advice` says
/// what to do instead.
void warn_feature_dropped(Diagnostics& diagnostics, std::string_view what, std::string_view advice, Place place = {});
/// For a material whose opacity of 0 is taken to be its exporter's mistake.
void warn_zero_opacity(Diagnostics& diagnostics, std::string_view material, Place place = {});
/// `kind` is as in "displacement map".
void warn_texture_dropped(Diagnostics& diagnostics, std::string_view material, std::string_view kind, Place place = {});

} // namespace kiln::pipeline
