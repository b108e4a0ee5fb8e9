// Barrow, a small game from one pack.
//     barrow [PACK]        (barrow.kpack beside the program)

#include <cstdio>
#include <filesystem>
#include <utility>

#include <kiln/window.hpp>

#include "barrow/chase_camera.hpp"
#include "barrow/screens.hpp"

namespace barrow {
namespace {

using kiln::Key;

/// From frames of any length to the game's steps, and from screen to screen.
class Player {
public:
    Player(kiln::ResourceCache& cache, Game game) : cache_(cache), game_(std::move(game)) {}

    kiln::Result<void> run(kiln::Window& window, kiln::Renderer& renderer, kiln::Overlay& overlay) {
        kiln::Result<void> result;
        for (Wish wish = Wish::None; result && wish != Wish::Quit && window.next_frame();) {
            const kiln::Input& input = window.input();
            advance(input);
            const kiln::Camera camera =
                screen_ == Screen::Title ? title_camera(input.size) : chase_.follow(game_, input.seconds, input.size);
            overlay.begin(input);
            wish = show_screen(screen_, overlay, input, game_, camera);
            result = renderer.draw(game_.world(), camera).and_then([&] { return renderer.draw(overlay); });
            window.show(renderer);
            result = result.and_then([&] { return grant(wish); });
            if (const Screen before = std::exchange(shown_, screen_); before != screen_) {
                window.capture_pointer(screen_ == Screen::Playing);
                window.set_title(screen_ == Screen::Paused ? "Barrow (paused)" : "Barrow");
            }
        }
        return result;
    }

private:
    [[nodiscard]] kiln::Camera title_camera(glm::uvec2 size) const {
        const kiln::Viewpoint view = game_.world().level()->viewpoint().value_or(kiln::Viewpoint());
        kiln::Camera camera{.position = view.position, .size = size};
        camera.look_at(view.target);
        return camera;
    }

    void advance(const kiln::Input& input) {
        // A slower frame slows the game, rather than making it leap.
        constexpr float longest_frame = 0.25F;
        constexpr float radians_a_pixel = 0.003F;
        constexpr float radians_a_second = 2.2F;
        constexpr float seconds_to_the_end = 2.0F;
        constexpr float walking_share = 0.35F;
        const float seconds = std::min(input.seconds, longest_frame);
        const auto axes = [&input](Key left, Key right, Key up, Key down) {
            return glm::vec2(int{input.is_down(right)} - int{input.is_down(left)},
                             int{input.is_down(down)} - int{input.is_down(up)});
        };
        if (screen_ == Screen::Title) {
            game_.world().update(seconds);
        }
        if (screen_ == Screen::Title || screen_ == Screen::Paused) {
            return;
        }
        if (screen_ == Screen::Playing) {
            chase_.turn(input.pointer_motion * radians_a_pixel +
                        axes(Key::Left, Key::Right, Key::Up, Key::Down) * radians_a_second * seconds);
        }
        // Kept until a step has had it, as a quick frame may have none.
        attacks_ |= input.is_down(Key::Space) || input.is_down(Key::MouseLeft);
        owed_ += seconds;
        while (owed_ >= step_seconds) {
            owed_ -= step_seconds;
            const glm::vec2 way = chase_.to_world(axes(Key::A, Key::D, Key::W, Key::S));
            const float most = input.is_down(Key::Shift) ? walking_share : 1.0F;
            game_.step({way * most / std::max(glm::length(way), 1.0F), std::exchange(attacks_, false)});
        }
        since_the_end_ = game_.outcome() == Outcome::Playing ? 0.0F : since_the_end_ + seconds;
        screen_ = since_the_end_ > seconds_to_the_end ? Screen::Ended : screen_;
    }

    kiln::Result<void> grant(Wish wish) {
        screen_ = wish == Wish::Pause ? Screen::Paused : wish == Wish::None ? screen_ : Screen::Playing;
        if (wish != Wish::Restart) {
            return {};
        }
        return Game::start(cache_).map([this](Game game) {
            game_ = std::move(game);
            chase_ = {};
        });
    }

    kiln::ResourceCache& cache_;
    Game game_;
    ChaseCamera chase_;
    Screen screen_ = Screen::Title;
    Screen shown_ = Screen::Title;
    /// Seconds that have passed and are not yet stepped through.
    float owed_ = 0.0F;
    float since_the_end_ = 0.0F;
    bool attacks_ = false;
};

kiln::Result<void> play(const std::string& pack) {
    kiln::Mounts mounts;
    kiln::ResourceCache cache(mounts);
    kiln::Result<Game> game = mounts.add(pack).and_then([&] { return Game::start(cache); });
    if (!game) {
        return tl::unexpected(game.error());
    }
    return kiln::Window::open({.title = "Barrow"}).and_then([&](kiln::Window window) -> kiln::Result<void> {
        auto renderer = kiln::Renderer::create({.shadow_distance = 30.0F, .shadow_maps = 2});
        auto overlay = kiln::Overlay::create();
        if (!renderer || !overlay) {
            return tl::unexpected(renderer ? overlay.error() : renderer.error());
        }
        return Player(cache, *std::move(game)).run(window, *renderer, *overlay);
    });
}

} // namespace
} // namespace barrow

int main(int count, char** arguments) {
    if (count > 2 || (count == 2 && arguments[1][0] == '-')) {
        const bool asks =
            count == 2 && (std::string_view(arguments[1]) == "--help" || std::string_view(arguments[1]) == "-h");
        std::fputs(
            "usage: barrow [PACK]\nPlays kiln's sample game. PACK is by default barrow.kpack, beside the program.\n",
            asks ? stdout : stderr);
        return asks ? 0 : 2;
    }
    const kiln::Result<void> result = barrow::play(
        count > 1 ? arguments[1] : std::filesystem::path(arguments[0]).replace_filename("barrow.kpack").string());
    if (!result) {
        std::fprintf(stderr, "%s\n", result.error().message().c_str());
    }
    return result ? 0 : 1;
}
