#include "support/game.hpp"
#include "support/levels.hpp"

namespace kiln::test {
namespace {

/// Flat ground 16 metres wide around the origin, with 16 texels a metre.
class Baking : public Game {
protected:
    Baking() {
        write("art/land.png", height_png(2, 2, [](int, int) { return 0; }));
    }

    /// With the sun's light going towards +X.
    void bake(double elevation, double softness, const std::string& more, const Words& flags = {}) {
        write("art/a.level.toml",
              fmt::format("terrain = {{ heightmap = 'land.png', size = [16, 4, 16], shadow_size = 256 }}\n"
                          "sun = {{ direction = [{}, {}, 0], softness = {} }}\n{}",
                          std::cos(glm::radians(elevation)), -std::sin(glm::radians(elevation)), softness, more));
        build(flags);
        map = decoded(open<Texture>("a.level.toml.shadows.ktex"));
    }

    [[nodiscard]] double light_at(double x, double z, std::size_t channel = 0) const {
        return map.texels.at(static_cast<std::size_t>((z + 8) * 16) * 256 +
                             static_cast<std::size_t>((x + 8) * 16))[channel] /
               255.0;
    }

    /// Metres of shadow on the line z = 0 from there on.
    [[nodiscard]] double shadow_from(double x, std::size_t channel = 0) const {
        double length = 0;
        for (int texel = static_cast<int>(x * 16); texel < 128; ++texel) {
            length += (1 - light_at(texel / 16.0, 0, channel)) / 16;
        }
        return length;
    }

    const std::string pole = "objects.cube = 'cube.obj'\n" + placed("cube", {-5.5, 0, -0.5}, "scale = [0.5, 3, 1]");
    Image map;
};

TEST_F(Baking, APolesShadowIsAsLongAsTheSunsAngleGives) {
    for (const double elevation : {20.0, 45.0, 70.0}) {
        bake(elevation, 0.5, pole);
        EXPECT_NEAR(shadow_from(-5), 3 / std::tan(glm::radians(elevation)), 0.07) << elevation;
        EXPECT_EQ(light_at(-4.5, 0.7), 1);
        EXPECT_EQ(light_at(-6, 0), 1);
    }
}

TEST_F(Baking, AnEdgeIsSofterTheFartherItIsFromWhatCastsIt) {
    bake(20, 2, pole);
    const auto blur_at = [this](double x) {
        int count = 0;
        for (int texel = 0; texel < 32; ++texel) {
            count += std::abs(light_at(x, texel / 16.0) - 0.5) < 0.48 ? 1 : 0;
        }
        return count / 16.0;
    };
    EXPECT_LT(blur_at(-4.8), 0.13);
    EXPECT_NEAR(blur_at(1), 2 * 6 / std::cos(glm::radians(20.0)) * std::tan(glm::radians(2.0)), 0.13);
}

TEST_F(Baking, HillsCastShadowsAndAPlacementRestsOnThem) {
    write("art/land.png", height_png(65, 2, [](int x, int) { return x <= 16 ? 32768 : 0; }));
    bake(30, 0, "objects.cube = 'cube.obj'\n" + placed("cube", {-7, 0.5, 5}, "on_ground = true"));
    EXPECT_NEAR(shadow_from(-8), 2 / std::tan(glm::radians(30.0)), 0.12);
    EXPECT_NEAR(open<Level>("a.level.toml.klevel").placement(0).transform.translation.y, 2.5, 1e-3);
}

TEST_F(Baking, LightFallsThroughACutOutsHolesAndPastWhatCastsNone) {
    write("art/leaf.png", png(paint(16, 16, [](int x, int) { return texel(0, 99, 0, x < 8 ? 255 : 0); })));
    write("art/leaf.mtl", "newmtl paint\nmap_Kd leaf.png\n");
    write("art/leaf.obj", painted_quad("leaf.mtl"));
    write("art/embedded.fbx", textured_fbx("leaf.png", read("art/leaf.png")).binary());
    const std::string lying = "rotation = [90, 0, 0]\nscale = 2";
    bake(90, 0,
         "[objects]\nleaf = 'leaf.obj'\nembedded = 'embedded.fbx'\nghost = { model = 'cube.obj', shadows = false }\n" +
             placed("leaf", {0, 1, 0}, lying) + placed("embedded", {0, 1, 3}, lying) + placed("ghost", {4, 1, 0}));
    for (const double z : {1.0, 4.0}) {
        EXPECT_EQ(light_at(0.5, z), 0);
        EXPECT_EQ(light_at(1.5, z), 1);
    }
    EXPECT_EQ(light_at(4.5, 0.5), 1);
}

TEST_F(Baking, ALampCastsItsOwnShadows) {
    bake(90, 0, pole + "[[light]]\nposition = [-7, 6, 0]\nrange = 30\nradius = 0.1");
    EXPECT_NEAR(shadow_from(-5, 1), 2, 0.07);
    EXPECT_EQ(shadow_from(-4.9), 0);
}

TEST_F(Baking, GivesTheSameBytesOnAnyNumberOfThreads) {
    write("art/land.png", height_png(17, 17, [](int x, int z) { return (x * 7919 + z * z * 977) % 9000; }));
    bake(25, 3, pole + "[[light]]\nposition = [0, 2, 0]", {"-j", "1"});
    EXPECT_EQ(files_in("out"), clean_build({"-j", "5"}));
}

} // namespace
} // namespace kiln::test
