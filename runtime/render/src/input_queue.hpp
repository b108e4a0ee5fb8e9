#pragma once

#include <variant>
#include <vector>

#include "kiln/input.hpp"

namespace kiln::render {

/// A window's events, dealt out to frames so that none hides another: the release of a key that has just gone down
/// waits for the next frame, and so does a move after a click.
class InputQueue {
public:
    struct KeyChange {
        Key key;
        bool down;
    };
    struct Move {
        glm::vec2 to;
        /// Off for a jump, as when the pointer comes into the window.
        bool counts;
    };
    struct Wheel {
        float notches;
    };
    struct Shortcut {
        char letter;
    };
    using Event = std::variant<KeyChange, Move, Wheel, Shortcut, char32_t>;

    void add(const Event& event) { events_.push_back(event); }
    /// Moves `input` on to the next frame.
    void deal(Input& input);

private:
    std::vector<Event> events_;
};

} // namespace kiln::render
