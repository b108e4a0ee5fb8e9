#pragma once

#include "cli/picture_options.hpp"
#include "kiln-gl/preview/framing.hpp"
#include "kiln/input.hpp"
#include "kiln/world.hpp"

namespace kiln::tool {

/// A free camera for a level. A drag turns it; W, A, S and D move it; Q and E move it down and up; Shift makes it
/// faster; and the wheel moves it towards the pointer.
class FlyCamera {
public:
    /// Starts where the options say; else at the level's camera; else far enough away to see the whole level.
    FlyCamera(World& world, const PictureOptions& options, glm::uvec2 size);

    /// Returns whether it started far away, where fog would hide the level.
    [[nodiscard]] bool began_far_off() const { return began_far_off_; }

    /// Moves the camera, without turning it, so that the box is in the middle of the picture.
    void face(const Box& box);
    /// A drag with that button counts if it began where `may_start`.
    void steer(const Input& input, Key button, bool may_start, bool has_keys);

    [[nodiscard]] Camera camera(glm::uvec2 size) const;

private:
    glm::vec3 position_{0.0F};
    ViewAngles angles_{glm::radians(25.0F), glm::radians(35.0F)};
    /// Around the level.
    Box bounds_;
    /// Metres a second.
    float speed_ = 1.0F;
    bool began_far_off_ = false;
    bool dragging_ = false;
};

} // namespace kiln::tool
