#include "support/allocations.hpp"
#include "support/characters.hpp"
#include "support/game.hpp"

namespace kiln::test {
namespace {

class DrawLists : public Game {
protected:
    DrawLists() {
        write("art/arm.fbx", shaped_arm().file.binary());
        write("art/kiln.toml",
              "[[rule]]\nmatch = 'props/*.obj'\nmaterials = [{ match = '*', properties = { shader = 'water', depth = "
              "2.5 } }]\n");
        build();
    }

    InstanceId add_arm(const std::string& clip) {
        const InstanceId id = add("arm.fbx");
        EXPECT_TRUE(scene.animator(id).bind(load<AnimationSet>("arm.fbx.kanim")) &&
                    scene.animator(id).play(clip, {.loop = true}));
        return id;
    }
};

TEST_F(DrawLists, AMaterialHasItsNameItsPropertiesAndAnIdThatLasts) {
    const InstanceId id = add("props/a.obj");
    collect();
    const DrawMaterial first = list.materials()[0];
    const std::string name(first.name);
    EXPECT_EQ(name, model("props/a.obj").material(0).name);
    EXPECT_EQ(first.properties.find("shader")->text, "water");
    EXPECT_THAT(first.properties.find("depth")->numbers, ElementsAre(2.5));

    ResourceCache other_cache(mounts);
    Scene other(other_cache);
    other.add(other_cache.load<Model>("props/a.obj.kmodel").value());
    other.add(other_cache.load<Model>("props/b.obj.kmodel").value());
    DrawList other_list;
    other.collect(camera, other_list);
    ASSERT_EQ(other_list.materials().size(), 2U);
    EXPECT_EQ(std::ranges::count(other_list.materials(), first.id, &DrawMaterial::id), 1);

    const auto own = std::make_shared<Surface>(scene.material(id, name).value());
    ASSERT_TRUE(scene.replace_material(id, name, own));
    collect();
    const std::uint64_t own_id = list.materials()[0].id;
    EXPECT_THAT(own_id, Not(testing::AnyOf(0U, first.id)));
    EXPECT_EQ(list.materials()[0].properties.find("shader")->text, "water");
    own->metallic = 1;
    collect();
    EXPECT_EQ(list.materials()[0].id, own_id);
}

TEST_F(DrawLists, PreviousMatricesAreThoseOfTheLastFrame) {
    const auto previous_x = [this](InstanceId id) {
        collect();
        return list.previous_matrices()[std::ranges::find(list.instances(), id) - list.instances().begin()][3].x;
    };
    const InstanceId group = scene.add_group();
    const InstanceId moving = add("cube.obj", {{1, 0, 0}});
    const InstanceId replaced = add("cube.obj", {{-1, 0, 0}});
    ASSERT_TRUE(scene.set_parent(moving, group));
    collect();
    EXPECT_THAT(list.previous_matrices(), IsEmpty());

    scene.end_frame();
    scene.set_transform(group, {{2, 0, 0}});
    scene.remove(replaced);
    const InstanceId newcomer = add("cube.obj", {{-3, 0, 0}});
    EXPECT_EQ(previous_x(moving), 1);
    EXPECT_EQ(previous_x(newcomer), -3);
    scene.end_frame();
    scene.set_transform(group, {{0, 0, 0}});
    EXPECT_EQ(previous_x(moving), 3);
    scene.forget_motion(group);
    EXPECT_EQ(previous_x(moving), 1);
}

TEST_F(DrawLists, PreviousBonesAndWeightsAreThoseOfTheLastFrame) {
    ASSERT_TRUE(scene.animator(add_arm("Bend")).play("Talk", {.layer = 1}));
    scene.update(0.25F);
    collect();
    const std::vector bones(list.bones().begin(), list.bones().end());
    const std::vector weights(list.morph_weights().begin(), list.morph_weights().end());
    scene.end_frame();
    scene.update(0.25F);
    collect();
    EXPECT_TRUE(std::ranges::equal(list.previous_bones(), bones));
    EXPECT_FALSE(std::ranges::equal(list.bones(), bones));
    EXPECT_THAT(list.previous_morph_weights(), testing::ElementsAreArray(weights));
    EXPECT_THAT(list.morph_weights(), Not(testing::ElementsAreArray(weights)));
}

TEST_F(DrawLists, MotionVectorsAllocateNothingInASteadyFrame) {
    if (!allocations()) {
        GTEST_SKIP() << "a sanitizer has the allocator";
    }
    add_arm("Bend");
    add("props/a.obj");
    std::size_t before = 0;
    for (int frame = 0; frame < 20; ++frame) {
        before = frame == 2 ? *allocations() : before;
        scene.update(0.1F);
        collect();
        scene.end_frame();
    }
    EXPECT_EQ(allocations(), before);
}

TEST(ClipSpaces, MapTheNearAndFarPlanesAndUpAsEachApiDoes) {
    const Camera camera{.field_of_view = 90, .near_distance = 1, .far_distance = 10};
    for (const auto& [space, near, up] :
         {std::tuple(ClipSpace::OpenGl, -1, 1), {ClipSpace::Direct3d, 0, 1}, {ClipSpace::Vulkan, 0, -1}}) {
        const auto projected = [matrix = camera.projection_matrix(space)](const glm::vec3& point) {
            const glm::vec4 clip = matrix * glm::vec4(point, 1);
            return glm::vec3(clip) / clip.w;
        };
        EXPECT_TRUE(is_near(projected({0, 1, -1}), {0, up, near}));
        EXPECT_TRUE(is_near(projected({0, 0, -10}), {0, 0, 1}));
    }
}

} // namespace
} // namespace kiln::test
