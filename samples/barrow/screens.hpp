#pragma once

// What is drawn over the game.

#include <kiln/overlay.hpp>

#include "barrow/game.hpp"

namespace barrow {

enum class Screen : std::uint8_t { Title, Playing, Paused, Ended };
enum class Wish : std::uint8_t { None, Play, Pause, Restart, Quit };

/// Adds the screen to the overlay, and returns what its buttons or keys ask for.
[[nodiscard]] Wish show_screen(Screen screen, kiln::Overlay& overlay, const kiln::Input& input, const Game& game,
                               const kiln::Camera& camera);

} // namespace barrow
