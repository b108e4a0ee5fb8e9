#pragma once

#include <functional>

#include "kiln/world.hpp"
#include "support/dice.hpp"
#include "support/fixtures.hpp"

namespace kiln::test {

/// A 16-bit grey PNG.
[[nodiscard]] std::string height_png(int width, int height, const std::function<int(int x, int z)>& value_at);

/// A `[[place]]` entry, with any more keys as lines.
[[nodiscard]] std::string placed(const std::string& object, const glm::dvec3& position, const std::string& more = "");

/// Each of its numbers is within `reach` of 0.
[[nodiscard]] glm::vec3 random_point(Dice& dice, double reach);
[[nodiscard]] glm::vec3 random_direction(Dice& dice);

/// Loads a level by its source's name, or throws.
[[nodiscard]] World load_world(ResourceCache& cache, const std::string& source);

using Corners = std::array<glm::dvec3, 3>;

/// Along the ray, by the triangle's plane and then its three edges; infinite for a miss.
[[nodiscard]] double distance_to(const Ray& ray, const Corners& triangle);

} // namespace kiln::test
