#include "import/dropped_features.hpp"

namespace kiln::pipeline {

void warn_lines_and_points(Diagnostics& diagnostics, Place place) {
    diagnostics.warn(Code::LinesAndPoints, "lines and points are dropped; give them faces if they should be drawn",
                     std::move(place));
}

void warn_nurbs(Diagnostics& diagnostics, std::string_view what, Place place) {
    diagnostics.warn(Code::Nurbs,
                     fmt::format("NURBS {} is dropped; convert it to polygons if it should be drawn", what),
                     std::move(place));
}

void warn_feature_dropped(Diagnostics& diagnostics, std::string_view what, std::string_view advice, Place place) {
    diagnostics.warn(Code::FeatureDropped, fmt::format("{} is dropped; {}", what, advice), std::move(place));
}

void warn_zero_opacity(Diagnostics& diagnostics, std::string_view material, Place place) {
    diagnostics.warn(Code::Invisible,
                     fmt::format("material '{}' has an opacity of 0, which some exporters write for solid, so it is "
                                 "cooked as opaque; to make it invisible, give it opacity = 0 in a rule",
                                 material),
                     std::move(place));
}

void warn_texture_dropped(Diagnostics& diagnostics, std::string_view material, std::string_view kind, Place place) {
    diagnostics.warn(Code::TextureDropped,
                     fmt::format("the {} of material '{}' is dropped; bake it into the base colour or the normal map",
                                 kind, material),
                     std::move(place));
}

} // namespace kiln::pipeline
