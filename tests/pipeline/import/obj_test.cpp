#include "import/obj/geometry.hpp"
#include "support/dice.hpp"
#include "support/fixtures.hpp"
#include "support/importing.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

using namespace std::string_literals;

/// ASCII, and U+00E9 as its one Latin-1 byte, as UTF-16 or UTF-32.
std::string widened(const std::string& latin1, std::size_t size, bool big_endian, bool marked) {
    std::string wide;
    const auto put = [&](unsigned unit) {
        std::string bytes(size, '\0');
        bytes[big_endian ? size - 1 : 0] = static_cast<char>(unit);
        bytes[big_endian ? size - 2 : 1] = static_cast<char>(unit >> 8U);
        wide += bytes;
    };
    if (marked) {
        put(0xFEFF);
    }
    std::for_each(latin1.begin(), latin1.end(), [&](char letter) { put(static_cast<unsigned char>(letter)); });
    return wide;
}

/// The same text as people's tools save it. It must be UTF-8 whose only accent is é.
std::vector<std::string> as_people_save(const std::string& text) {
    const std::string latin1 = replaced(text, "é", "\xE9");
    std::vector<std::string> forms = {"\xEF\xBB\xBF" + text,           latin1,
                                      replaced(text, "\n", "\r\n"),    replaced(text, "\n", "  \t\n\n   "),
                                      text.substr(0, text.size() - 1), replaced(text, "\n", " # a comment\n")};
    for (int kind = 0; kind < 4; ++kind) {
        forms.push_back(widened(latin1, kind < 2 ? 2 : 4, kind % 2 == 1, true));
    }
    return forms;
}

class Obj : public Workspace {
protected:
    static constexpr const char* quad =
        "mtllib peinture.mtl\no Café\nv 0 0 0\nv 1.5 0 0\nv 1.5 -0.25 0\nv 0 -0.25 0\nvt 0 0\nvt 1 1\n"
        "vn 0 0 -1\nusemtl doré\nf 1/1/1 2/1/1 3/2/1 4/2/1\n";
    static constexpr const char* library = "newmtl doré\nKd 0.5 0.25 1\nd 0.5\nmap_Kd -s 2 2 éte.png\n";

    Obj() {
        write("art/peinture.mtl", library);
        write("art/éte.png", plain_png(red));
    }

    std::map<std::string, std::string> cooked(const std::string& text) const {
        std::filesystem::remove_all(path("out"));
        EXPECT_EQ(convert("quad.obj", text), "") << text;
        return files_in("out");
    }

    /// The only material of a quad with that library.
    Material material_of(const std::string& statements) {
        write("art/paints.mtl", "newmtl paint\n" + statements + "\n");
        said = convert("quad.obj", painted_quad("paints.mtl"));
        return models_.emplace_back(model("quad.obj")).material(0);
    }

    std::string said;

private:
    std::vector<Model> models_;
};

TEST_F(Obj, EveryEncodingAndLineEndGivesTheSameBytes) {
    const auto expected = cooked(quad);
    ASSERT_TRUE(expected.contains("éte.png.ktex"));
    std::vector<std::string> forms = as_people_save(quad);
    forms.insert(forms.end(), {replaced(quad, "\n", "\r"), replaced(quad, " ", "\t"), replaced(quad, " ", "  \\ \r\n "),
                               quad + "\x1A"s, "# C:\\art\\\n"s + quad, replaced(quad, "\nv ", "\nV\xC2\xA0"),
                               replaced(quad, "usemtl doré", "USEMTL DORE\u0301")});
    for (const std::string& form : forms) {
        EXPECT_TRUE(cooked(form) == expected) << form;
    }
    const std::string plain = read("art/peinture.mtl");
    forms = as_people_save(plain);
    forms.insert(forms.end(),
                 {replaced(plain, "\n", "\r"), replaced(plain, " ", " \t"), replaced(plain, "map_Kd", "MAP_KD"),
                  replaced(plain, "éte.png", "\"ÉTE.PNG\""), replaced(plain, "0.", "0,")});
    for (const std::string& form : forms) {
        write("art/peinture.mtl", form);
        EXPECT_TRUE(cooked(quad) == expected) << form;
    }
}

