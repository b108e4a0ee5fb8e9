// What an artist checks an asset with: channels, light, textures, sheets of clips, and pages of changes.

#include "support/characters.hpp"
#include "support/gltf_file.hpp"
#include "tools/kiln-gl/pictures.hpp"

namespace kiln::test {
namespace {

class Review : public Pictures {
protected:
    /// A triangle of one metre that faces +Z, with a material that may use `image` as its texture 0.
    void write_triangle(const Json& material, const Image& image = four_colors(4)) const {
        GltfFile file;
        Json primitive = file.triangle();
        primitive["material"] = 0;
        file.add_mesh_node(primitive);
        file.json["materials"] = {material};
        file.json["textures"] = R"([{"source": 0}])"_json;
        file.json["images"] = {{{"bufferView", file.add_view(png(image))}, {"mimeType", "image/png"}}};
        write("art/triangle.glb", file.glb());
    }

    Image from_the_front(const std::string& file, const Words& flags) {
        Words words = {file, "--size", "90", "--yaw", "0", "--pitch", "0", "--background", "000000"};
        words.insert(words.end(), flags.begin(), flags.end());
        return render(words);
    }

    /// A pixel inside the triangle.
    Texel shown(const std::string& channel) {
        return from_the_front("art/triangle.glb", {"--show", channel}).texels[60 * 90 + 30];
    }

    /// The pictures of an HTML page, in order.
    std::vector<Image> pictures_in(const std::string& page) const {
        const std::string text = read(page);
        std::vector<Image> pictures;
        for (std::size_t at = text.find("base64,"); at != std::string::npos; at = text.find("base64,", at)) {
            constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
            std::string bytes;
            std::size_t bits = 0;
            int count = 0;
            for (at += 7; digits.find(text[at]) != std::string_view::npos; ++at) {
                bits = bits << 6 | digits.find(text[at]);
                if (count += 6; count >= 8) {
                    count -= 8;
                    bytes += static_cast<char>(bits >> count);
                }
            }
            pictures.push_back(pipeline::read_image(pipeline::as_bytes(bytes), {}));
        }
        return pictures;
    }

    static std::size_t pixels_of(const Image& image, std::size_t channel) {
        return static_cast<std::size_t>(std::ranges::count_if(image.texels, [channel](const Texel& pixel) {
            return pixel[channel] > 60 + std::max(pixel[(channel + 1) % 3], pixel[(channel + 2) % 3]);
        }));
    }
};

TEST_F(Review, EachChannelShowsTheMaterialsValue) {
    write_triangle(R"({"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 1, 1], "metallicFactor": 0.2,
                       "roughnessFactor": 0.6}, "emissiveFactor": [0, 0.5, 0], "occlusionTexture": {"index": 0}})"_json,
                   paint(4, 4, [](int, int) { return texel(100, 100, 100); }));
    EXPECT_THAT(shown("albedo"), is_about(encoded({0.5, 0.25, 1})));
    EXPECT_THAT(shown("emissive"), is_about(encoded({0, 0.5, 0})));
    EXPECT_THAT(shown("roughness"), is_about(texel(153, 153, 153)));
    EXPECT_THAT(shown("metallic"), is_about(texel(51, 51, 51)));
    EXPECT_THAT(shown("occlusion"), is_about(texel(100, 100, 100)));
    EXPECT_THAT(shown("normal"), is_about(texel(128, 128, 255)));
    EXPECT_THAT(shown("vertex-color"), is_about(white));
    // The picture's middle third spans 0.4 of the triangle, which fills 0.84 of it.
    const Texel uv = shown("uv");
    EXPECT_NEAR(uv[0], 255 * (0.5 - 14.5 / 90 / 0.84), 10);
    EXPECT_NEAR(uv[1], 255 * (0.5 + 15.5 / 90 / 0.84), 10);
}

TEST_F(Review, TexelDensityIsGreenAt512AndFollowsTheTiling) {
    const auto density = [this](int repeats) {
        Json material = R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})"_json;
        material["/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/scale"_json_pointer] = {
            repeats, repeats};
        write_triangle(material, four_colors(32));
        return shown("texel-density");
    };
    EXPECT_THAT(density(1), is_about(blue));
    EXPECT_THAT(density(16), is_about(green));
    EXPECT_THAT(density(64), is_about(texel(255, 255, 0)));
}

TEST_F(Review, SkinWeightsGiveEachJointAHue) {
    write("art/arm.fbx", Arm().file.binary());
    const Image image = from_the_front("art/arm.fbx", {"--show", "skin-weights"});
    const Texel top = image.texels[12 * 90 + 45];
    const Texel foot = image.texels[78 * 90 + 45];
    EXPECT_GT(std::abs(top[0] - foot[0]) + std::abs(top[1] - foot[1]) + std::abs(top[2] - foot[2]), 150);
    EXPECT_THAT(from_the_front("art/cube.obj", {"--show", "skin-weights"}).texels[45 * 90 + 45],
                is_about(encoded(glm::dvec3(0.2))));
}

