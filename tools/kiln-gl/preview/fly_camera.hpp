#pragma once

#include "cli/picture_options.hpp"
#include "kiln-gl/preview/framing.hpp"
#include "kiln/input.hpp"
#include "kiln/world.hpp"

namespace kiln::tool {

/// A camera that flies through a level: a drag turns it, W, A, S and D move it, Q and E lower and raise it, Shift
/// hurries, and the wheel takes it towards the pointer.
class FlyCamera {
public:
    /// As the options have it; else from the level's viewpoint; else from where all of it is seen.
    FlyCamera(World& world, const PictureOptions& options, glm::uvec2 size);

    /// Whether it started from where all is seen, which fog would hide.
    [[nodiscard]] bool began_far_off() const { return began_far_off_; }

    /// With its bearing kept, so that the box is in the middle.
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
