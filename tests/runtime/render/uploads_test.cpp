// What is drawn and sent, counted at OpenGL's entry points.

#include "runtime/render/drawing.hpp"
#include "support/allocations.hpp"

namespace kiln::test {
namespace {

using testing::Each;
using testing::Field;
using testing::SizeIs;
using testing::UnorderedElementsAreArray;

class Uploads : public Drawing {
protected:
    /// A ball of two materials with several LODs, the second blended if `opacity` is under 1.
    Handle<Model> ball(const std::string& name, double radius = 0.4, double opacity = 1.0) {
        write("art/ball.mtl", fmt::format("newmtl a\nKe 0.5 0 0\nnewmtl b\nKe 0 0.5 0\nd {}\n", opacity));
        const Shape half = art::sphere(radius, 12, 16);
        convert(name,
                art::obj_text({{"ball", half, "a"}, {"", half.transformed(moved(radius, 0, 0)), "b"}}, "ball.mtl"));
        return load<Model>(name + ".kmodel");
    }

    /// The sizes of each wanted stream's first vertices, and of each range of those LODs.
    static std::vector<std::size_t> needs_of(const Mesh& mesh, const std::vector<std::size_t>& lods,
                                             bool only_positions) {
        std::vector<std::size_t> sizes;
        for (std::size_t index = 0; index < mesh.stream_count(); ++index) {
            if (!only_positions || mesh.stream(index).attribute == Attribute::Position) {
                sizes.push_back(std::size_t{mesh.lod(lods.front()).vertex_count} * mesh.stream(index).stride);
            }
        }
        for (const std::size_t lod : lods) {
            std::ranges::transform(mesh.lod(lod).ranges, std::back_inserter(sizes), [&](const IndexRange& range) {
                return std::size_t{range.count} * mesh.index_size();
            });
        }
        return sizes;
    }

