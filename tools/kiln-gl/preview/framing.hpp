#pragma once

#include <array>

#include "kiln/scene.hpp"

namespace kiln::tool {

/// Radians from +Z towards +X, and from level to above: where a thing is seen from.
struct ViewAngles {
    float yaw = 0.0F;
    float pitch = 0.0F;

    /// Returns the rotation of a camera that looks from these angles.
    [[nodiscard]] glm::quat rotation() const;
};

/// A bearing that shows an instance well: from the front and a little above; from higher if it is flat; and from its
/// front side if it has only one. The scene holds no other that is visible.
[[nodiscard]] ViewAngles default_view_angles(Scene& scene, InstanceId id);

/// Finds the nearest camera that shows some poses whole and centred.
class Framing {
public:
    Framing(ViewAngles angles, glm::uvec2 size);

    /// The instance's vertices, as it is posed now.
    void add(Scene& scene, InstanceId id);

    [[nodiscard]] Camera camera() const;
    /// Returns the width of the added points, as they are seen, divided by their height.
    [[nodiscard]] float shape() const;
    /// Around all that was added.
    [[nodiscard]] const Box& bounds() const { return bounds_; }

private:
    Camera camera_;
    /// Four planes that hold all between them, in the camera's axes.
    struct Wedge {
        /// To the side and up.
        glm::vec2 slopes{0.0F};
        /// How far out they are: to the right, up, to the left and down.
        glm::vec4 reach{std::numeric_limits<float>::lowest()};

        /// Where they meet, each way.
        [[nodiscard]] glm::vec2 centre() const { return glm::vec2(reach.x - reach.z, reach.y - reach.w) / 2.0F; }
        [[nodiscard]] glm::vec2 depth() const {
            return glm::vec2(reach.x + reach.z, reach.y + reach.w) / slopes / 2.0F;
        }
    };

    /// The first is what the picture shows. Narrower ones centre a thing in the direction in which it leaves room.
    std::array<Wedge, 16> wedges_;
    /// Around all, in the camera's axes and in the world's.
    Box seen_;
    Box bounds_;
};

} // namespace kiln::tool
