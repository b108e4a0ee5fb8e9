#include "support/game.hpp"
#include "support/levels.hpp"

namespace kiln::test {
namespace {

class BlenderAddOn : public Game {
protected:
    void SetUp() override {
        KILN_NEEDS_POSIX("a shell")
        if (run({"sh", "-c", "command -v blender"}).status != 0) {
            GTEST_SKIP() << "it needs Blender";
        }
    }

    /// The script's one argument is the kiln program.
    Outcome run_script(const std::string& name) {
        // Blender looks for its Python along the PATH.
        return run({"sh", "-c", R"(blender=$(command -v blender); PATH=${blender%/*}:$PATH exec blender "$@")", "sh",
                    "--background", "--factory-startup", "--python-exit-code", "1", "--python",
                    std::string(KILN_SOURCE_DIR) + "/tests/tools/blender/" + name, "--", KILN_PROGRAM});
    }
};

Box bounds_of_vertices(World& world, InstanceId id) {
    Geometry geometry;
    EXPECT_TRUE(world.scene().geometry(id, geometry));
    Box box;
    for (const Geometry::Part& part : geometry.parts) {
        const VertexStream positions = *part.mesh->find_stream(Attribute::Position);
        for (std::size_t vertex = 0; vertex < part.mesh->vertex_count(); ++vertex) {
            box.add(glm::vec3(part.matrix * glm::vec4(glm::vec3(positions[vertex]), 1.0F)));
        }
    }
    return box;
}

TEST_F(BlenderAddOn, EachFormatGivesWhatTheSceneHeldAsFarAsItCanSayIt) {
    const Outcome outcome = run_script("round_trip.py");
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr(" values agree"));
}

TEST_F(BlenderAddOn, TheCookedLevelHasEachThingWhereTheSceneHasIt) {
    const std::string own = "# Mine.\n[objects]\nWedge = 'cube.obj'\n\n[[place]]\nobject = 'Wedge'\n";
    write("art/scene.level.toml", own);
    const Outcome outcome = run_script("export_scene.py");
    ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_THAT(read("art/scene.level.toml"), testing::StartsWith(own));
    EXPECT_THAT(names_in("art/scene_meshes"),
                ElementsAre("Wedge_2.fbx", "exported.json", "repeated.fbx", "sheared.fbx", "word.fbx"));

    build();
    World world = load_world(cache, "scene.level.toml");
    const Level& level = *world.level();
    const nlohmann::json wanted = nlohmann::json::parse(read("bounds.json"));
    ASSERT_EQ(wanted.size(), 7U);
    EXPECT_EQ(level.count(LevelList::Placements), wanted.size() + 2) << "with the cube and the marker";
    for (const auto& [name, numbers] : wanted.items()) {
        const Box box = bounds_of_vertices(world, world.scene().find(name));
        for (int axis = 0; axis < 3; ++axis) {
            EXPECT_NEAR(box.min[axis], numbers[axis].get<double>(), 1e-3) << name;
            EXPECT_NEAR(box.max[axis], numbers[axis + 3].get<double>(), 1e-3) << name;
        }
    }
    EXPECT_FALSE(level.object(level.find(LevelList::Objects, "Wedge_2").value()).solid);
    EXPECT_EQ(level.number(level.find(LevelList::Placements, "plain \"one\"").value(), "loot"), 7);
    EXPECT_EQ(level.placement(level.find(LevelList::Placements, "marker").value()).transform.translation,
              glm::vec3(0, 0, -6));
}

} // namespace
} // namespace kiln::test
