#include "support/small_project.hpp"

namespace kiln::test {
namespace {

class Cubes : public SmallProject {
protected:
    /// Each face's red is 40 times its number.
    void write_faces(const Words& names) const {
        for (std::size_t face = 0; face < names.size(); ++face) {
            write("art/sky/" + names[face],
                  png(paint(8, 8, [face](int, int) { return texel(40 * static_cast<int>(face), 0, 0); })));
        }
    }

    [[nodiscard]] std::vector<int> reds() const {
        const auto cube = open<Texture>("day.cube.ktex");
        std::vector<int> found(cube.face_count());
        for (std::size_t face = 0; face < found.size(); ++face) {
            found[face] = std::to_integer<int>(cube.mip(cube.mip_count() - 1, face).data[0]);
        }
        return found;
    }

    const std::string rule = "[[cube]]\nname = 'day'\nformat = 'rgba8'\n";
    const Words short_names = {"px.png", "nx.png", "py.png", "ny.png", "pz.png", "nz.png"};
};

TEST_F(Cubes, OrdersFacesByTheirNamesOrAsTheyAreListed) {
    for (const Words& names :
         {short_names,
          {"PosX.png", "NegX.png", "PosY.png", "NegY.png", "PosZ.png", "NegZ.png"},
          {"a_right.png", "a_left.png", "a_up.png", "a_down.png", "a_front.png", "a_back.png", "setup.png"},
          {"skyright.png", "skyleft.png", "skyup.png", "skydown.png", "skyfront.png", "skyback.png"},
          {"sky_pos_x.png", "sky_neg_x.png", "sky+y.png", "sky-y.png", "z_pos.png", "z_neg.png"}}) {
        std::filesystem::remove_all(path("art/sky"));
        write_faces(names);
        write("art/kiln.toml", rule + "match = 'sky/*'");
        build();
        EXPECT_THAT(reds(), ElementsAre(0, 40, 80, 120, 160, 200)) << names[0];
    }
    write_faces({"f.png", "e.png", "d.png", "c.png", "b.png", "a.png"});
    write("art/kiln.toml",
          rule + "faces = ['sky/a.png', 'sky/b.png', 'sky/c.png', 'sky/d.png', 'sky/e.png', 'sky/f.png']");
    build();
    EXPECT_THAT(reds(), ElementsAre(200, 160, 120, 80, 40, 0));
}

TEST_F(Cubes, OneImageIsAPanorama) {
    write("art/sky/all.png", png(paint(64, 32, [](int, int y) { return y < 16 ? red : blue; })));
    for (const char* key : {"match", "panorama"}) {
        write("art/kiln.toml", rule + key + " = 'sky/all.png'");
        build();
        EXPECT_TRUE(open<Texture>("day.cube.ktex").is_prefiltered());
        EXPECT_THAT(reds(),
                    ElementsAre(testing::_, testing::_, testing::Gt(200), testing::Lt(150), testing::_, testing::_));
    }
    write("art/sky/all.png", png(four_colors(8)));
    EXPECT_THAT(rebuild().outcome.err, HasSubstr("a panorama must be twice as wide as it is high"));
    write("art/kiln.toml", rule + "panorama = 'all.png'");
    EXPECT_THAT(rebuild().outcome.err, HasSubstr("the panorama 'all.png' of the cube 'day' matches 0 images"));
}

TEST_F(Cubes, IsCookedAgainWithAFaceAndKeptWhenOneIsWrong) {
    write_faces(short_names);
    write("art/kiln.toml", rule + "match = 'sky/*'");
    build();
    EXPECT_THAT(rebuild().with("built"), IsEmpty());
    write("art/sky/ny.png", png(paint(8, 8, [](int, int) { return red; })));
    EXPECT_THAT(rebuild().with("built"), ElementsAre("day"));
    EXPECT_EQ(kiln({"verify", "out", "--source", "art"}).status, 0);

    write("art/sky/ny.png", png(four_colors(4)));
    EXPECT_THAT(rebuild().outcome.err, AllOf(HasSubstr("art/sky/ny.png: error"), HasSubstr("squares of one size")));
    write("art/sky/bottom.png", png(four_colors(8)));
    EXPECT_THAT(rebuild().outcome.err, AllOf(HasSubstr("kiln.toml:1: error"), HasSubstr("two images")));
    std::filesystem::remove(path("art/sky/ny.png"));
    std::filesystem::remove(path("art/sky/bottom.png"));
    const Outcome outcome = rebuild().outcome;
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("ends in negy"));
    EXPECT_THAT(reds(), ElementsAre(0, 40, 80, 255, 160, 200));
}

} // namespace
} // namespace kiln::test
