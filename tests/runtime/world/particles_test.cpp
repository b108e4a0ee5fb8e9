#include "support/game.hpp"
#include "support/levels.hpp"

namespace kiln::test {
namespace {

Emitter after(const EmitterSettings& settings, float seconds, int steps, const glm::mat4& matrix = glm::mat4(1.0F)) {
    Emitter emitter(settings);
    for (int step = 0; step < steps; ++step) {
        emitter.update(seconds / static_cast<float>(steps), matrix);
    }
    return emitter;
}

std::vector<glm::vec4> all_of(const Emitter& emitter) {
    std::vector<glm::vec4> particles(emitter.size());
    for (std::size_t index = 0; index < particles.size(); ++index) {
        particles[index] = emitter.particle(index);
    }
    return particles;
}

TEST(Particles, LeaveATrailUnlessTheirSourceJumpsAndStopWhenItIsOff) {
    for (const bool jumps : {false, true}) {
        Emitter emitter({.rate = 10, .life = {9, 9}, .speed = {0, 0}});
        emitter.update(0, glm::mat4(1.0F));
        if (jumps) {
            emitter.jump();
        }
        emitter.update(1.05F, to_matrix({{100, 0, 0}}));
        EXPECT_NEAR(emitter.bounds().size().x, jumps ? 0.0 : 100 * 0.9 / 1.05, 0.5);
        emitter.set_emitting(false);
        emitter.update(1, glm::mat4(1.0F));
        EXPECT_EQ(emitter.size(), 10U);
    }
}

TEST(Particles, AreAsManyAsRateAndLifeGive) {
    for (const int steps : {1, 7, 500}) {
        EXPECT_NEAR(static_cast<double>(after({.rate = 100, .life = {2, 2}}, 0.5F, steps).size()), 50, 1);
        EXPECT_NEAR(static_cast<double>(after({.rate = 100, .life = {2, 2}}, 5, steps).size()), 200, 1);
        EXPECT_NEAR(static_cast<double>(after({.rate = 100, .duration = 1, .life = {2, 2}}, 2.5F, steps).size()), 50,
                    1);
        EXPECT_EQ(after({.rate = 1e6F, .life = {9, 9}, .capacity = 33}, 1, steps).size(), 33U);
        EXPECT_EQ(
            after({.bursts = {{0, 5}, {0.5F, 7}}, .duration = 1, .loop = true, .life = {9, 9}}, 2.2F, steps).size(),
            29U);
    }
}

TEST(Particles, FlyAsGravityAndDragSayWhateverTheSteps) {
    for (const int steps : {1, 90}) {
        EmitterSettings thrown{
            .bursts = {{0, 1}}, .life = {4, 4}, .speed = {10, 10}, .spread = 0, .gravity = {1, -9, 0}};
        EXPECT_LT(glm::distance(after(thrown, 2, steps).particle(0), glm::vec4(2, 20 - 18, 0, 0.5F)), 1e-3);
        thrown.drag = 3;
        EXPECT_NEAR(after(thrown, 2, steps).particle(0).y, -3 * 2 + (10 + 3) / 3.0 * (1 - std::exp(-6.0)), 1e-3);
    }
}

TEST(Particles, AreBornInTheirShapeAndLeaveWithinTheirSpread) {
    const EmitterSettings still{
        .bursts = {{0, 400}}, .shape = EmitterShape::Disc, .extent = glm::vec3(2), .speed = {0, 0}};
    double squares = 0;
    for (const glm::vec4& particle : all_of(after(still, 0.1F, 1, moved(0, 5, 0)))) {
        EXPECT_EQ(particle.y, 5);
        EXPECT_LE(std::hypot(particle.x, particle.z), 2.001);
        squares += (particle.x * particle.x + particle.z * particle.z) / 400;
    }
    EXPECT_NEAR(squares, 2, 0.2);
    float least = 1;
    for (const glm::vec4& particle :
         all_of(after({.bursts = {{0, 400}}, .life = {2, 2}, .spread = 60}, 1, 1, turned(0, 90)))) {
        least = std::min(least, particle.z);
    }
    EXPECT_NEAR(least, 0.505, 0.006);
}

TEST(Particles, FollowTheirSeed) {
    EXPECT_EQ(all_of(after({.seed = 4, .rate = 50}, 2, 20)), all_of(after({.seed = 4, .rate = 50}, 2, 20)));
    EXPECT_NE(all_of(after({.seed = 4, .rate = 50}, 2, 20)), all_of(after({.seed = 5, .rate = 50}, 2, 20)));
}

using Emitters = Game;

TEST_F(Emitters, OfALevelSitOnTagsAndServeAsEffectsThatEnd) {
    write("art/arm.fbx", Arm().file.binary());
    write("art/a.level.toml",
          "objects.arm = 'arm.fbx'\n" + placed("arm", {4, 0, 0}, "name = 'boss'") +
              "[[emitter]]\nname = 'puff'\nactive = false\nbursts = [[0, 3]]\nspeed = 0\n"
              "[[emitter]]\nname = 'flame'\nlike = 'puff'\non = 'boss'\ntag = 'Lower'\nposition = [0, 0, 2]");
    build();
    World world = load_world(cache, "a.level.toml");
    const InstanceId effect = world.add_effect(world.emitter_settings("puff").value());
    world.update(0.5F);
    EXPECT_FALSE(world.scene().find("puff"));
    EXPECT_LT(glm::distance(world.emitter(world.scene().find("flame"))->particle(2), glm::vec4(4, 1, 2, 0.5F)), 1e-5);
    EXPECT_EQ(world.emitter(effect)->size(), 3U);
    world.update(0.6F);
    EXPECT_FALSE(world.scene().contains(effect));
    EXPECT_THAT(world.emitter_settings("smoke").error().message(), HasSubstr("no emitter 'smoke'"));
}

TEST_F(Emitters, WaitForTheirTextureAndAreDrawnWithoutOneThatFails) {
    World world(cache, {.streaming = true});
    world.add_emitter({.bursts = {{0, 1}}, .texture = cache.ref<Texture>("missing.ktex")});
    world.update(0.1F);
    world.collect(camera, list);
    EXPECT_EQ(list.pending(), 1U);
    EXPECT_EQ(world.drawn_emitters().size(), 0U);
    cache.pump();
    world.collect(camera, list);
    EXPECT_EQ(list.pending(), 0U);
    ASSERT_EQ(list.errors().size(), 1U);
    EXPECT_THAT(list.errors()[0].message(), HasSubstr("missing.ktex"));
    EXPECT_EQ(world.drawn_emitters().size(), 1U);
}

} // namespace
} // namespace kiln::test