TEST_F(Review, ALodsErrorIsBlueForTheFullModelAndWarmerForACoarseOne) {
    convert("ball.obj", obj(art::sphere(1, 16, 32)));
    const Image full = from_the_front("out/ball.obj.kmodel", {"--show", "lod-error", "--lod", "0"});
    EXPECT_GT(pixels_of(full, 2), covered(full) * 8 / 10);
    EXPECT_EQ(pixels_of(full, 0) + pixels_of(full, 1), 0U);
    const Image coarse = from_the_front("out/ball.obj.kmodel", {"--show", "lod-error", "--lod", "4"});
    EXPECT_GT(pixels_of(coarse, 0) + pixels_of(coarse, 1), covered(coarse) / 10);
}

TEST_F(Review, PolishedMetalReflectsLampsAndDarkWallsInTheDefaultLight) {
    write("art/ball.obj", art::obj_text({{"ball", art::sphere(1, 32, 64), "steel"}}, "ball.mtl"));
    write("art/ball.mtl", "newmtl steel\nKd 1 1 1\nPm 1\nPr 0.05\n");
    const Image image = render({"art/ball.obj", "--size", "90", "--background", "transparent"});
    const auto count = [&image](int least, int most) {
        return std::ranges::count_if(
            image.texels, [=](const Texel& pixel) { return pixel[3] == 255 && pixel[1] >= least && pixel[1] <= most; });
    };
    EXPECT_GT(count(230, 255), count(0, 255) / 20);
    EXPECT_GT(count(0, 110), count(0, 255) / 20);
}

TEST_F(Review, APanoramaIsASkyThatCanBeTurnedAndExposed) {
    write("sky.png",
          png(paint(64, 32, [](int x, int) { return x >= 16 && x < 48 ? texel(100, 0, 0) : texel(0, 100, 0); })));
    // The camera looks along +X, where the middle of a panorama is.
    const auto corner = [this](const Words& flags) {
        Words words = {"art/cube.obj", "--sky", "sky.png", "--size", "40", "--yaw", "270", "--pitch", "0"};
        words.insert(words.end(), flags.begin(), flags.end());
        return render(words).texels[0];
    };
    EXPECT_THAT(corner({}), is_about(texel(100, 0, 0)));
    EXPECT_THAT(corner({"--sky-rotation", "180"}), is_about(texel(0, 100, 0)));
    // 100 is 0.1274 in linear light.
    EXPECT_THAT(corner({"--exposure", "1"}), is_about(encoded({0.2548, 0, 0})));
}

TEST_F(Review, ATextureIsRenderedByMipAndChannel) {
    convert("map.png", png(four_colors(8)), {"--format", "rgba8"});
    EXPECT_EQ(render({"out/map.png.ktex"}).texels, four_colors(8).texels);
    EXPECT_THAT(render({"out/map.png.ktex", "--show", "green"}).texels[7], is_about(white, 0));
    EXPECT_THAT(render({"out/map.png.ktex", "--show", "green"}).texels[0], is_about(texel(0, 0, 0), 0));
    EXPECT_EQ(render({"out/map.png.ktex", "--mip", "2"}).width, 2U);
    EXPECT_EQ(render({"art/map.png", "--format", "rgba8", "--use", "data"}).texels, four_colors(8).texels);
    write("art/kiln.toml", "max_size = 4");
    EXPECT_EQ(render({"art/map.png"}).width, 4U);
    EXPECT_THAT(kiln({"inspect", "art/map.png"}).err, HasSubstr("is cooked as a colour"));
}

TEST_F(Review, ASheetOfClipsDrawsEachClip) {
    write("art/arm.fbx", shaped_arm().file.binary());
    render({"art/arm.fbx", "--sheet", "clips", "--size", "200"});
    EXPECT_EQ(counts["triangles"], 2 * 12);
    // In its last frame, `Talk` has hidden the column.
    render({"art/arm.fbx", "--sheet", "clips", "--frames", "3", "--size", "200"});
    EXPECT_EQ(counts["triangles"], 5 * 12);
}

TEST_F(Review, OneSourceFollowsTheKilnTomlAboveIt) {
    write("art/kiln.toml", "[[rule]]\nmatch = 'props/ball.obj'\nlods = 2\n");
    write("art/props/ball.obj", obj(art::sphere(1, 16, 32)));
    EXPECT_EQ(Json::parse(kiln({"inspect", "art/props/ball.obj", "--json"}).out)["lods"].size(), 2U);
    render({"art/props/ball.obj", "--sheet", "lods", "--size", "200"});
    EXPECT_EQ(counts["instances"], 2);
}

