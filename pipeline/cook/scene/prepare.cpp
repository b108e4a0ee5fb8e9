#include "cook/scene/prepare.hpp"

namespace kiln::pipeline {

void prepare_source(SourceScene& scene, std::string_view name, const Settings& settings, Diagnostics& diagnostics) {
    drop_nodes(scene, settings.scene.drop_nodes);
    convert_space(scene, settings.scene);
    convert_colors(scene, settings.scene.vertex_colors);
    check_scene(scene, settings.limits);
    take_colliders(scene, settings.limits, diagnostics);
    if (!settings.import.drop_clips) {
        prepare_clips(scene, settings.animation.cuts, diagnostics);
        edit_clips(scene, settings.animation.edits, name, diagnostics);
    }
}

} // namespace kiln::pipeline
