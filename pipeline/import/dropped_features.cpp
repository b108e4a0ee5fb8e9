#include "import/dropped_features.hpp"

namespace kiln::pipeline {

void warn_blend_shapes(Diagnostics& diagnostics, std::string_view mesh) {
    diagnostics.warn(Code::BlendShape,
                     fmt::format("mesh '{}' has blend shapes, which are dropped; apply them, or use joints", mesh));
}

void warn_lines_and_points(Diagnostics& diagnostics, Place place) {
    diagnostics.warn(Code::LinesAndPoints, "lines and points are dropped; give them faces if they should be drawn",
                     std::move(place));
}

void warn_nurbs(Diagnostics& diagnostics, std::string_view what, Place place) {
    diagnostics.warn(Code::Nurbs,
                     fmt::format("NURBS {} is dropped; convert it to polygons if it should be drawn", what),
                     std::move(place));
}

void warn_extra_uv_sets(Diagnostics& diagnostics, std::string_view mesh) {
    diagnostics.warn(Code::AttributeDropped,
                     fmt::format("mesh '{}' has more than two UV sets; all but the first two are dropped", mesh));
}

void warn_texture_dropped(Diagnostics& diagnostics, std::string_view material, std::string_view kind, Place place) {
    diagnostics.warn(Code::TextureDropped,
                     fmt::format("the {} of material '{}' is dropped; bake it into the base colour or the normal map",
                                 kind, material),
                     std::move(place));
}

} // namespace kiln::pipeline
