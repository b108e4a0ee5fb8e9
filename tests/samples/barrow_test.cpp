// The sample game, played from its pack.

#include <deque>

#include "barrow/chase_camera.hpp"
#include "base/results.hpp"
#include "os/whole_files.hpp"
#include "runtime/render/drawing.hpp"

namespace kiln::test {
namespace {

using barrow::Controls;
using barrow::Fighter;
using Script = std::vector<Controls>;

/// Through the keep, as x and z: to the key, to the hearts, and into the vault.
constexpr auto way_indoors = std::to_array<glm::vec2>({{0, -27},
                                                       {0, -36},
                                                       {0, -48},
                                                       {13, -48},
                                                       {20, -48},
                                                       {13, -48},
                                                       {0, -48},
                                                       {-13, -48},
                                                       {-19.5, -48},
                                                       {-13, -48},
                                                       {0, -48},
                                                       {0, -52},
                                                       {0, -62},
                                                       {0, -69.4}});

struct Ending {
    barrow::Outcome outcome = barrow::Outcome::Playing;
    int score = 0;
    float health = 0.0F;
    glm::vec3 place{0.0F};

    friend bool operator==(const Ending&, const Ending&) = default;
};

Ending ending_of(const barrow::Game& game) {
    return {game.outcome(), game.score(), game.hero().health(), game.hero().position()};
}

class Barrow : public Drawing {
protected:
    Barrow() { EXPECT_TRUE(mounts.add(KILN_BARROW_PACK)); }

    static barrow::Game start(ResourceCache& from) { return pipeline::require(barrow::Game::start(from)); }

    /// Follows the gems up the valley, and goes for any enemy that comes close. Returns its input.
    static Script play(barrow::Game& game, bool fights) {
        const Level& level = *game.world().level();
        std::deque<glm::vec2> route;
        for (std::size_t placement = 0; placement < level.count(LevelList::Placements); ++placement) {
            const glm::vec3 place = level.placement(placement).transform.translation;
            if (level.text(placement, "role") == "gem" && !game.world().room_at(place)) {
                route.emplace_back(place.x, place.z);
            }
        }
        route.insert(route.end(), way_indoors.begin(), way_indoors.end());
        Script script;
        while (game.outcome() == barrow::Outcome::Playing && game.seconds() < 400) {
            const glm::vec3 here = game.hero().position();
            Controls controls{route.front() - glm::vec2(here.x, here.z)};
            if (glm::length(controls.way) < 0.5F && route.size() > 1) {
                route.pop_front();
            }
            float nearest = 4.0F;
            for (const Fighter& enemy : game.enemies()) {
                const glm::vec3 to = enemy.position() - here;
                if (enemy.health() > 0 && glm::length(to) < nearest &&
                    !game.world().raycast({game.hero().chest(), glm::normalize(to), glm::length(to)})) {
                    nearest = glm::length(to);
                    // A large one does not flinch, so its swing is to be dodged.
                    const bool dodges = enemy.size() > 1 && (enemy.state() == Fighter::State::Attacking
                                                                 ? enemy.seconds_in_state() < 0.7F
                                                                 : enemy.seconds_in_state() > 0.5F && nearest < 1.6F);
                    controls = {glm::vec2(to.x, to.z) * (dodges ? -1.0F : 1.0F), fights && !dodges && nearest < 1.6F};
                }
            }
            game.step(script.emplace_back(controls));
        }
        return script;
    }