TEST_F(Review, MistakesAreNamed) {
    write("art/arm.fbx", Arm().file.binary());
    write("faces/up.png", plain_png(blue));
    build();
    for (const auto& [words, status, said] : std::vector<std::tuple<Words, int, std::string>>{
             {{"out/arm.fbx.kmodel", "--clip", "Bent"}, 1, "[no-such-clip]"},
             {{"out/cube.obj.kmodel", "--sky", "faces"}, 1, "which is which face"},
             {{"out/cube.obj.kmodel", "--sky", "faces/up.png"}, 1, "twice as wide"},
             {{"out/props/a.obj.kmodel", "--show", "lod-error"}, 1, "only one LOD"},
             {{"out/cube.obj.kmodel", "--show", "red"}, 2, "is for a texture"},
             {{"out/maps/wood.png.ktex", "--show", "uv"}, 2, "is for a model"},
             {{"out/maps/wood.png.ktex", "--mip", "20"}, 1, "no mip 20"}}) {
        Words call = {"render", "-o", "picture.png"};
        call.insert(call.end(), words.begin(), words.end());
        const Outcome outcome = kiln(call);
        EXPECT_EQ(outcome.status, status) << said;
        EXPECT_THAT(outcome.err, HasSubstr(said));
    }
    const Outcome help = run({KILN_BARROW, "--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr("barrow"));
}

TEST_F(Review, ThePageOfChangesShowsATextureAndItsModelsBeforeAndAfter) {
    write("art/maps/wood.png", plain_png(red));
    rebuild({}, "old");
    write("art/maps/wood.png", plain_png(green));
    write("art/b&c.obj", obj(cube()));
    build();
    EXPECT_EQ(kiln({"diff", "old", "out", "--html", "changes.html"}).status, 1);
    EXPECT_THAT(read("changes.html"), AllOf(HasSubstr("b&#38;c.obj.kmodel"), HasSubstr("it uses maps/wood.png.ktex")));
    // The new cube; and then before, after and the changed pixels of the texture and its two models.
    const std::vector<Image> pictures = pictures_in("changes.html");
    ASSERT_EQ(pictures.size(), 10U);
    for (const std::size_t before : {1, 4, 7}) {
        EXPECT_GT(pixels_of(pictures[before], 0), pictures[before].texels.size() / 5);
        EXPECT_GT(pixels_of(pictures[before + 1], 1), pictures[before].texels.size() / 5);
    }
    EXPECT_EQ(kiln({"diff", "out", "out", "--html", "changes.html"}).status, 0);
    EXPECT_THAT(pictures_in("changes.html"), IsEmpty());
}

TEST_F(Review, ThePageOfChangesShowsEachFaceOfACubeAndALevelThatUsesIt) {
    write("art/kiln.toml", "[[cube]]\nname = 'sky'\nmatch = 'sky/*.png'\n");
    write("art/a.level.toml", "sky.cube = 'sky'\n");
    for (const char* face : {"px", "nx", "py", "ny", "pz", "nz"}) {
        write(fmt::format("art/sky/{}.png", face), plain_png(blue));
    }
    rebuild({}, "old");
    write("art/sky/py.png", plain_png(red));
    build();
    EXPECT_EQ(kiln({"diff", "old", "out", "--html", "changes.html"}).status, 1);
    const std::vector<Image> pictures = pictures_in("changes.html");
    ASSERT_EQ(pictures.size(), 6U);
    EXPECT_EQ(pixels_of(pictures[1], 0), pictures[1].texels.size() / 12);
    EXPECT_THAT(kiln({"diff", "art/cube.obj", "art/props/a.obj", "--html", "changes.html"}).err,
                HasSubstr("is a source"));
}

TEST_F(Review, TheReportGivesALargeSizeInPlainDigits) {
    write("only/land.obj", "v 0 0 0\nv 17500 0 0\nv 0 0.25 640\nf 1 2 3\n");
    EXPECT_EQ(kiln({"build", path("only").string(), "-o", path("out").string()}).status, 0);
    EXPECT_EQ(kiln({"report", path("out").string(), "-o", "report.html"}).status, 0);
    EXPECT_THAT(read("report.html"), HasSubstr("17500 × 0.25 × 640 m"));
}

TEST_F(Review, TheReportShowsANormalMapAsItsSourceAndHoldsNoPathOfTheMachine) {
    write("only/flat.png", plain_png(texel(128, 128, 255)));
    write("only/kiln.toml", "[[rule]]\nmatch = 'flat.png'\nuse = 'normal'\n");
    write("only/broken.obj", "f 1 2 3\n");
    EXPECT_EQ(kiln({"build", path("only").string(), "-o", path("out").string()}).status, 1);
    EXPECT_EQ(kiln({"report", path("out").string(), "-o", "report.html"}).status, 0);
    EXPECT_THAT(pictures_in("report.html").at(0).texels[0], is_about(texel(128, 128, 255)));
    EXPECT_THAT(read("report.html"),
                AllOf(HasSubstr("broken.obj:1"), Not(HasSubstr(path("a").parent_path().filename().string()))));
}

} // namespace
} // namespace kiln::test