TEST_F(Obj, KilnTomlIsReadInEveryEncodingToo) {
    write("art/Café.obj", obj(cube()));
    const std::string rules = "[[rule]]\nmatch = ' CAFé.OBJ'\nscale = 2\nup = 'Y '\n";
    for (const std::string& form : as_people_save(rules)) {
        write("art/Kiln.TOML", form);
        EXPECT_EQ(build(), "");
        EXPECT_EQ(model("Café.obj").bounds().max, glm::vec3(2.0F)) << form;
    }
}

TEST_F(Obj, NumbersAndCornersMayBeWrittenInManyWays) {
    const auto expected = cooked(quad);
    for (const char* position : {"+1.5 -.25 0.", "15e-1 -25E-002 -0", "1,5 -0,25 0,0", "1.5, -0.25, 0",
                                 "1.5f -0.25f 0f", "1.5D0 -0.25 0 1.0"}) {
        EXPECT_TRUE(cooked(replaced(quad, "1.5 -0.25 0", position)) == expected) << position;
    }
    for (const char* face : {"-4/-2/-1 -3/-2/-1 -2/-1/-1 -1/-1/-1", "1 / 1 / 1  2 / 1 / 1  3 / 2 / 1  4 / 2 / 1",
                             "1/ 1/ 1 2/ 1/ 1 3/ 2/ 1 4/ 2/ 1", "1/1/ 2/1/ 3/2/ 4/2/", "1 2//1 3/2 4/2/0#Done"}) {
        EXPECT_TRUE(cooked(replaced(quad, "1/1/1 2/1/1 3/2/1 4/2/1", face)) == expected) << face;
    }
    for (const char* normal : {"1.#QNAN0 1.#QNAN0 -1.#IND00", "nan -nan(ind) NaN", "0 0 0", "inf 0 0"}) {
        EXPECT_TRUE(cooked(replaced(quad, "0 0 -1", normal)) == expected) << normal;
    }
}

TEST_F(Obj, SmoothingGroupsMakeTheNormals) {
    const std::string tent =
        "v 0 0 0\nv 0 0 1\nv 1 3 0\nv 1 3 1\nv 2 0 0\nv 2 0 1\nFIRST\nf 1 2 4 3\nSECOND\nf 3 4 6 5\n";
    for (const auto& [first, second, normals] :
         {std::tuple("s 1", "", 6U), {"s on", "s on", 6U}, {"s 1", "s 3", 8U}, {"s off", "s 0", 8U}, {"", "", 8U}}) {
        convert("tent.obj", replaced(replaced(tent, "FIRST", first), "SECOND", second));
        EXPECT_EQ(exported("tent.obj").normal_count(), normals) << first << ", " << second;
    }
}

TEST_F(Obj, ObjectsOrElseGroupsBecomeNodes) {
    const std::string points = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";
    convert("a.obj", points + "f 1 2 3\ng left arm\nf 1 2 4\ng Part #2\nf 1 3 4\ng left arm\nf 2 3 4\ng empty\n");
    EXPECT_THAT(node_names(model("a.obj")), ElementsAre("a", "left arm", "Part #2"));
    convert("b.obj", points + "o Body\ng one\nf 1 2 3\ng two\nf 1 2 4\n");
    EXPECT_THAT(node_names(model("b.obj")), ElementsAre("Body"));
    convert("c.obj", points + "o Rock\ng Rock_LOD0\nf 1 2 3\nf 1 2 4\ng Rock_LOD1\nf 1 2 4\n");
    EXPECT_EQ(model("c.obj").lod_count(), 2U);
}

TEST_F(Obj, VertexColoursSurviveInEachForm) {
    for (const char* points :
         {"v 0 0 0 1 0.2 0\nv 1 0 0\nv 0 1 0 0 0 1 0.5\n", "v 0 0 0 255 51 0\nv 1 0 0 255 255 255\nv 0 1 0 0 0 255\n",
          "v 0 0 0\nv 1 0 0\nv 0 1 0\n#MRGB ffff3300ffffffff\n#MRGB ff0000ff\n"}) {
        convert("a.obj", points + "f 1 2 3\n"s);
        const Exported result = exported("a.obj");
        EXPECT_TRUE(is_near(result.nearest({0, 0, 0}).color, {1, 0.2, 0})) << points;
        EXPECT_TRUE(is_near(result.nearest({1, 0, 0}).color, {1, 1, 1})) << points;
        EXPECT_TRUE(is_near(result.nearest({0, 1, 0}).color, {0, 0, 1})) << points;
    }
}

