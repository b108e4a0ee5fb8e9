#include "input_queue.hpp"

namespace kiln::render {

void InputQueue::deal(Input& input) {
    input.next_frame();
    bool moved = false;
    bool clicked = false;
    bool keyed = false;
    auto event = events_.begin();
    for (; event != events_.end(); ++event) {
        if (const auto* change = std::get_if<KeyChange>(&*event)) {
            const bool is_button = change->key >= Key::MouseLeft;
            const bool is_modifier = change->key >= Key::Shift && !is_button;
            if (input.was_pressed(change->key) || input.was_released(change->key) || (is_button && moved) ||
                (is_modifier && (keyed || clicked))) {
                break;
            }
            input.set_down(change->key, change->down);
            clicked = clicked || is_button;
            keyed = keyed || change->key < Key::Shift;
        } else if (const auto* move = std::get_if<Move>(&*event)) {
            if (clicked || input.wheel != 0.0F) {
                break;
            }
            input.pointer_motion += move->counts ? move->to - input.pointer : glm::vec2(0.0F);
            input.pointer = move->to;
            moved = true;
        } else if (const auto* wheel = std::get_if<Wheel>(&*event)) {
            input.wheel += wheel->notches;
        } else if (const auto* shortcut = std::get_if<Shortcut>(&*event)) {
            if (input.shortcut != 0) {
                break;
            }
            input.shortcut = shortcut->letter;
        } else if (const auto* character = std::get_if<char32_t>(&*event)) {
            input.text += *character;
        }
    }
    events_.erase(events_.begin(), event);
}

} // namespace kiln::render
