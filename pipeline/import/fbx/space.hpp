#pragma once

#include <functional>
#include <string_view>

#include "source/source_scene.hpp"

namespace kiln::pipeline {

/// Sets the scene's axes and unit from an FBX file's GlobalSettings, which `setting(name, fallback)` looks up.
void set_fbx_space(SourceScene& scene, const std::function<double(std::string_view, double)>& setting);

} // namespace kiln::pipeline