TEST_F(Obj, WhatIsDroppedIsNamed) {
    EXPECT_THAT(convert("a.obj",
                        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv nan 0 0\nl 1 2\nf -1 -2\nf 1/1 2/2 3/3\ncstype bspline\nsurf 0 1 "
                        "0 1 1 2 3\nwhat 1\n"),
                AllOf(HasSubstr("a.obj:5: warning: lines"), HasSubstr("a.obj:9: warning: NURBS"),
                      HasSubstr("a.obj:10: warning: 'what'")));
    EXPECT_EQ(exported("a.obj").triangles(), 1U);
}

TEST_F(Obj, FaultsAreRefusedWithTheirLine) {
    const std::string points = "v 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\n";
    for (const auto& [rest, message] : std::vector<std::pair<std::string, std::string>>{
             {"f 1 2 4\n", ":4: error: index out of range: a face uses vertex 4, but there are 3"},
             {"f 1 2 -4\nv 1 1 1\n", ":4: error: index out of range: a face uses vertex -4, but there are 3"},
             {"f 0 1 2\n", ":4: error: a face uses vertex 0"},
             {"f 1 2 99999999999999999999\n", "[obj-index]"},
             {"vt 0 0\nf 1/1 2/2 3/1\n", ":5: error: index out of range: a face uses UV 2, but there are 1"},
             {"f 1 2 3.5\n", ":4: error: '3.5' is not a face's corner"},
             {"v 1 two 3\nf 1 2 3\n", ":4: error: 'two' is not a number"},
             {"v1 2 3\nf 1 2 3\n", ":4: error: 'v1' needs a blank"},
             {"v nan 0 0\nf 1 2 4\n", ":4: error: a face uses this vertex, which is not a number"},
             {"f 1 2 3\nv 1 2", ":5: error: the file is cut short"},
             {"f 1 2 3\nf 1 2", ":5: error: the file is cut short"},
             {"", "[no-geometry]"}}) {
        EXPECT_THAT(refusal("bad.obj", points + rest), HasSubstr(message));
    }
}

TEST_F(Obj, LibrariesAreFoundHoweverTheyAreNamed) {
    write("art/My Paints.MTL", "newmtl Old  Oak\nKd 0.5 0 0\n");
    write("art/metals.mtl", "newmtl steel\nKd 0 0.5 0\n");
    write("art/renamed.mtl", "newmtl Old_Oak\nKd 0.25 0 0\n");
    for (const char* names : {"my paints.mtl", "metals.mtl my paints.mtl", "metals.mtl\nmtllib \"My Paints.MTL\"",
                              "C:\\art\\My Paints.mtl", "My Paints"}) {
        EXPECT_EQ(convert("a.obj", art::obj_text({{"Quad", art::quad(), "old oak"}}, names)), "") << names;
        EXPECT_EQ(model("a.obj").material(0).base_color.r, 0.5F) << names;
    }
    EXPECT_EQ(convert("renamed.obj", art::obj_text({{"Quad", art::quad(), "Old_Oak"}}, "before.mtl")), "");
    EXPECT_EQ(model("renamed.obj").material(0).base_color.r, 0.25F);
    EXPECT_THAT(convert("a.obj", painted_quad("gone.mtl")),
                AllOf(HasSubstr("a.obj:1: warning"), HasSubstr("gone.mtl"), HasSubstr("[library-missing]")));
    EXPECT_THAT(convert("a.obj", painted_quad("")), AllOf(HasSubstr("'paint'"), HasSubstr("[material-missing]")));
}

TEST_F(Obj, AHashBeforeANumberIsPartOfAName) {
    write("art/paints.mtl",
          "newmtl Material # 1\nKd 0.5 0 0\nmap_Ks C:\\maps\\\nnewmtl Material # 2 #the green one\nKd 0.25 0 0\n");
    convert("a.obj", art::obj_text({{"A", cube(), "Material # 1"}, {"B", cube(), "Material # 2"}}, "paints.mtl"));
    EXPECT_EQ(model("a.obj").material(0).base_color.r, 0.5F);
    EXPECT_EQ(model("a.obj").material(1).base_color.r, 0.25F);
}

