#include "support/fixtures.hpp"
#include "support/workspace.hpp"

namespace kiln::test {
namespace {

class TextureSearch : public Workspace {
protected:
    /// Writes `art/set/models/quad.fbx`, and images that all differ.
    void arrange(const std::string& reference, const Words& images) {
        std::filesystem::remove_all(path("art"));
        std::filesystem::remove_all(path("out"));
        write("art/set/models/quad.fbx", textured_fbx(reference).binary());
        for (const std::string& image : images) {
            write("art/" + image, plain_png(texel(++images_, 0, 0)));
        }
    }

    /// The image that a build takes, as the model refers to it; empty for none.
    std::string found(const std::string& reference, const Words& images, const Words& flags = {}) {
        arrange(reference, images);
        said = build(flags);
        const Model quad = model("set/models/quad.fbx");
        const auto texture = quad.material(0).texture(TextureRole::BaseColor);
        EXPECT_EQ(kiln({"verify", "out"}).status, 0);
        return texture ? replaced(std::string(texture->path), ".ktex", "") : "";
    }

    std::string said;

private:
    int images_ = 0;
};

TEST_F(TextureSearch, TakesThePathAsWrittenFirst) {
    KILN_NEEDS_POSIX("names that differ only in letter case")
    EXPECT_EQ(found("../../far/wood.png", {"far/wood.png", "far/WOOD.png", "set/models/wood.png"}),
              "../../far/wood.png");
    EXPECT_EQ(said, "");
}

TEST_F(TextureSearch, ThenAnotherCaseAndSeparator) {
    EXPECT_EQ(found("..\\MAPS\\Wood.PNG", {"set/maps/wood.png", "set/models/Wood.PNG"}), "../maps/wood.png");
    EXPECT_EQ(found("CAF\u00C9.png", {"set/models/cafe\u0301.png"}), "cafe\u0301.png");
    EXPECT_EQ(found("old%20oak.png", {"set/models/old oak.png"}), "old oak.png");
}

TEST_F(TextureSearch, ThenTheFileNameInTheNearestFolder) {
    const std::string reference = R"(C:\Users\artist\wood.png)";
    EXPECT_EQ(found(reference, {"wood.png", "set/a/b/wood.png", "set/models/deep/wood.png"}), "deep/wood.png");
    EXPECT_EQ(found(reference, {"wood.png", "set/a/b/wood.png"}), "../a/b/wood.png");
    EXPECT_EQ(found("D:/pine/bark.png", {"set/oak/bark.png", "set/pine/bark.png"}), "../pine/bark.png");
    EXPECT_EQ(said, "");
}

TEST_F(TextureSearch, ThenAShortenedName) {
    EXPECT_EQ(found("BRICKW~1.PNG", {"set/models/brick wall.png"}), "brick wall.png");
    EXPECT_EQ(found("BRICKWAL.PNG", {"set/models/brickwall_diffuse.png", "set/models/brickwal.tga"}),
              "brickwall_diffuse.png");
    EXPECT_EQ(found("brickwall_di", {"set/models/brickwall_diffuse.png"}), "brickwall_diffuse.png");
}

TEST_F(TextureSearch, ThenAnotherExtension) {
    EXPECT_EQ(found("concrete.png", {"set/models/concrete.jpg", "set/concrete_normal.png"}), "concrete.jpg");
    EXPECT_EQ(found("wood.tga", {"set/maps/wood.png"}), "../maps/wood.png");
    EXPECT_EQ(found("wood.psd", {"set/models/wood.psd", "set/models/wood.png"}), "wood.png");
}

TEST_F(TextureSearch, ATieTakesTheFirstAndWarnsUnlessTheyAreEqual) {
    EXPECT_EQ(found("wood.png", {"set/b/wood.png", "set/a/wood.png"}), "../a/wood.png");
    EXPECT_THAT(said, AllOf(HasSubstr("set/a/wood.png or set/b/wood.png"), HasSubstr("[texture-ambiguous]")));
    write("art/set/b/wood.png", read("art/set/a/wood.png"));
    EXPECT_EQ(build(), "");
}

TEST_F(TextureSearch, AMissIsAWarningAndTheColourStays) {
    EXPECT_EQ(found("rusty.png", {"set/models/other.png"}), "");
    EXPECT_THAT(said, AllOf(HasSubstr("quad.fbx: warning"), HasSubstr("rusty.png"), HasSubstr("[texture-missing]")));
    EXPECT_EQ(model("set/models/quad.fbx").material(0).base_color.r, 0.5F);
}

TEST_F(TextureSearch, NothingOutsideTheRootIsUsedUnlessATexturePathNamesIt) {
    KILN_NEEDS_POSIX("symbolic links")
    write("outside/secret.png", plain_png(blue));
    EXPECT_EQ(found("../../../outside/secret.png", {}), "");
    EXPECT_EQ(found(path("outside/secret.png").string(), {}), "");
    EXPECT_EQ(found("secret.png", {}, {"--texture-path", "outside"}), "../../texture-path-1/secret.png");

    arrange("link/secret.png", {});
    std::filesystem::create_directory_symlink(path("outside"), path("art/set/models/link"));
    std::filesystem::create_symlink(path("outside/secret.png"), path("art/set/models/secret.png"));
    EXPECT_THAT(build(), AllOf(HasSubstr("[texture-missing]"), HasSubstr("[outside-root]")));
}

TEST_F(TextureSearch, ConvertLooksOnlyInItsOwnFoldersAndThoseNamedLikeTextures) {
    for (const auto& [reference, image, expected] : {std::tuple("wood.png", "set/Textures/old/wood.png", true),
                                                     {"wood.png", "set/models/deep/wood.png", true},
                                                     {"wood.png", "set/other/wood.png", false},
                                                     {"../other/wood.png", "set/other/wood.png", true},
                                                     {"../../wood.png", "wood.png", false}}) {
        arrange(reference, {image});
        EXPECT_EQ(kiln({"convert", "art/set/models/quad.fbx", "-o", "out"}).status, 0);
        EXPECT_EQ(files_in("out").contains("wood.png.ktex"), expected) << image;
    }
}

TEST_F(TextureSearch, AnImageOfAnotherKindIsLeftOutWithAWarning) {
    arrange("wood.gif", {});
    write("art/set/models/wood.gif", "GIF89a and its blocks");
    EXPECT_THAT(build(), AllOf(HasSubstr("a GIF image"), HasSubstr("[texture-unusable]")));
}

} // namespace
} // namespace kiln::test
