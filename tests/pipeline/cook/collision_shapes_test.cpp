#include "kiln/world.hpp"
#include "make_art/obj_text.hpp"
#include "support/game.hpp"

namespace kiln::test {
namespace {

class CollisionShapes : public Game {
protected:
    /// Cooks a unit cube named Crate, with other meshes beside it.
    Model cook(const std::vector<std::pair<std::string, Shape>>& others, const Words& flags = {}) {
        FbxFile file;
        file.add_mesh("Crate", cube());
        for (const auto& [name, shape] : others) {
            file.add_mesh(name, shape);
        }
        write("art/crate.fbx", file.binary());
        build(flags);
        return model("crate.fbx");
    }

    static double volume_of(const CollisionShape& shape) {
        double volume = 0;
        for (std::size_t at = 0; at < shape.indices.size(); at += 3) {
            volume +=
                glm::determinant(glm::dmat3(shape.vertices[shape.indices[at]], shape.vertices[shape.indices[at + 1]],
                                            shape.vertices[shape.indices[at + 2]]));
        }
        return volume / 6;
    }

    /// The height at which a ray from above hits, or -1.
    static float height_at(World& world, float x) {
        const std::optional<Hit> hit = world.raycast({{x, 10, 0.5F}, {0, -1, 0}});
        return hit ? 10 - hit->distance : -1;
    }

