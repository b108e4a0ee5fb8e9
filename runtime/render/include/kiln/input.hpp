#pragma once

#include <bitset>
#include <cstdint>
#include <string>

#include "kiln/math.hpp"

namespace kiln {

// clang-format off
/// By their places on a US keyboard. The mouse's buttons count as keys.
enum class Key : std::uint8_t {
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
    Space, Enter, Escape, Tab, Backspace, Delete, Left, Right, Up, Down, Home, End, PageUp, PageDown,
    Shift, Control, Alt,
    MouseLeft, MouseRight, MouseMiddle,
};
// clang-format on

/// One frame's input. A `Window` fills it; so can a game with a window of its own, or a script.
struct Input {
    /// Of the picture, in pixels.
    glm::uvec2 size{1280, 720};
    /// Since the frame before.
    float seconds = 0.0F;
    /// In pixels from the top left.
    glm::vec2 pointer{-1.0F};
    glm::vec2 pointer_motion{0.0F};
    /// In notches, away from the user.
    float wheel = 0.0F;
    /// What was typed.
    std::u32string text;
    /// The letter that was pressed with Control, as the keyboard is labelled, and a capital with Shift; or 0.
    char shortcut = 0;
    /// By key: in this frame, and in the one before.
    std::bitset<256> down;
    std::bitset<256> down_before;

    void set_down(Key key, bool is_down) { down[static_cast<std::size_t>(key)] = is_down; }
    [[nodiscard]] bool is_down(Key key) const { return down[static_cast<std::size_t>(key)]; }
    [[nodiscard]] bool was_pressed(Key key) const { return (down & ~down_before)[static_cast<std::size_t>(key)]; }
    [[nodiscard]] bool was_released(Key key) const { return (~down & down_before)[static_cast<std::size_t>(key)]; }

    /// Keeps what is held and where the pointer is, and forgets the rest.
    void next_frame() {
        down_before = down;
        pointer_motion = {};
        wheel = 0.0F;
        text.clear();
        shortcut = 0;
    }
};

} // namespace kiln
