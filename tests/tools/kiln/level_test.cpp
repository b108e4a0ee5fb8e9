#include "support/game.hpp"
#include "support/levels.hpp"

namespace kiln::test {
namespace {

constexpr auto level_name = "levels/a.level.toml";

class Levels : public Game {
protected:
    Levels() {
        write("art/maps/land.png", height_png(3, 3, [](int x, int) { return 30000 * x; }));
        write("art/maps/grass.png", plain_png(green));
        for (const char* face : {"px", "nx", "py", "ny", "pz", "nz"}) {
            write(fmt::format("art/sky/{}.png", face), plain_png(blue));
        }
        write("art/kiln.toml", rules);
        set_level(text);
    }

    void set_level(const std::string& content) const { write(std::string("art/") + level_name, content); }

    std::string error_of(const std::string& content) const {
        set_level(content);
        const Outcome outcome = kiln({"build", "art", "-o", "out"});
        EXPECT_EQ(outcome.status, 1) << content;
        return outcome.err;
    }

    const std::string rules = "cube = [{ name = 'day', match = 'sky/*' }]\n";
    const std::string text =
        "[objects]\n"
        "sign = { model = '../props/a.obj', solid = false, properties = { worth = 5, kind = 'wood' } }\n"
        "[terrain]\n"
        "heightmap = '../maps/land.png'\n"
        "size = [8, 1, 8]\n"
        "shadow_size = 16\n"
        "layer = [{ texture = '..\\Maps\\GRASS.png' }]\n"
        "[sky]\n"
        "cube = 'day'\n"
        "[[place]]\n"
        "object = 'sign'\n"
        "name = 'first'\n"
        "position = [1, 2, 3]\n"
        "rotation = 90\n"
        "scale = 2\n"
        "properties.worth = 7\n"
        "[[place]]\n"
        "name = 'start'\n"
        "[[light]]\n"
        "position = [0, 3, 0]\n"
        "color = '#ff8000'\n"
        "intensity = 2\n";
};

TEST_F(Levels, LoadAsTheyWereWritten) {
    build();
    World world = load_world(cache, level_name);
    const InstanceId sign = world.scene().find("first");
    EXPECT_EQ(world.placement(sign), 0U);
    EXPECT_LT(glm::distance(world.scene().bounds(sign)->min, glm::vec3(1, 2, 1)) +
                  glm::distance(world.scene().bounds(sign)->max, glm::vec3(1, 4, 3)),
              1e-3);
    EXPECT_EQ(world.level()->property(0, "worth")->numbers[0], 7);
    EXPECT_EQ(world.level()->property(0, "kind")->text, "wood");
    EXPECT_FALSE(world.scene().model(world.scene().find("start")));
    EXPECT_LT(glm::distance(world.environment().lights.at(0).color, glm::vec3(2, 2 * 0.21586F, 0)), 1e-4);
    EXPECT_EQ(world.environment().sky.cube->face_count(), 6U);
    EXPECT_FALSE(world.raycast({{5, 3, 2.5F}, {-1, 0, 0}}));
    EXPECT_EQ(world.raycast({{5, 3, 2.5F}, {-1, 0, 0}}, {layers::all})->instance, sign);
}

TEST_F(Levels, HaveTheLineOfEachMistake) {
    write("art/moves.fbx", Arm(false).file.binary());
    write("art/broken.obj", "f 1 2 3\n");
    const std::vector<std::array<std::string, 3>> cases = {
        {"object = 'sign'", "object = 'sing'",
         ":11: error: there is no object in [objects] named 'sing'; did you mean 'sign'?"},
        {"props/a.obj", "props/c.obj", ":2: error: '../props/c.obj' was not found"},
        {"../props/a.obj", "../../outside.obj", ":2: error: '../../outside.obj' was not found"},
        {"props/a.obj", "props/a.obj.kmodel", ":2: error: '../props/a.obj.kmodel' is a cooked file"},
        {"props/a.obj", "broken.obj", ":2: error: '../broken.obj' cannot be used"},
        {"props/a.obj'", "moves.fbx', shadows = false", ":2: error: 'moves.fbx' has no mesh"},
        {"props/a.obj", "moves.fbx", ":2: error: 'moves.fbx' has no mesh"},
        {"land.png", "sea.png", ":4: error: '../maps/sea.png' was not found"},
        {"size = [8, 1, 8]", "size = [8, 0, 8]", ":5: error: 'size' must be [x, y, z]"},
        {"cube = 'day'", "cube = 'night'", ":9: error: 'night' is not cooked as a cube"},
        {"position = [1, 2, 3]", "position = [1, nan, 3]", ":13: error: 'position' must be"},
        {"rotation = 90", "rotaton = 90", ":14: error: 'rotaton' is an unknown key here; did you mean 'rotation'?"},
        {"scale = 2", "<<<<<<< HEAD", ":15: error: this is not valid TOML"},
        {"intensity = 2", "[[portal]]\nfrom = 'hall'\nposition = [0, 0, 0]\nsize = [1, 1]",
         ":23: error: there is no room named 'hall'"},
        {"intensity = 2", "[[emitter]]\non = 'first'\ntag = 'hand'",
         ":24: error: ../props/a.obj has no tag or node 'hand'"}};
    write("outside.obj", obj(cube()));
    for (const auto& [right, wrong, message] : cases) {
        EXPECT_THAT(error_of(replaced(text, right, wrong)), HasSubstr("a.level.toml" + message));
        EXPECT_FALSE(std::filesystem::exists(path("out/levels")));
    }
}

TEST_F(Levels, HaveAWarningForWhatIsHardlyMeant) {
    const std::string room = "room = [{ name = 'a', size = [8, 4, 8] }]\n";
    for (const auto& [entry, words] : std::map<std::string, std::string>{
             {"[fog]\nstart = 5", "no fog"},
             {"sun.direction = [0, 1, 0]", "y below 0"},
             {"[[place]]\non_ground = true", "no terrain under it"},
             {"[[emitter]]\nduration = 1\nbursts = [[1, 5]]", "never comes"},
             {"[[portal]]\nto = 'a'\nposition = [0, 0, 40]\nsize = [1, 2]", "not in a side"},
             {"[[portal]]\nto = 'a'\nposition = [4, 0, 0]\nsize = [1, 2]", "not in a side"}}) {
        set_level(room + entry);
        EXPECT_THAT(build(),
                    AllOf(HasSubstr("a.level.toml:2: warning: "), HasSubstr(words), HasSubstr("[level-doubt]")));
    }
    set_level(room + "[[portal]]\nto = 'a'\nposition = [4.3, 0, 0]\nrotation = 90\nsize = [1, 2]");
    EXPECT_EQ(build(), "");
}

TEST_F(Levels, AreBuiltFromAFolderBelowTheSourceFolder) {
    Background(path("art/levels"), {KILN_PROGRAM, "build", "..", "-o", "../../out"}, "../../said.txt",
               "../../errors.txt")
        .wait();
    EXPECT_EQ(read("errors.txt"), "");
    EXPECT_EQ(files_in("out"), clean_build());
}

TEST_F(Levels, AreCookedAgainWhenWhatTheyUseChanges) {
    build();
    const auto built_after = [this](const std::string& file, const std::string& content) {
        write("art/" + file, content);
        const Words built = rebuild().with("built");
        EXPECT_EQ(files_in("out"), clean_build());
        return std::count(built.begin(), built.end(), level_name) == 1;
    };
    EXPECT_FALSE(built_after("cube.obj", obj(art::quad())));
    EXPECT_FALSE(built_after("maps/grass.png", plain_png(red)));
    EXPECT_FALSE(built_after("kiln.toml", rules + "rule = [{ match = '**', lods = 2 }]"));
    EXPECT_TRUE(built_after("kiln.toml", rules + "rule = [{ match = 'props/a.obj', scale = 3 }]"));
    EXPECT_THAT(read("report.json"), HasSubstr("\"level\""));
    EXPECT_TRUE(built_after("props/a.obj", obj(cube())));
    EXPECT_TRUE(built_after("maps/land.png", height_png(2, 2, [](int, int z) { return 9 * z; })));
}

TEST_F(Levels, ThatFailKeepWhatTheyHadAndAllThatItNeeds) {
    build();
    std::filesystem::remove(path("art/props/a.obj"));
    std::filesystem::remove(path("art/props/b.obj"));
    EXPECT_THAT(error_of(text), HasSubstr("was not found"));
    EXPECT_EQ(kiln({"verify", "out"}).status, 0);
    EXPECT_TRUE(World::load(cache, std::string(level_name) + ".klevel"));
}

TEST_F(Levels, ArePackedWithOnlyWhatTheyNeed) {
    build({"--pack", "a.kpack", "--root", level_name});
    Mounts packed;
    ASSERT_TRUE(packed.add(path("a.kpack").string()));
    EXPECT_THAT(*packed.names(),
                ElementsAre("day.cube.ktex", "levels/a.level.toml.klevel", "levels/a.level.toml.shadows.ktex",
                            "maps/grass.png.ktex", "maps/land.png.height.ktex", "maps/wood.png.ktex",
                            "props/a.obj.0.kmesh", "props/a.obj.kmodel"));
    EXPECT_EQ(kiln({"verify", "a.kpack"}).status, 0);
}

TEST_F(Levels, AreTheSameFromShardsAndFromASharedCache) {
    for (const char* shard : {"1/3", "2/3", "3/3"}) {
        EXPECT_EQ(rebuild({"--cache", "cache", "--shard", shard}, "part").outcome.status, 0);
    }
    EXPECT_THAT(rebuild({"--cache", "cache"}).with("built"), IsEmpty());
    EXPECT_EQ(files_in("out"), clean_build());
}

TEST_F(Levels, AreInspectedAndCompared) {
    rebuild({}, "before");
    set_level(replaced(text, "[[place]]\nobject", placed("sign", {4, 0, 0}) + "[[place]]\nobject"));
    build();
    const auto facts = nlohmann::json::parse(kiln({"inspect", "out/levels/a.level.toml.klevel", "--json"}).out);
    EXPECT_EQ(facts["placements"][1]["translation"], nlohmann::json({1, 2, 3}));
    EXPECT_THAT(kiln({"diff", "before", "out"}).out,
                AllOf(HasSubstr("new placement 'sign at"), Not(HasSubstr("first"))));
    EXPECT_EQ(kiln({"convert", std::string("art/") + level_name, "-o", "flat"}).status, 2);
}

} // namespace
} // namespace kiln::test