    /// Plays it again with a quarter of the memory that it took, and draws it now and then.
    void replay_in_a_quarter(const Script& script, const Ending& wanted) {
        const auto replay = [&](ResourceCache& from, const std::function<void(barrow::Game&, const Camera&)>& look) {
            barrow::Game game = start(from);
            barrow::ChaseCamera chase;
            for (std::size_t step = 0; step < script.size(); ++step) {
                game.step(script[step]);
                if (step % 300 == 0) {
                    look(game, chase.follow(game, 1, {160, 90}));
                }
            }
            EXPECT_EQ(ending_of(game), wanted);
        };
        renderer->settings() = {.samples = 1, .shadow_distance = 20, .shadow_maps = 1, .shadow_size = 256};
        replay(cache, [&](barrow::Game& game, const Camera& view) { ASSERT_TRUE(renderer->draw(game.world(), view)); });
        const std::uint64_t video_needed = renderer->stats().resident_bytes;

        ResourceCache small(mounts, {.budget = cache.stats().resident_bytes / 4});
        RenderSettings settings = renderer->settings();
        settings.video_budget = video_needed / 4;
        Renderer tight = pipeline::require(Renderer::create(settings));
        std::uint64_t left_out = 0;
        replay(small, [&](barrow::Game& game, const Camera& view) {
            ASSERT_TRUE(tight.draw(game.world(), view));
            EXPECT_THAT(tight.errors(), IsEmpty());
            EXPECT_GT(tight.stats().instances, 10U);
            EXPECT_LE(tight.stats().resident_bytes, settings.video_budget);
            EXPECT_LE(small.stats().resident_bytes, std::max(small.stats().budget, small.stats().held_bytes));
            left_out += tight.stats().streamed_meshes + tight.stats().reduced_textures;
        });
        EXPECT_GT(small.stats().evictions, 0U);
        EXPECT_GT(left_out, 0U);
    }
};

TEST_F(Barrow, AHeroWhoFightsWinsAlsoInAQuarterOfTheMemory) {
    barrow::Game game = start(cache);
    const Script script = play(game, true);
    ASSERT_EQ(game.outcome(), barrow::Outcome::Won)
        << game.goal() << " at " << game.hero().position().x << ", " << game.hero().position().z;
    // The warden, the key, the ember and the valley's fifteen gems.
    EXPECT_GE(game.score(), 500 + 100 + 1000 + 150);
    EXPECT_GT(game.seconds(), 60);
    replay_in_a_quarter(script, ending_of(game));
}

TEST_F(Barrow, TheHeroWalksPlantsHisFeetAndWatchesEnemies) {
    barrow::Game game = start(cache);
    Scene& stage = game.world().scene();
    const auto joint = [&](const char* name) { return stage.tag_matrix(game.hero().id(), name).value(); };
    const auto go = [&](const glm::vec2& way, int steps) {
        for (int step = 0; step < steps; ++step) {
            game.step({way});
        }
        return stage.animator(game.hero().id()).playback()->clip;
    };
    EXPECT_EQ(go({0, -0.3F}, 30), "Walk");
    EXPECT_EQ(go({0, -1}, 30), "Run");

    // Up the side of the valley, and then standing across the slope.
    go({1, 0}, 150);
    go({0, -0.3F}, 30);
    go({0, 0}, 60);
    const std::array<glm::vec3, 2> ankles = {joint("Foot.L")[3], joint("Foot.R")[3]};
    EXPECT_GT(std::abs(ankles[0].y - ankles[1].y), 0.03F);
    for (const glm::vec3& ankle : ankles) {
        EXPECT_NEAR(game.world().raycast({ankle, {0, -1, 0}, 1}).value().distance, 0.08F, 0.015F);
    }

    const auto enemy = [&] {
        return std::ranges::min(
                   game.enemies(), {},
                   [&](const Fighter& one) { return glm::distance(one.position(), game.hero().position()); })
                   .position() -
               game.hero().position();
    };
    for (int step = 0; step < 2000 && glm::length(enemy()) > 10; ++step) {
        go({enemy().x, enemy().z}, 1);
    }
    // He goes past it at 45 degrees.
    for (int step = 0; step < 50; ++step) {
        go(0.2F * glm::normalize(glm::vec2(enemy().x - enemy().z, enemy().x + enemy().z)), 1);
    }
    const auto cosine_of = [&](const char* name) {
        return glm::dot(glm::normalize(glm::vec3(joint(name)[2])), glm::normalize(enemy()));
    };
    EXPECT_GT(cosine_of("Head"), 0.95F);
    EXPECT_LT(cosine_of("Hips"), 0.8F);
}

TEST_F(Barrow, AHeroWhoNeverStrikesLosesAlsoInAQuarterOfTheMemory) {
    barrow::Game game = start(cache);
    const Script script = play(game, false);
    ASSERT_EQ(game.outcome(), barrow::Outcome::Lost);
    EXPECT_EQ(game.hero().health(), 0);
    replay_in_a_quarter(script, ending_of(game));
}

} // namespace
} // namespace kiln::test
