#pragma once

#include "kiln/scene.hpp"

namespace kiln::tool {

/// How fast the clip that is playing carries the whole model over the ground, from its start to its end, in metres a
/// second. It is nothing if any side of the model stays where it was.
[[nodiscard]] glm::vec3 root_velocity(Animator& animator);

/// Updates the scene with the instance moved back by as far as its clip has gone at that pace.
void update_in_place(Scene& scene, InstanceId id, const glm::vec3& velocity, float seconds);

} // namespace kiln::tool
