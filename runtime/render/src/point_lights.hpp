#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kiln/camera.hpp"
#include "kiln/environment.hpp"
#include "shader_interface.hpp"

namespace kiln::render {

class PointLights {
public:
    /// The nearest of the lights that reach into the view, and the tiles of the picture that each reaches. Null if
    /// there is none.
    [[nodiscard]] const LightsStorage* arrange(std::span<const PointLight> lights, const Camera& camera);

private:
    /// With how far the edge of each one's reach is.
    std::vector<std::pair<float, const PointLight*>> in_view_;
    std::unique_ptr<LightsStorage> storage_ = std::make_unique<LightsStorage>();
};

} // namespace kiln::render
