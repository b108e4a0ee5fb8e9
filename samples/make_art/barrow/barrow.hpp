#pragma once

// The art of the game Barrow.

#include <cstdint>

#include "make_art/pieces.hpp"

namespace kiln::art {

/// Three figures on one skeleton, and two sets of clips for them all.
[[nodiscard]] Files barrow_actors();
/// Plants, masonry, weapons and things to collect.
[[nodiscard]] Files barrow_props();
/// Of the ground, the masonry and the sky.
[[nodiscard]] Files barrow_textures();
/// The level, with its heightmap and its splat map.
[[nodiscard]] Files barrow_level();

/// From 0 to 1, and the same for the same numbers.
[[nodiscard]] double chance(std::int64_t x, std::int64_t y, int seed);
/// Smooth, from 0 to 1, with features one unit wide and finer. It repeats after `period` units.
[[nodiscard]] double noise(const glm::dvec2& point, int seed, int period = 1 << 16);

} // namespace kiln::art
