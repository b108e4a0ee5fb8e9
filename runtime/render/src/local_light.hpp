#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kiln/camera.hpp"
#include "kiln/environment.hpp"
#include "shader_interface.hpp"

namespace kiln::render {

/// The first that has the point, or null.
[[nodiscard]] const Room* room_around(std::span<const Room> rooms, const glm::vec3& point);

/// Its growth a metre; 0 for none.
[[nodiscard]] inline float rate_of(const Fog& fog) {
    return fog.end > fog.start ? 1 / (fog.end - fog.start) : 0.0F;
}

/// Finds the nearest of the lights, and of the rooms, that reach into a view, and the tiles of the picture that each
/// reaches. Each call returns null if there is none.
class LocalLight {
public:
    [[nodiscard]] const LightsStorage* lights(const Environment& environment, const Camera& camera);
    [[nodiscard]] const RoomsStorage* rooms(const Environment& environment, const Camera& camera);

private:
    /// Fills the tiles for `reaches_`, and returns the numbers of those that it kept, in the order of their bits.
    std::span<const std::pair<float, std::size_t>> arrange(const Camera& camera, Tiles& tiles);

    std::vector<Box> reaches_;
    /// With how far each one's reach is.
    std::vector<std::pair<float, std::size_t>> in_view_;
    std::unique_ptr<LightsStorage> lights_ = std::make_unique<LightsStorage>();
    std::unique_ptr<RoomsStorage> rooms_ = std::make_unique<RoomsStorage>();
};

} // namespace kiln::render
