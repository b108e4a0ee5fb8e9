#pragma once

#include <optional>

#include "kiln/scene.hpp"

namespace kiln::tool {

/// Radians from +Z towards +X, and from level to above: where a thing is seen from.
struct Bearing {
    float yaw = 0.0F;
    float pitch = 0.0F;

    /// Of a camera that is there.
    [[nodiscard]] glm::quat rotation() const;
};

/// A bearing that shows an instance well: from the front and a little above; from higher if it is flat; and from its
/// front side if it has only one. The scene holds no other that is visible.
[[nodiscard]] Bearing good_bearing(Scene& scene, InstanceId id);

/// Finds the nearest camera that shows some poses whole and centred.
class Framing {
public:
    Framing(Bearing bearing, glm::uvec2 size);

    /// The instance's vertices, as it is posed now.
    void add(Scene& scene, InstanceId id);

    [[nodiscard]] Camera camera() const;
    /// Around all that was added.
    [[nodiscard]] const Box& bounds() const { return bounds_; }

private:
    Camera camera_;
    /// The slopes of the planes that hold all, to the side and up.
    glm::vec2 slopes_;
    /// In the camera's axes, how far out those planes are: to the right, up, to the left and down.
    glm::vec4 reach_{std::numeric_limits<float>::lowest()};
    float nearest_ = std::numeric_limits<float>::lowest();
    Box bounds_;
};

} // namespace kiln::tool
