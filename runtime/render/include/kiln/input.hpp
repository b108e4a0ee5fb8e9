#pragma once

#include <bitset>
#include <cstdint>
#include <string>

#include "kiln/math.hpp"

namespace kiln {

// clang-format off
/// A key, named by its position on a US keyboard, or a mouse button.
enum class Key : std::uint8_t {
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
    Space, Enter, Escape, Tab, Backspace, Delete, Left, Right, Up, Down, Home, End, PageUp, PageDown,
    Shift, Control, Alt,
    MouseLeft, MouseRight, MouseMiddle,
};
// clang-format on

/// The input of one frame. `Window` fills it; a game with its own window, or a test, can fill it too.
struct Input {
    /// The size of the picture, in pixels.
    glm::uvec2 size{1280, 720};
    /// The time since the previous frame.
    float seconds = 0.0F;
    /// The pointer's position, in pixels from the top left.
    glm::vec2 pointer{-1.0F};
    /// How far the pointer has moved since the previous frame, in pixels.
    glm::vec2 pointer_motion{0.0F};
    /// How many notches the wheel has turned. Away from the user is positive.
    float wheel = 0.0F;
    /// The characters that were typed.
    std::u32string text;
    /// The letter that was pressed together with Control, by the keyboard's labels, or 0. It is a capital if Shift was
    /// held.
    char shortcut = 0;
    /// Which keys are held in this frame and were held in the previous one, indexed by `Key`.
    std::bitset<256> down;
    std::bitset<256> down_before;

    /// Sets whether a key is held in this frame.
    void set_down(Key key, bool is_down) { down[static_cast<std::size_t>(key)] = is_down; }
    /// Returns whether a key is held.
    [[nodiscard]] bool is_down(Key key) const { return down[static_cast<std::size_t>(key)]; }
    /// Returns whether a key went down in this frame.
    [[nodiscard]] bool was_pressed(Key key) const { return (down & ~down_before)[static_cast<std::size_t>(key)]; }
    /// Returns whether a key came up in this frame.
    [[nodiscard]] bool was_released(Key key) const { return (~down & down_before)[static_cast<std::size_t>(key)]; }

    /// Starts a new frame: keeps the held keys and the pointer's position, and clears the motion, wheel and text.
    void next_frame() {
        down_before = down;
        pointer_motion = {};
        wheel = 0.0F;
        text.clear();
        shortcut = 0;
    }
};

} // namespace kiln