TEST_F(Obj, JoinedFilesKeepTheMaterialsOfTheirOwnLibraries) {
    write("art/a.mtl", "newmtl paint\nKd 0.5 0 0\n");
    write("art/b.mtl", "newmtl paint\nKd 0.25 0 0\n");
    convert("both.obj", painted_quad("a.mtl") + painted_quad("b.mtl") + painted_quad("a.mtl"));
    const Model both = model("both.obj");
    ASSERT_EQ(both.material_count(), 2U);
    EXPECT_EQ(both.material(1).base_color.r, 0.25F);
}

TEST_F(Obj, AnotherAssetsLibraryIsTheLastResort) {
    write("art/a/quad.obj", painted_quad("materials.mtl"));
    write("art/b/materials.mtl", "newmtl paint\nKd 0.5 0 0\n");
    write("art/c/materials.mtl", "newmtl paint\nKd 0.75 0 0\n");
    EXPECT_THAT(build(), HasSubstr("[library-ambiguous]"));
    write("art/a/quad.mtl", "newmtl paint\nKd 0.25 0 0\n");
    EXPECT_EQ(build(), "");
    EXPECT_EQ(model("a/quad.obj").material(0).base_color.r, 0.25F);
}

TEST_F(Obj, DDecidesOverTr) {
    for (const auto& [statements, opacity] : {std::pair("d 1\nTr 1", 1.0F),
                                              {"Tr 0.5\nd 0.25", 0.25F},
                                              {"Tr 0.25", 0.75F},
                                              {"Tr 1", 1.0F},
                                              {"d -halo 0.5", 0.5F}}) {
        const Material material = material_of(statements);
        EXPECT_EQ(material.base_color.a, opacity) << statements;
        EXPECT_EQ(material.alpha_mode, opacity < 1.0F ? AlphaMode::Blend : AlphaMode::Opaque);
    }
}

TEST_F(Obj, MapOptionsMayStandAnywhere) {
    write("art/2 old planks.png", plain_png(red));
    for (const char* map :
         {"-clamp on -o 0.5 0.25 0 -bm 0.5 -s 2 4 1 2 old planks.png", "2 old planks.png -s 2 4 -o 0.5 0.25 -CLAMP ON",
          "-s 2 4 -mm 0 1 -blendu off 2 old planks.png -o 0.5 0.25 -clamp on"}) {
        const MaterialTexture texture = material_of("map_Kd "s + map).texture(TextureRole::BaseColor).value();
        EXPECT_EQ(texture.path, "2 old planks.png.ktex") << map;
        EXPECT_EQ(texture.sampling.wrap_v, Wrap::Clamp);
        EXPECT_EQ(exported("quad.obj").nearest({1, 1, 0}).uv, glm::dvec2(2.5, 4.25)) << map;
    }
}

TEST_F(Obj, AFactorMultipliesItsMapUnlessItIsZero) {
    EXPECT_EQ(material_of("Kd 0.5\nmap_Kd éte.png").base_color, glm::vec4(0.5, 0.5, 0.5, 1));
    EXPECT_EQ(material_of("Kd 0 0 0\nmap_Kd éte.png").base_color, glm::vec4(1.0F));
    const Material physical = material_of("Pr 0.25\nNs 500\nmap_Pm éte.png\nKe 2 0 0\nKs 0.5 0.5 0");
    EXPECT_EQ(glm::vec4(physical.roughness, physical.metallic, physical.emissive.r, physical.specular.g),
              glm::vec4(0.25, 1, 2, 0.5));
    EXPECT_EQ(material_of("Kd spectral gold.rfl").base_color, glm::vec4(1.0F));
    EXPECT_THAT(said, HasSubstr("paints.mtl:2: warning"));
}

TEST_F(Obj, IndicesAndNumbersMayHaveThousandsSeparators) {
    std::string text;
    for (int vertex = 0; vertex < 1000; ++vertex) {
        text += "v 0 0 0\n";
    }
    convert("a.obj", text + "v 1,000.5 0 0\nv 0 2.000,5 0\nf 999 1,001 1.002\n");
    EXPECT_TRUE(has_bounds(exported("a.obj"), {0, 0, 0}, {1000.5, 2000.5, 0}, 0.1));
}

TEST_F(Obj, AnOpacityOfZeroIsSolidAndUnknownMapsAreNamed) {
    EXPECT_EQ(material_of("d 0").base_color.a, 1.0F);
    EXPECT_THAT(said, HasSubstr("[invisible]"));
    material_of("map_Kd éte.png\nmap_Ka éte.png\nmap_Ka2 dirt.png");
    EXPECT_THAT(said, AllOf(HasSubstr("map_ka2 texture"), Not(HasSubstr("map_ka texture"))));
}

