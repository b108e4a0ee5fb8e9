

#include "support/allocations.hpp"
#include "support/dice.hpp"
#include "support/game.hpp"

namespace kiln::test {
namespace {

namespace fs = std::filesystem;

class Scenes : public Game {
protected:
    Scenes() {
        write("art/ball.obj", obj(art::sphere(1, 24, 32)));
        write("art/tower.obj", art::obj_text({{"Tower_LOD0", art::sphere(1, 12, 12)},
                                              {"Tower_LOD1", art::sphere(1, 6, 6)},
                                              {"Tower_LOD2", art::sphere(1, 3, 4)}},
                                             ""));
        write("art/knight.obj",
              art::obj_text({{"Body", cube(), "paint"}, {"Helmet", art::quad(), "paint"}}, "props/paints.mtl"));
        build();
    }

    const DrawMaterial& material_of(const DrawBatch& batch) const { return list.materials()[batch.materials[0]]; }
    glm::vec3 place(InstanceId id) const { return scene.world_matrix(id).value()[3]; }
};

TEST_F(Scenes, TwentyChairsHoldOneChairAndAreOneBatch) {
    for (int index = 0; index < 20; ++index) {
        add("cube.obj", {{0.1 * index, 0, 0}});
    }
    ASSERT_EQ(collect().size(), 1U);
    EXPECT_EQ(list.batches()[0].count, 20U);
    EXPECT_EQ(list.triangles(), 240U);
    EXPECT_EQ(cache.stats().resident_count, 2U);
    for (std::size_t copy = 0; copy < 20; ++copy) {
        EXPECT_EQ(list.matrices()[copy], scene.world_matrix(list.instances()[copy]));
    }
}

TEST_F(Scenes, EqualModelsInTwoFoldersShareGeometryAndKeepTheirOwnTextures) {
    fs::copy(path("art/props"), path("art/mod"));
    write("art/props/wood.png", plain_png(red));
    write("art/mod/wood.png", plain_png(blue));
    build();
    ASSERT_EQ(read("out/props/a.obj.kmodel"), read("out/mod/a.obj.kmodel"));
    const InstanceId modded = add("mod/a.obj");
    add("props/a.obj");
    ASSERT_EQ(collect().size(), 2U);
    EXPECT_EQ(list.batches()[0].mesh.resource, list.batches()[1].mesh.resource);
    for (const DrawBatch& batch : list.batches()) {
        EXPECT_EQ(decoded(*material_of(batch).textures[0].resource).texels[0],
                  list.instances()[batch.first] == modded ? blue : red);
    }
}

TEST_F(Scenes, AStaleIdChangesNothingEvenWhenItsPlaceIsTakenAgain) {
    const InstanceId first = scene.add(load<Model>("cube.obj.kmodel"), {}, "box");
    EXPECT_EQ(scene.find("box"), first);
    EXPECT_TRUE(scene.remove(first));
    const InstanceId second = add("cube.obj");
    ASSERT_EQ(second.index, first.index);
    EXPECT_FALSE(scene.contains(first) || scene.remove(first) || scene.set_transform(first, {{1, 1, 1}}) ||
                 scene.transform(first) || scene.find("box"));
    EXPECT_EQ(scene.set_parent(second, first).error().code, ErrorCode::Stale);
    EXPECT_EQ(scene.animator(first).play("Walk").error().code, ErrorCode::Stale);
    EXPECT_EQ(place(second), glm::vec3(0));
}

TEST_F(Scenes, ChildrenFollowHideAndGoWithTheirParent) {
    const InstanceId child = add("cube.obj", {{1, 0, 0}});
    const InstanceId parent =
        scene.add_group({{0, 1, 0}, glm::angleAxis(glm::radians(90.0F), glm::vec3(0, 0, 1)), glm::vec3(2)});
    ASSERT_TRUE(scene.set_parent(child, parent));
    EXPECT_TRUE(is_near(place(child), {0, 3, 0}));
    EXPECT_FALSE(scene.set_parent(parent, child));
    EXPECT_THAT(scene.children(), ElementsAre(parent));
    EXPECT_THAT(scene.children(parent), ElementsAre(child));
    scene.set_visible(parent, false);
    EXPECT_TRUE(scene.is_visible(child) && !scene.is_visible(parent));
    EXPECT_THAT(collect(), IsEmpty());
    scene.remove(parent);
    EXPECT_EQ(scene.size(), 0U);
    EXPECT_EQ(cache.stats().held_bytes, 0U);
}

TEST_F(Scenes, AnyEditsOfTheTreeGiveTheProductOfTheTransformsAbove) {
    Dice dice;
    std::vector<InstanceId> ids = {scene.add_group()};
    for (int step = 0; step < 3000; ++step) {
        const InstanceId one = ids[dice.below(ids.size())];
        const InstanceId other = ids[dice.below(ids.size())];
        const int choice = dice.below(20);
        if (choice < 4) {
            ids.push_back(scene.add_group());
        } else if (choice < 11) {
            std::ignore = scene.set_parent(one, other);
        } else if (choice < 16) {
            scene.set_transform(one, {{dice.below(9), dice.below(9), 0}});
        } else if (choice == 16 && ids.size() > 30) {
            scene.remove(one);
            std::erase_if(ids, [this](InstanceId id) { return !scene.contains(id); });
            ids.push_back(scene.add_group());
        } else {
            glm::vec3 sum(0);
            for (InstanceId above = one; above; above = scene.parent(above)) {
                sum += scene.transform(above)->translation;
            }
            ASSERT_EQ(place(one), sum) << step;
        }
    }
    EXPECT_EQ(scene.size(), ids.size());
}

TEST_F(Scenes, OneInstanceCanHideANodeOrReplaceAMaterial) {
    const InstanceId bare = add("knight.obj");
    const InstanceId golden = add("knight.obj");
    add("knight.obj");
    ASSERT_TRUE(scene.set_node_visible(bare, "Helmet", false));
    EXPECT_THAT(scene.set_node_visible(bare, "Hat", false).error().cause, HasSubstr("'Helmet'"));
    const auto gold = std::make_shared<Surface>(scene.material(golden, "paint").value());
    gold->metallic = 1;
    ASSERT_TRUE(scene.replace_material(golden, "paint", gold));
    ASSERT_EQ(collect().size(), 4U);
    EXPECT_EQ(list.triangles(), 3 * 12 + 2 * 2);
    for (const DrawBatch& batch : list.batches()) {
        EXPECT_EQ(material_of(batch).surface->metallic, list.instances()[batch.first] == golden ? 1 : 0);
        EXPECT_NE(material_of(batch).textures[0].resource, nullptr);
    }
    ASSERT_TRUE(scene.set_node_visible(bare, "Helmet", true) && scene.replace_material(golden, "paint", nullptr));
    EXPECT_EQ(collect().size(), 2U);
}

TEST_F(Scenes, AMirroredInstanceIsABatchOfItsOwn) {
    add("cube.obj");
    const InstanceId mirrored = add("cube.obj", {.scale = {-1, 1, 1}});
    ASSERT_EQ(collect().size(), 2U);
    EXPECT_TRUE(list.batches()[1].mirrored && !list.batches()[0].mirrored);
    EXPECT_EQ(list.instances()[list.batches()[1].first], mirrored);
}

TEST_F(Scenes, TheLodIsTheCoarsestWithinAPixelAndDoesNotFlicker) {
    const InstanceId ball = add("ball.obj", {.scale = glm::vec3(2)});
    const Model cooked = model("ball.obj");
    const float radius = glm::length(cooked.bounds().size());
    const float pixels_a_radian = 720 / (2 * std::tan(glm::radians(camera.field_of_view) / 2));
    const auto lod_at = [&](float share) {
        // At a share of 1, LOD 2's error is one pixel.
        camera.position.z = radius + share * 2 * cooked.lod(2).error * pixels_a_radian;
        collect();
        EXPECT_EQ(list.batches()[0].lod, cooked.lod(*scene.lod(ball)).parts[0].mesh_lod);
        return *scene.lod(ball);
    };
    EXPECT_THAT((std::array{lod_at(0.99F), lod_at(1.2F), lod_at(1.3F), lod_at(1.01F), lod_at(0.99F), lod_at(0)}),
                ElementsAre(1, 1, 2, 2, 1, 0));
    View map(Camera{.position = {0, 0, 1000}});
    map.chooses_lods = false;
    scene.collect(map, list);
    EXPECT_EQ(list.batches()[0].lod, 0U);
    scene.set_lod(ball, 99);
    EXPECT_EQ(lod_at(0), cooked.lod_count() - 1);
    EXPECT_EQ(cache.stats().misses, 2U);
}

TEST_F(Scenes, CullingKeepsAllThatIsInThePictureAndLittleElse) {
    Dice dice;
    std::vector<InstanceId> ids(1003);
    std::generate(ids.begin(), ids.end(), [&] {
        return add("ball.obj", {{dice.between(-60, 60), dice.between(-60, 60), dice.between(-60, 60)}});
    });
    camera.far_distance = 50;
    camera.look_at({3, 4, 0});
    for (const float height : {0.0F, 30.0F}) {
        camera.parallel_height = height;
        collect();
        const glm::mat4 to_clip = camera.projection_matrix() * camera.view_matrix();
        std::size_t inside = 0;
        for (const InstanceId id : ids) {
            for (const glm::vec3& point : {glm::vec3(1, 0, 0), glm::vec3(-1, 0, 0), glm::vec3(0, 1, 0),
                                           glm::vec3(0, -1, 0), glm::vec3(0, 0, 1), glm::vec3(0, 0, -1)}) {
                const glm::vec4 clip = to_clip * glm::vec4(place(id) + point, 1);
                if (glm::all(glm::lessThan(glm::abs(glm::vec3(clip)), glm::vec3(clip.w)))) {
                    EXPECT_THAT(list.instances(), testing::Contains(id));
                    ++inside;
                    break;
                }
            }
        }
        EXPECT_GT(inside, 20U);
        EXPECT_LT(list.visible(), inside * 3 / 2);
    }
}

TEST_F(Scenes, WhileALodIsOnItsWayTheNearestStandsIn) {
    cache.set_budget(0);
    scene.settings().streaming = true;
    const InstanceId tower = add("tower.obj");
    scene.set_lod(tower, 1);
    EXPECT_THAT(collect(), IsEmpty());
    EXPECT_EQ(list.pending(), 1U);
    cache.pump();
    const Model cooked = model("tower.obj");
    for (const std::size_t shown : {1, 1, 0}) {
        collect();
        EXPECT_EQ(list.triangles(), cooked.lod(shown).triangles);
        cache.pump();
        scene.set_lod(tower, 0);
    }
}

TEST_F(Scenes, WhatIsNotDrawnCanLeaveAndComesBackUnseen) {
    KILN_NEEDS_POSIX("/proc")
    cache.set_budget(0);
    add("ball.obj");
    collect();
    EXPECT_THAT(read("/proc/self/maps"), HasSubstr(path("out/ball.obj.0.kmesh").string()));
    camera.look_at({0, 0, 20});
    EXPECT_THAT(collect(), IsEmpty());
    EXPECT_THAT(read("/proc/self/maps"), Not(HasSubstr(path("out/ball.obj.0.kmesh").string())));
    camera.look_at({0, 0, 0});
    EXPECT_EQ(collect().size(), 1U);
}

TEST_F(Scenes, AMeshThatIsMissingOrDoesNotFitIsAnErrorOnceUntilItIsMended) {
    fs::remove(path("out/cube.obj.0.kmesh"));
    write("out/ball.obj.0.kmesh", read("out/props/a.obj.0.kmesh"));
    add("cube.obj");
    add("ball.obj");
    EXPECT_THAT(collect(), IsEmpty());
    EXPECT_EQ(list.errors().size(), 2U);
    collect();
    EXPECT_THAT(list.errors(), IsEmpty());
    build();
    cache.reload();
    EXPECT_EQ(collect().size(), 2U);
}

TEST_F(Scenes, ARebuiltModelIsTakenUpWithWhatItsInstanceHadChanged) {
    cache.set_budget(0);
    const Handle<Model> old = load<Model>("knight.obj.kmodel");
    const InstanceId knight = scene.add(old);
    ASSERT_TRUE(scene.set_node_visible(knight, "Helmet", false));
    collect();
    write("art/knight.obj", art::obj_text({{"Helmet", art::quad(), "paint"}, {"Body", art::sphere(3, 3, 4), "paint"}},
                                          "props/paints.mtl"));
    build();
    collect();
    EXPECT_EQ(list.triangles(), 12U);
    EXPECT_THAT(cache.reload().errors, IsEmpty());
    scene.set_lod(knight, 0);
    collect();
    EXPECT_EQ(list.triangles(), model("knight.obj").lod(0).triangles - 2);
    EXPECT_NEAR(scene.bounds(knight)->max.y, 3, 0.001);
    EXPECT_EQ(old->lod(0).triangles, 14U);
}

TEST_F(Scenes, ALoneMeshThatChangedWhileItWasEvictedIsTakenUp) {
    cache.set_budget(0);
    const InstanceId id = scene.add(load<Mesh>("ball.obj.0.kmesh"), {});
    write("art/ball.obj", obj(cube()));
    build();
    cache.reload();
    collect();
    EXPECT_EQ(list.triangles(), 12U);
    EXPECT_EQ(scene.bounds(id)->min, glm::vec3(0));
}

TEST_F(Scenes, AFileThatAnEditorWritesIntoDoesNotChangeUnderItsReader) {
    write("out/story.txt", std::string(40'000, 'x'));
    const Blob story = mounts.open("story.txt")->blob;
    fs::resize_file(path("out/story.txt"), 0);
    EXPECT_EQ(story.bytes().back(), std::byte{'x'});
}

TEST_F(Scenes, ASteadyFrameAllocatesNothing) {
    if (!allocations()) {
        GTEST_SKIP() << "a sanitizer has the allocator";
    }
    write("art/arm.fbx", Arm().file.binary());
    build();
    const InstanceId arm = add("arm.fbx");
    const InstanceId ball = add("ball.obj");
    ASSERT_TRUE(scene.attach(add("knight.obj"), arm, "Lower") &&
                scene.animator(arm).bind(load<AnimationSet>("arm.fbx.kanim")));
    ASSERT_TRUE(scene.animator(arm).play("Bend", {.fade = 100, .loop = true}));
    std::size_t before = 0;
    for (int frame = 0; frame < 50; ++frame) {
        before = frame == 1 ? *allocations() : before;
        scene.set_transform(ball, {{0, 0, -frame * frame / 2}});
        scene.update(0.1F);
        collect();
    }
    EXPECT_EQ(allocations(), before);
}

TEST_F(Scenes, ADynamicMeshAndTextureAreDrawnChangedAndSaved) {
    DynamicMesh flag = DynamicMesh::create({.vertices = 4, .indices = 6, .uvs = true}).value();
    ASSERT_TRUE(flag.set_indices(std::array<std::uint32_t, 6>{0, 1, 2, 0, 2, 3}));
    EXPECT_EQ(flag.set_indices(std::array{4U}).error().code, ErrorCode::OutOfRange);
    EXPECT_FALSE(flag.set_range(0, {3, 6}));
    const auto cloth = std::make_shared<Surface>();
    DynamicTexture& paint =
        cloth->texture(TextureRole::BaseColor).dynamic.emplace(DynamicTexture::create(4, 2).value());
    const InstanceId id = scene.add(flag, {cloth});
    const std::uint64_t seen = collect()[0].mesh.changes->revision();

    flag.edit_positions(2, 1)[0] = {1, 2, 3};
    ASSERT_TRUE(paint.set_texels({.x = 3, .y = 1, .width = 1}, green));
    EXPECT_FALSE(paint.set_texels({.x = 4, .width = 1}, green));
    std::vector<std::uint32_t> changed;
    EXPECT_TRUE(
        collect()[0].mesh.changes->since(seen, [&](const Region& region) { changed = {region.x, region.width}; }));
    EXPECT_THAT(changed, ElementsAre(24, 12));
    EXPECT_EQ(scene.bounds(id)->max, glm::vec3(1, 2, 3));
    EXPECT_EQ(material_of(list.batches()[0]).textures[0].id, paint.id());
    EXPECT_EQ(cache.stats().resident_count, 0U);

    ASSERT_TRUE(flag.save(path("out/flag.kmesh").string()) && paint.save(path("out/flag.ktex").string()));
    EXPECT_EQ(kiln({"verify", "out"}).status, 0);
    EXPECT_EQ(decoded(*load<Texture>("flag.ktex")).texels[7], green);
    scene.add(load<Mesh>("flag.kmesh"), {});
    ASSERT_EQ(collect().size(), 2U);
    EXPECT_EQ(list.triangles(), 4U);
    EXPECT_EQ(flag.save(path("no/such/folder.kmesh").string()).error().code, ErrorCode::Unwritable);
}

TEST_F(Scenes, AHeightmapHasItsImagesHeights) {
    write("art/hill.png",
          png(paint(3, 2, [](int x, int y) { return texel(51 * (x + y), 51 * (x + y), 51 * (x + y)); })));
    write("art/kiln.toml", "[[rule]]\nmatch = 'hill.png'\nuse = 'height'\n");
    build();
    const Handle<Heightmap> hill = load<Heightmap>("hill.png.height.ktex");
    EXPECT_FLOAT_EQ(hill->at(1, 1), 0.4F);
    EXPECT_FLOAT_EQ(hill->at(9, -9), 0.4F);
    EXPECT_EQ(cache.load<Heightmap>("maps/wood.png.ktex").error().code, ErrorCode::WrongKind);
}

TEST_F(Scenes, MoreFilesThanMappingsCanBeHeld) {
    KILN_NEEDS_POSIX("/proc")
    struct Raw {
        Blob file;
        static Result<Raw> open(const Blob& file, Trust /*trust*/) { return Raw{file}; }
    };
    // Links to one file, so that it is quick. Each name still gets a mapping of its own, until those run short.
    constexpr int count = 25'000;
    write("out/many/0", read("out/ball.obj.0.kmesh"));
    std::vector<Handle<Raw>> held;
    for (int index = 1; index < count; ++index) {
        fs::create_hard_link(path("out/many/0"), path(fmt::format("out/many/{}", index)));
        held.push_back(load<Raw>(fmt::format("many/{}", index)));
    }
    const std::string maps = read("/proc/self/maps");
    std::size_t mapped = 0;
    for (std::size_t at = maps.find("/many/"); at != std::string::npos; at = maps.find("/many/", at + 1)) {
        ++mapped;
    }
    EXPECT_EQ(mapped, 24'000U);
    EXPECT_LT(std::distance(fs::directory_iterator("/proc/self/fd"), {}), 20);
    EXPECT_EQ(held.back()->file.bytes().back(), std::byte{'n'});
}

} // namespace
} // namespace kiln::test