    const Shape tall = art::box({2, 0, 0}, {3, 4, 1});
};

TEST_F(CollisionShapes, NamesOfUnrealAndGodotMakeShapes) {
    using enum ShapeKind;
    for (const auto& [name, kind, drawn] : {std::tuple("UCX_Crate_01", Hull, false),
                                            {"ucx_crate", Hull, false},
                                            {"props:UBX_Crate", Box, false},
                                            {"Wall-colonly", Mesh, false},
                                            {"Wall_colonly.001", Mesh, false},
                                            {"Wall-convcolonly", Hull, false},
                                            {"Wall-col", Mesh, true},
                                            {"Wall-convcol", Hull, true}}) {
        SCOPED_TRACE(name);
        const Model crate = cook({{name, tall}});
        EXPECT_FALSE(crate.collides_as_drawn());
        EXPECT_EQ(crate.lod(0).triangles, drawn ? 24U : 12U);
        EXPECT_EQ(crate.bounds().max.y, drawn ? 4 : 1);
        ASSERT_EQ(crate.collision_shape_count(), 1U);
        EXPECT_EQ(crate.collision_shape(0).kind, kind);
        EXPECT_EQ(crate.collision_shape(0).vertices.size(), 8U);
        EXPECT_NEAR(volume_of(crate.collision_shape(0)), 4, 1e-4);
    }
    for (const std::string name : {"Marble_col", "Protocol", "UCXtra", "my_UCX_thing"}) {
        EXPECT_TRUE(cook({{name, tall}}).collides_as_drawn()) << name;
    }
    EXPECT_TRUE(cook({{"UCX_Crate", tall}}, {"--drop-nodes", "UCX_*"}).collides_as_drawn());
}

TEST_F(CollisionShapes, EachLoosePieceIsAHullThatFacesOutEvenIfMirrored) {
    Shape two = tall;
    two.add(art::box({5, 0, 0}, {6, 1, 2}));
    FbxFile file;
    file.add_mesh("Crate", cube());
    file.set(file.add_mesh("UCX_Crate", two), "Lcl Scaling", -2, 1, 1);
    file.set(file.add_mesh("Wall-colonly", tall), "Lcl Scaling", 1, -3, 1);
    convert("crate.fbx", file.binary());
    const Model crate = model("crate.fbx");
    std::vector<double> volumes;
    volumes.reserve(crate.collision_shape_count());
    for (std::size_t index = 0; index < crate.collision_shape_count(); ++index) {
        volumes.push_back(std::round(volume_of(crate.collision_shape(index))));
    }
    EXPECT_THAT(volumes, testing::UnorderedElementsAre(8, 4, 12));
    EXPECT_EQ(crate.node_name(crate.collision_shape(0).node), "Crate");
}

TEST_F(CollisionShapes, BoxesSpheresAndCapsulesGetTheirSizesAlsoWhenTheirTurnIsFrozen) {
    const glm::dmat4 place = moved(5, 1, 0) * turned(2, 30);
    const Shape capsule =
        art::lathe({{0, -1.5}, {0.3536, -1.3536}, {0.5, -1}, {0.5, 1}, {0.3536, 1.3536}, {0, 1.5}}, 16);
    const Model crate = cook({{"UBX_Crate", art::box({-1, -2, -3}, {1, 2, 3}).transformed(place)},
                              {"USP_Crate", art::sphere(2, 8, 12).transformed(place)},
                              {"UCP_Crate", capsule.transformed(place)}});
    ASSERT_EQ(crate.collision_shape_count(), 3U);
    for (std::size_t index = 0; index < 3; ++index) {
        EXPECT_TRUE(is_near(crate.collision_shape(index).placement.translation, {5, 1, 0}, 0.02));
    }
    const glm::vec3 half = crate.collision_shape(0).half_size;
    EXPECT_NEAR(half.x * half.y * half.z, 6, 1e-3);
    EXPECT_NEAR(crate.collision_shape(1).half_size.x, 2, 0.02);
    const CollisionShape pill = crate.collision_shape(2);
    EXPECT_NEAR(pill.half_size.x, 0.5, 0.01);
    EXPECT_NEAR(pill.half_size.y, 1, 0.02);
    EXPECT_NEAR(std::abs(glm::dot(pill.placement.rotation * glm::vec3(0, 1, 0), glm::vec3(place[1]))), 1, 1e-3);
}

TEST_F(CollisionShapes, ARuleMakesABoxAHullALodsTrianglesOrNone) {
    const std::vector<std::pair<std::string, Shape>> parts = {{"Ball", art::sphere(3, 30, 40)}, {"UCX_Crate", tall}};
    EXPECT_TRUE(is_near(cook(parts, {"--collision", "box"}).collision_shape(0).half_size, {3, 3, 3}, 0.01));

    const Model hull = cook(parts, {"--collision", "hull", "--collision-vertices", "40"});
    ASSERT_EQ(hull.collision_shape_count(), 1U);
    EXPECT_EQ(hull.collision_shape(0).vertices.size(), 40U);
    // Euler's formula for a closed surface, and the volume of the sphere.
    EXPECT_EQ(hull.collision_shape(0).indices.size() / 3, 2 * 40U - 4);
    EXPECT_THAT(volume_of(hull.collision_shape(0)) / (36 * std::numbers::pi), AllOf(testing::Gt(0.75), testing::Lt(1)));

    const Model coarse = cook(parts, {"--collision", "mesh", "--collision-lod", "2"});
    std::size_t triangles = 0;
    for (std::size_t index = 0; index < coarse.collision_shape_count(); ++index) {
        triangles += coarse.collision_shape(index).indices.size() / 3;
    }
    EXPECT_EQ(triangles, coarse.lod(2).triangles);

    const Model none = cook(parts, {"--collision", "none"});
    EXPECT_FALSE(none.collides_as_drawn());
    EXPECT_EQ(none.collision_shape_count(), 0U);
}

TEST_F(CollisionShapes, AFlatHullIsAMillimetreThick) {
    EXPECT_NEAR(volume_of(cook({{"UCX_Crate", art::quad()}}).collision_shape(0)), 0.001, 1e-5);
}

TEST_F(CollisionShapes, AShapeFindsItsOwnerAmongCopiesAndLods) {
    FbxFile file;
    for (const char* side : {"Left", "Right"}) {
        const FbxFile::Id group = file.add_node(side);
        file.add_mesh("Door", cube(), group);
        file.add_mesh("UCX_Door", cube(), group);
    }
    for (const char* name : {"Wheel", "Wheel.001", "Gate_LOD0", "Crate_1", "Crate", "UCX_Wheel_01.001", "UCX_Gate",
                             "UCX_Crate_12", "UCX_Crate_LOD0_00", "UCX_Crate 2"}) {
        file.add_mesh(name, cube());
    }
    file.add_mesh("UCX_Wheel", cube(), file.add_mesh("Wheel.002", cube()));
    file.add_mesh("Wall-col (1)", cube());
    convert("all.fbx", file.binary());
    const Model all = model("all.fbx");
    Words owners(all.collision_shape_count());
    for (std::size_t index = 0; index < owners.size(); ++index) {
        const std::uint32_t node = all.collision_shape(index).node;
        owners[index] = all.node_name(all.parents()[node] < 0 ? node : all.parents()[node]);
    }
    EXPECT_THAT(owners, testing::UnorderedElementsAre("Left", "Right", "Wheel.001", "Gate_LOD0", "Crate", "Crate",
                                                      "Crate", "Wheel.002", "Wall-col (1)"));
}

TEST_F(CollisionShapes, ABoxAroundSeveralRootsFollowsOneThatKeepsStill) {
    FbxFile file;
    file.animate(file.add_take("Open", 0, 1), file.add_mesh("Lid", cube()), "Lcl Translation", 1, {{0, 0}, {1, 6}});
    file.add_mesh("Body", cube());
    convert("chest.fbx", file.binary(), {"--collision", "box"});
    EXPECT_EQ(model("chest.fbx").node_name(model("chest.fbx").collision_shape(0).node), "Body");
}

TEST_F(CollisionShapes, NoShapeIsLostInSilence) {
    FbxFile file;
    file.add_mesh("UCX_Fence", cube());
    file.add_mesh("UBX_Far", art::quad().transformed(moved(0, 0, 20'000)));
    file.add_mesh("UCX_Line", art::quad().transformed(scaled(1, 0, 1)));
    EXPECT_THAT(convert("bare.fbx", file.binary(), {"--collision", "hull"}), HasSubstr("'UCX_Line' has no area"));
    ASSERT_EQ(model("bare.fbx").collision_shape_count(), 2U);
    EXPECT_EQ(model("bare.fbx").collision_shape(1).vertices.size(), 8U);
    file.add_mesh("Fence", cube());
    convert("crate.fbx", file.binary());
    EXPECT_THAT(kiln({"export", "out/crate.fbx.kmodel", "-o", "crate.glb"}).err, HasSubstr("collision shapes"));
}

TEST_F(CollisionShapes, AWorldCollidesWithTheShapesAndNotWithWhatIsDrawn) {
    cook({{"UCX_Crate", tall}});
    World world(cache);
    const InstanceId id =
        world.scene().add(load<Model>("crate.fbx.kmodel"), {.translation = {10, 0, 0}, .scale = {1, 2, 1}});
    EXPECT_EQ(height_at(world, 10.5F), -1);
    EXPECT_NEAR(height_at(world, 12.5F), 8, 1e-4);
    EXPECT_EQ(world.raycast({{12.5F, 10, 0.5F}, {0, -1, 0}})->instance, id);

    cook({}, {"--collision", "none"});
    cache.reload();
    world.update(0);
    EXPECT_EQ(height_at(world, 10.5F), -1);
    EXPECT_EQ(height_at(world, 12.5F), -1);
}

TEST_F(CollisionShapes, AShapeMovesWithTheNodeThatItIsNamedAfter) {
    FbxFile file;
    const FbxFile::Id lift = file.add_mesh("Lift", cube());
    file.add_mesh("UCX_Lift_00", cube());
    file.animate(file.add_take("Rise", 0, 1), lift, "Lcl Translation", 1, {{0, 0}, {1, 6}});
    write("art/lift.fbx", file.binary());
    build();
    World world(cache);
    Animator& animator = world.scene().animator(world.scene().add(load<Model>("lift.fbx.kmodel")));
    ASSERT_TRUE(animator.bind(load<AnimationSet>("lift.fbx.kanim")) && animator.play("Rise"));
    world.update(0.5F);
    EXPECT_NEAR(height_at(world, 0.5F), 4, 2e-3);
}

} // namespace
} // namespace kiln::test