TEST_F(Obj, AGreyBumpMapBecomesANormalMapThatTiltsDownhill) {
    write("art/normals.png", plain_png(texel(128, 128, 255)));
    write("art/heights.png", png(paint(16, 16, [](int x, int) { return texel(16 * x, 16 * x, 16 * x); })));
    EXPECT_EQ(material_of("map_Bump -bm 0.5 normals.png").normal_scale, 0.5F);
    EXPECT_TRUE(material_of("bump normals.png").texture(TextureRole::Normal));
    const std::string cooked(material_of("bump heights.png").texture(TextureRole::Normal).value().path);
    const Texel middle = decoded(open<Texture>(cooked)).texels[8 * 16 + 8];
    // It rises by a hundredth of its side from black to white.
    EXPECT_NEAR(middle[0], 127.5 * (1 - 0.01), 0.6);
    EXPECT_NEAR(middle[1], 127.5, 1);
    EXPECT_EQ(said, "");
}

TEST_F(Obj, AnOpacityMapIsKeptUnlessItIsTheColoursOwnImage) {
    write("art/leaf.png", png(paint(8, 8, [](int x, int) { return texel(0, 200, 0, x < 4 ? 255 : 0); })));
    write("art/mask.png", png(paint(8, 8, [](int x, int) { return x < 4 ? white : texel(0, 0, 0); })));
    const Material own = material_of("map_Kd leaf.png\nmap_d leaf.png");
    EXPECT_TRUE(own.alpha_mode == AlphaMode::Cutout && !own.texture(TextureRole::Opacity));
    const Material masked = material_of("map_Kd éte.png\nmap_d mask.png");
    EXPECT_EQ(masked.alpha_mode, AlphaMode::Cutout);
    EXPECT_EQ(open<Texture>(std::string(masked.texture(TextureRole::Opacity).value().path)).format(),
              TextureFormat::Bc4);
}

TEST(ObjChunks, AnyDivisionOfTheTextGivesTheIndicesThatWereMeant) {
    Dice dice;
    std::string text;
    std::vector<std::uint32_t> positions;
    std::vector<std::uint32_t> uvs;
    for (int count = 1; count <= 300; ++count) {
        text += fmt::format("v {0} 0 0\r\nvt {0} 0\rf", count - 1);
        for (int corner = 0; corner < 3; ++corner) {
            const int index = dice.below(count);
            const int written = dice.below(2) == 0 ? index + 1 : index - count;
            const bool has_uv = dice.below(3) == 0;
            text += fmt::format("{}{}{}", dice.below(4) == 0 ? " \\\r\n" : " ", written,
                                has_uv ? fmt::format("/{}", written) : "");
            positions.push_back(index);
            uvs.push_back(has_uv ? index : pipeline::no_index);
        }
        text += "\n";
    }
    for (const std::size_t chunk_size : {1U, 7U, 100U, 100000U}) {
        LoneFile file("a.obj");
        const pipeline::SourceMesh mesh = pipeline::obj::parse_geometry(text, file.context(), chunk_size).mesh;
        EXPECT_EQ(mesh.corners, positions) << chunk_size;
        EXPECT_EQ(mesh.uvs[0].indices, uvs) << chunk_size;
        EXPECT_EQ(mesh.face_count(), 300U);
        EXPECT_EQ(mesh.positions.at(299).x, 299.0);
    }
}

TEST_F(Obj, WideTextWithNoByteOrderMarkIsRefusedWithItsCause) {
    for (int kind = 0; kind < 4; ++kind) {
        const auto unmarked = [kind](const std::string& text) {
            return widened(replaced(text, "é", "\xE9"), kind < 2 ? 2 : 4, kind % 2 == 1, false);
        };
        write("wide.obj", unmarked(quad));
        EXPECT_THAT(kiln({"convert", "wide.obj", "-o", "out"}).err, HasSubstr("no byte order mark; save it as UTF-8"));
        write("plain.obj", quad);
        write("peinture.mtl", unmarked(library));
        EXPECT_THAT(kiln({"convert", "plain.obj", "-o", "out"}).err,
                    AllOf(HasSubstr("peinture.mtl"), HasSubstr("no byte order mark")));
    }
}

} // namespace
} // namespace kiln::test