    void light_with_shadows() { environment.sun = {}; }
};

TEST_F(Uploads, TwentyChairsAndTwentyThousandTakeTheSameDrawCalls) {
    ASSERT_EQ(kiln({"convert", KILN_SOURCE_DIR "/samples/art/school/chair.obj", "-o", "out"}).status, 0);
    const Handle<Model> chair = load<Model>("chair.obj.kmodel");
    ASSERT_GE(chair->lod_count(), 2U);
    light_with_shadows();
    renderer->settings().shadow_maps = 1;
    for (const std::size_t count : {20U, 20000U}) {
        while (scene.size() < count) {
            const auto place = static_cast<float>(scene.size());
            const InstanceId id = scene.add(
                chair,
                {{std::fmod(place, 8.0F) - 4, std::fmod(place / 97, 8.0F) - 4, 0}, {1, 0, 0, 0}, glm::vec3(0.02F)});
            scene.set_lod(id, chair->lod_count() - 1 - scene.size() % 2);
        }
        draw();
        // Two passes, two LODs and two materials.
        EXPECT_THAT(calls->mesh_draws, AllOf(SizeIs(8), Each(Field(&GlCalls::Draw::instances, count / 2))));
    }
}

TEST_F(Uploads, SendsMeshesAndTexturesOnceAndStraightFromTheirFiles) {
    build();
    light_with_shadows();
    add("props/a.obj");
    add("props/a.obj", {{2, 0, 0}});
    const Handle<Mesh> mesh = load<Mesh>("props/a.obj.0.kmesh");
    const Handle<Texture> texture = load<Texture>("maps/wood.png.ktex");
    draw();
    ASSERT_THAT(sizes_of(calls->geometry), ElementsAre(mesh->data().size()));
    EXPECT_EQ(calls->geometry[0].from, mesh->data().data());
    ASSERT_THAT(calls->texels, SizeIs(texture->mip_count()));
    EXPECT_EQ(calls->texels[0].from, texture->mip(0).data.data());
    EXPECT_EQ(renderer->stats().mesh_uploads, 1U);
    draw();
    EXPECT_THAT(calls->geometry, IsEmpty());
    EXPECT_THAT(calls->texels, IsEmpty());
}

TEST_F(Uploads, WithNoBudgetSendsTheLongestRunOfVerticesAndEachRangeOnceAPass) {
    const Handle<Model> model = ball("ball.obj");
    const Handle<Mesh> mesh = load<Mesh>("ball.obj.0.kmesh");
    ASSERT_LT(mesh->lod(1).vertex_count, mesh->vertex_count());
    for (int index = 0; index < 8; ++index) {
        scene.set_lod(scene.add(model, {{index - 4, 0, -8 * index}, {1, 0, 0, 0}, {index < 4 ? 1 : -1, 1, 1}}),
                      index % 2 == 0 ? 1 : 3);
    }
    renderer->settings().video_budget = 0;
    const std::vector<std::size_t> lods = {model->lod(1).parts[0].mesh_lod, model->lod(3).parts[0].mesh_lod};
    std::vector<std::size_t> expected = needs_of(*mesh, lods, false);
    for (int frame = 0; frame < 2; ++frame) {
        draw();
        EXPECT_THAT(sizes_of(calls->geometry), UnorderedElementsAreArray(expected));
    }
    light_with_shadows();
    std::ranges::copy(needs_of(*mesh, lods, true), std::back_inserter(expected));
    draw();
    EXPECT_THAT(sizes_of(calls->geometry), UnorderedElementsAreArray(expected));
    EXPECT_EQ(renderer->stats().mesh_uploads, 2U);
    EXPECT_EQ(renderer->stats().resident_bytes, 0U);
}

TEST_F(Uploads, SendsBlendedMeshesOnceThoughTheirCopiesAlternate) {
    const std::array models = {ball("one.obj", 0.4, 0.5), ball("other.obj", 0.5, 0.5)};
    for (int index = 0; index < 10; ++index) {
        scene.set_lod(scene.add(models[index % 2], {{0.2 * index, 0, -2 * index}}), 0);
    }
    const Image resident = draw();
    renderer->settings().video_budget = 0;
    EXPECT_EQ(draw().texels, resident.texels);
    std::vector<std::size_t> expected = needs_of(*load<Mesh>("one.obj.0.kmesh"), {0}, false);
    std::ranges::copy(needs_of(*load<Mesh>("other.obj.0.kmesh"), {0}, false), std::back_inserter(expected));
    EXPECT_THAT(sizes_of(calls->geometry), UnorderedElementsAreArray(expected));
    EXPECT_THAT(calls->mesh_draws, SizeIs(2 + 10));
}

TEST_F(Uploads, ThePictureIsTheSameUnderAnyBudgetAsTheRingWrapsAndGrows) {
    light_with_shadows();
    // At 32 bytes a vertex these pass the ring's 8 MiB together, and the last does alone.
    for (int index = 0; index < 9; ++index) {
        const DynamicMesh mesh = square({.vertices = index < 8 ? 40000U + 9000U * index : 300000U});
        const Surface surface = glowing({0.1 * index, 0.5, 0.2}, index % 3 == 1 ? 0.5F : 1.0F);
        scene.add(mesh, {std::make_shared<Surface>(surface)}, {{index - 4, 0.5 * index - 2, -index}});
    }
    const Image expected = draw();
    ASSERT_GT(covered(expected), 2000U);
    std::size_t waits = 0;
    for (const std::uint64_t budget : {0U, 0U, 0U, 5U << 20U, 5U << 20U, 12U << 20U, 12U << 20U}) {
        renderer->settings().video_budget = budget;
        EXPECT_EQ(draw().texels, expected.texels) << budget;
        EXPECT_LE(renderer->stats().resident_bytes, budget);
        waits += calls->fence_waits;
    }
    EXPECT_GT(waits, 0U);
}

TEST_F(Uploads, KeepsWhatIsDrawnMostOftenThroughAParade) {
    const DynamicMesh often = square({.vertices = 100});
    renderer->settings().video_budget = 3 * often.mesh().data().size();
    const InstanceId steady = scene.add(often, {});
    for (int frame = 0; frame < 10; ++frame) {
        draw();
    }
    scene.set_visible(steady, false);
    for (int frame = 0; frame < 10; ++frame) {
        const InstanceId passing = scene.add(square({.vertices = 100}), {});
        draw();
        scene.remove(passing);
    }
    scene.set_visible(steady, true);
    draw();
    EXPECT_THAT(calls->geometry, IsEmpty());
}

TEST_F(Uploads, ASceneTwiceItsBudgetSettlesWithHalfOfItResident) {
    for (int index = 0; index < 20; ++index) {
        scene.add(square({.vertices = 100}), {});
    }
    renderer->settings().video_budget = 10 * square({.vertices = 100}).mesh().data().size();
    draw();
    for (int frame = 0; frame < 40; ++frame) {
        draw();
        EXPECT_THAT(calls->geometry, Each(Field(&GlCalls::Upload::from, nullptr))) << frame;
        EXPECT_EQ(renderer->stats().streamed_meshes, 10U) << frame;
    }
}

TEST_F(Uploads, ATextureThatDoesNotFitDropsItsTopMipsAndGetsThemBack) {
    const Handle<Texture> texture = texture_of(four_colors(512), {});
    Surface surface = glowing(glm::vec3(0.5F));
    surface.texture(TextureRole::Emissive).cached = texture.ref();
    add_square(surface, {.scale = glm::vec3(4)});
    // BC7 has a byte a texel, in blocks of 16.
    const std::vector<std::size_t> small = {4096, 1024, 256, 64, 16, 16, 16};
    renderer->settings().video_budget = 0;
    const Image expected = draw();
    EXPECT_EQ(sizes_of(calls->texels), small);
    EXPECT_THAT(at(expected, -2, 2), is_about(encoded({0.5, 0, 0}), 4));
    draw();
    EXPECT_THAT(calls->texels, IsEmpty());

    renderer->settings().video_budget = 100'000;
    draw();
    EXPECT_THAT(sizes_of(calls->texels), ElementsAre(256 * 256, 128 * 128));
    EXPECT_EQ(renderer->stats().reduced_textures, 1U);
    renderer->settings().video_budget = 1'000'000;
    draw();
    EXPECT_THAT(sizes_of(calls->texels), ElementsAre(512 * 512));
    EXPECT_EQ(renderer->stats().reduced_textures, 0U);
    renderer->settings().video_budget = 0;
    EXPECT_EQ(draw().texels, expected.texels);
    EXPECT_THAT(calls->texels, IsEmpty());
}

TEST_F(Uploads, SendsOnlyWhatChangedInDynamicMeshesAndTextures) {
    DynamicMesh mesh = square({.vertices = 1000});
    DynamicTexture texture = *DynamicTexture::create(64, 64);
    const auto surface = std::make_shared<Surface>(glowing(glm::vec3(0.5F)));
    surface->texture(TextureRole::Emissive).dynamic = texture;
    scene.add(mesh, {surface});
    EXPECT_EQ(covered(draw()), 0U);

    for (int twice = 0; twice < 2; ++twice) {
        std::ranges::for_each(mesh.edit_positions(996, 4), [](glm::vec3& position) { position *= 2; });
        ASSERT_TRUE(texture.set_texels({8, 32, 16, 8}, std::vector<std::uint8_t>(4 * 16 * 8, 255)));
    }
    const Image image = draw();
    EXPECT_THAT(sizes_of(calls->geometry), ElementsAre(4 * sizeof(glm::vec3)));
    EXPECT_THAT(sizes_of(calls->texels), ElementsAre(4 * 16 * 8));
    EXPECT_THAT(at(image, -2, -0.5), is_about(encoded(glm::dvec3(0.5))));
    EXPECT_THAT(at(image, -2, 0.5), is_about(texel(0, 0, 0)));
    draw();
    EXPECT_EQ(renderer->stats().bytes_uploaded, 0U);
}

TEST_F(Uploads, ForgetsADestroyedMeshAndDoesNotTakeTheNextForIt) {
    const InstanceId id = add_square(glowing(glm::vec3(0.5F)));
    EXPECT_EQ(covered(draw()), 20U * 20);
    EXPECT_GT(renderer->stats().resident_bytes, 0U);
    scene.remove(id);
    draw();
    EXPECT_EQ(renderer->stats().resident_bytes, 0U);

    DynamicMesh larger = square();
    std::ranges::for_each(larger.edit_positions(), [](glm::vec3& position) { position *= 2; });
    scene.add(larger, {std::make_shared<Surface>(glowing(glm::vec3(0.5F)))});
    EXPECT_EQ(covered(draw()), 40U * 40);
}

TEST_F(Uploads, WhatTheDriverHasNoRoomForIsStreamedOrLosesMips) {
    const Handle<Texture> texture = texture_of(four_colors(512), {});
    const auto surface = std::make_shared<Surface>(glowing(glm::vec3(0.5F)));
    surface->texture(TextureRole::Emissive).cached = texture.ref();
    scene.add(square({.vertices = 1000}), {surface}, {.scale = glm::vec3(4)});
    calls->largest_allocation = 128 * 128;
    EXPECT_THAT(at(draw(), -2, 2), is_about(encoded({0.5, 0, 0}), 4));
    EXPECT_EQ(calls->texels.at(0).bytes, 128U * 128);
    EXPECT_EQ(renderer->stats().streamed_meshes, 1U);
    EXPECT_EQ(renderer->stats().reduced_textures, 1U);

    calls->largest_allocation = SIZE_MAX;
    draw();
    EXPECT_THAT(sizes_of(calls->texels), ElementsAre(512 * 512, 256 * 256));
    EXPECT_EQ(renderer->stats().streamed_meshes, 0U);
}

TEST_F(Uploads, ASteadyFrameAllocatesNothing) {
    if (!allocations()) {
        GTEST_SKIP() << "a sanitizer counts the allocations";
    }
    light_with_shadows();
    environment.lights = {{}};
    scene.add(ball("ball.obj", 0.4, 0.5));
    for (int frame = 0; frame < 3; ++frame) {
        draw();
    }
    *calls = {};
    calls->mesh_draws.reserve(100);
    const std::optional<std::size_t> before = allocations();
    const bool drawn = renderer->draw(scene, camera, environment).has_value();
    EXPECT_EQ(allocations(), before);
    EXPECT_TRUE(drawn);
}

} // namespace
} // namespace kiln::test
