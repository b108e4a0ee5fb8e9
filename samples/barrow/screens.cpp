#include "barrow/screens.hpp"

#include <string>

namespace barrow {
namespace {

using kiln::Anchor;
using kiln::Key;

constexpr glm::vec4 gold(1.0F, 0.82F, 0.42F, 1.0F);
constexpr glm::vec4 blood(0.85F, 0.16F, 0.18F, 1.0F);

struct Choice {
    const char* text;
    Key key;
    Wish wish;
};

void tint(kiln::Overlay& overlay, const glm::vec4& color) {
    overlay.box({Anchor::Centre}, {10'000, 720}, {.color = color, .rounding = 0.0F});
}

void show_status(kiln::Overlay& overlay, const Game& game, const kiln::Camera& camera) {
    constexpr float bars_reach = 14.0F;
    for (const Fighter& enemy : game.enemies()) {
        const glm::vec3 over_head = enemy.position() + glm::vec3(0.0F, 2.0F * enemy.size(), 0.0F);
        const std::optional<glm::vec2> pixel = camera.project(over_head);
        if (pixel && enemy.health() > 0.0F && enemy.health_share() < 1.0F &&
            glm::distance(over_head, camera.position) < bars_reach) {
            overlay.bar({Anchor::Centre, {}, pixel}, {60 * enemy.size(), 8}, enemy.health_share(),
                        {.accent = blood, .rounding = 3.0F});
        }
    }
    if (game.hero().state() == Fighter::State::Reeling) {
        tint(overlay, {glm::vec3(blood), std::max(0.25F - game.hero().seconds_in_state(), 0.0F)});
    }
    overlay.bar({Anchor::TopLeft, {24, 24}}, {260, 24}, game.hero().health_share(), {.accent = blood});
    overlay.label({Anchor::TopLeft, {34, 26}}, "Health " + std::to_string(static_cast<int>(game.hero().health())),
                  {.size = 20});
    overlay.label({Anchor::TopRight, {-24, 18}}, "Score " + std::to_string(game.score()), {.size = 34, .color = gold});
    overlay.label({Anchor::Bottom, {0, -22}}, game.outcome() == Outcome::Playing ? game.goal() : "");
}

Wish show_menu(kiln::Overlay& overlay, const kiln::Input& input, std::string_view heading, std::string_view note,
               std::initializer_list<Choice> choices) {
    tint(overlay, {0.03F, 0.03F, 0.06F, 0.4F});
    overlay.label({Anchor::Centre, {0, -170}}, heading, {.size = 96, .color = gold});
    overlay.label({Anchor::Centre, {0, -85}}, note, {.size = 26});
    overlay.label({Anchor::Bottom, {0, -22}},
                  "W, A, S, D run    Shift walks    Mouse or arrow keys look    Click or Space strikes    Esc pauses",
                  {.size = 20});
    Wish wish = Wish::None;
    float height = 0.0F;
    for (const Choice& choice : choices) {
        if (overlay.button({Anchor::Centre, {0, height}}, {280, 54}, choice.text) || input.was_pressed(choice.key)) {
            wish = choice.wish;
        }
        height += 68.0F;
    }
    return wish;
}

} // namespace

Wish show_screen(Screen screen, kiln::Overlay& overlay, const kiln::Input& input, const Game& game,
                 const kiln::Camera& camera) {
    constexpr Choice quit{"Quit (Q)", Key::Q, Wish::Quit};
    switch (screen) {
        case Screen::Title:
            return show_menu(overlay, input, "BARROW", "The dead have taken the last ember. Bring it back.",
                             {{"Play (Enter)", Key::Enter, Wish::Play}, quit});
        case Screen::Paused:
            return show_menu(overlay, input, "Paused", game.goal(),
                             {{"Go on (Esc)", Key::Escape, Wish::Play}, {"Restart (R)", Key::R, Wish::Restart}, quit});
        case Screen::Ended:
            return show_menu(overlay, input, game.outcome() == Outcome::Won ? "The ember is yours" : "You have fallen",
                             "Score " + std::to_string(game.score()) + " in " +
                                 std::to_string(static_cast<int>(game.seconds())) + " seconds",
                             {{"Play again (R)", Key::R, Wish::Restart}, quit});
        case Screen::Playing:
            break;
    }
    show_status(overlay, game, camera);
    return input.was_pressed(Key::Escape) ? Wish::Pause : Wish::None;
}

} // namespace barrow
