#include "support/fixtures.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

class Mending : public Workspace {
protected:
    Mending() {
        write("art/models/paints.mtl",
              "newmtl Leaves.001\nKd 0.5 0.5 0.5\nmap_Kd lost.png\nnewmtl Bark\nKd 0.25 0 0\n");
        write("art/models/tree.obj",
              art::obj_text({{"Crown", art::quad(), "Leaves.001"}, {"Trunk", cube(), "Bark"}}, "paints.mtl"));
        write("art/maps/leaf.png", plain_png(green));
        write("art/maps/bumps.png", plain_png(texel(128, 200, 230)));
    }

    /// Returns what the build says.
    std::string mend(const std::string& rules) const {
        write("art/kiln.toml", "[[rule]]\nmatch = '**/tree.obj'\n" + rules);
        return build();
    }
};

TEST_F(Mending, ARuleChangesTheMaterialsThatItNames) {
    EXPECT_EQ(mend("[[rule.materials]]\nmatch = 'leaves*'\nalpha = 'cutout'\nalpha_cutoff = 0.25\ntwo_sided = "
                   "true\nroughness = 0.5\n"
                   "emissive = [2, 0, 0]\ntextures = { base_color = 'maps/leaf.png', normal = 'bumps.png' }\n"
                   "properties = { sound = 'rustle', burns = true, wind = [1, 0.5] }\n"),
              "");
    const Model tree = model("models/tree.obj");
    const Material leaves = tree.material(0);
    EXPECT_TRUE(leaves.alpha_mode == AlphaMode::Cutout && leaves.two_sided);
    EXPECT_EQ(glm::vec3(leaves.alpha_cutoff, leaves.roughness, leaves.emissive.r), glm::vec3(0.25, 0.5, 2));
    EXPECT_EQ(leaves.base_color, glm::vec4(1.0F));
    EXPECT_EQ(leaves.texture(TextureRole::BaseColor).value().path, "../maps/leaf.png.ktex");
    EXPECT_EQ(leaves.properties.find("sound").value().text, "rustle");
    EXPECT_EQ(leaves.properties.find("burns").value().numbers[0], 1.0);
    EXPECT_EQ(leaves.properties.find("wind").value().numbers[1], 0.5);
    EXPECT_TRUE(open_mesh(tree, 0)->find_stream(Attribute::Tangent));
    EXPECT_EQ(tree.material(1).base_color, glm::vec4(0.25, 0, 0, 1));
    EXPECT_EQ(tree.material(1).properties.size(), 0U);
}

TEST_F(Mending, LaterRulesWinKeyByKeyAndAnEmptyNameTakesATextureAway) {
    EXPECT_EQ(
        mend(
            "materials = [{ match = '*', base_color = [1, 0, 0, 0.5], metallic = 1, textures = { base_color = '' } }]\n"
            "[[rule]]\nmatch = '**'\nmaterials = [{ match = 'Bark', base_color = [0, 0, 1] }]\n"),
        "");
    const Model tree = model("models/tree.obj");
    EXPECT_EQ(tree.material(1).base_color, glm::vec4(0, 0, 1, 0.5));
    EXPECT_EQ(tree.material(1).metallic, 1.0F);
    EXPECT_EQ(tree.material(1).alpha_mode, AlphaMode::Blend);
    EXPECT_FALSE(tree.material(0).texture(TextureRole::BaseColor));
}

TEST_F(Mending, ARuleOnAnImageFlipsItsGreen) {
    mend(
        "materials = [{ match = 'Bark', textures = { normal = 'bumps.png' } }]\n[[rule]]\nmatch = "
        "'maps/bumps.png'\nflip_green = true\n");
    EXPECT_EQ(decoded(open<Texture>("maps/bumps.png.normal.ktex")).texels[0], texel(128, 55, 0));
}

TEST_F(Mending, ARuleOnAnImageSaysThatItsAlphaIsNotOpacity) {
    write("art/maps/lost.png", png(paint(8, 8, [](int x, int) { return texel(9, 9, 9, 30 * x); })));
    mend("");
    EXPECT_EQ(model("models/tree.obj").material(0).alpha_mode, AlphaMode::Blend);
    mend("[[rule]]\nmatch = 'maps/*'\nalpha = 'opaque'\n");
    EXPECT_EQ(model("models/tree.obj").material(0).alpha_mode, AlphaMode::Opaque);
}

TEST_F(Mending, ADroppedNodesMaterialIsNoLongerMissed) {
    EXPECT_EQ(mend("drop_nodes = ['crown']\n"), "");
    EXPECT_EQ(model("models/tree.obj").material_count(), 1U);
}

} // namespace
} // namespace kiln::test
