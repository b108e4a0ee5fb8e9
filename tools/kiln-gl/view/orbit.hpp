#pragma once

#include "kiln-gl/preview/framing.hpp"
#include "kiln/input.hpp"

namespace kiln::tool {

/// A camera that goes round a point: the left button turns it, the others move the point, and the wheel zooms.
class OrbitCamera {
public:
    ViewAngles angles;

    /// From its bearing, so that the instance fills a middle part of the picture that has that size.
    void frame(Scene& scene, InstanceId id, glm::uvec2 size);
    /// A drag counts if it began where `may_start`.
    void steer(const Input& input, bool may_start);

    /// Returns the camera for a picture of that size. Its depth range just covers `seen`.
    [[nodiscard]] Camera camera(glm::uvec2 size, const Box& seen) const;

private:
    glm::vec3 centre_{0.0F};
    float distance_ = 1.0F;
    float framed_distance_ = 1.0F;
    float field_of_view_ = 30.0F;
    bool dragging_ = false;
};

} // namespace kiln::tool
