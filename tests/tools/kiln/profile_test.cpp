#include "support/hdr.hpp"
#include "support/small_project.hpp"

namespace kiln::test {
namespace {

class Profiles : public SmallProject {
protected:
    Profiles() {
        write("art/ui/big.png", png(photograph(96, 48)));
        write("art/ui/lut.png", png(photograph(16, 16)));
        write("art/ui/bumps.png", png(photograph(24, 24)));
        write("art/ui/sky.hdr", radiance(panorama(32, [](const glm::vec3& way) { return 2.0F + way; })));
    }

    [[nodiscard]] std::string form_of(const std::string& name) const {
        const auto texture = open<Texture>(name + ".ktex");
        return fmt::format("{} {}", to_string(texture.format()), texture.width());
    }

    const std::string rules =
        "[[rule]]\nmatch = 'ui/*'\nuse = 'color'\n[[rule]]\nmatch = 'ui/lut.png'\nformat = 'rgba8'\n"
        "[[rule]]\nmatch = 'ui/bumps.png'\nuse = 'normal'\n";
};

TEST_F(Profiles, AProfileOverridesTheFileAndFlagsOverrideTheProfile) {
    write("art/kiln.toml",
          "[profile.low]\nformat = 'bc1'\nmax_size = 32\n[[profile.low.rule]]\nmatch = 'ui/big.png'\nmax_size = 64\n" +
              rules);
    build();
    EXPECT_EQ(form_of("ui/big.png"), "bc7 96");
    build({"--profile", "low"});
    EXPECT_EQ(form_of("ui/big.png"), "bc1 64");
    EXPECT_EQ(form_of("ui/lut.png"), "bc1 16");
    build({"--profile", "low", "--max-size", "8"});
    EXPECT_EQ(form_of("ui/big.png"), "bc1 8");
}

TEST_F(Profiles, MobileReplacesOnlyTheFormatsThatPhonesLack) {
    write("art/kiln.toml", rules);
    if (!has_astc()) {
        EXPECT_THAT(rebuild({"--profile", "mobile"}).outcome.err, HasSubstr("astc4x4 needs Arm's astcenc"));
        GTEST_SKIP() << "kiln was built without astcenc";
    }
    build({"--profile", "mobile"});
    EXPECT_EQ(form_of("ui/big.png"), "astc4x4 96");
    EXPECT_EQ(form_of("ui/lut.png"), "rgba8 16");
    EXPECT_EQ(form_of("ui/bumps.png.normal"), "astc4x4 24");
    EXPECT_EQ(form_of("ui/sky.hdr"), "rgba16f 32");
    EXPECT_TRUE(open<Texture>("ui/bumps.png.normal.ktex").has_y_in_alpha());
    build({"--profile", "mobile", "--format", "rgba8"});
    EXPECT_EQ(form_of("ui/bumps.png.normal"), "rgba8 24");
    write("art/kiln.toml", "format = 'astc6x6'\nprofile.mobile.max_size = 48\n" + rules + "max_size = 12\n");
    build({"--profile", "mobile"});
    EXPECT_EQ(form_of("ui/big.png"), "astc6x6 48");
    EXPECT_EQ(form_of("ui/bumps.png.normal"), "astc6x6 12");
    build({"--profile", "desktop"});
    EXPECT_EQ(form_of("ui/big.png"), "bc7 96");
    EXPECT_EQ(form_of("ui/sky.hdr"), "bc6h 32");
}

TEST_F(Profiles, ShareThroughTheCacheWhatTheyCookAlike) {
    write("art/kiln.toml", "profile.small = {max_size = 64, hdr_format = 'rgba16f'}\n" + rules);
    rebuild({"--profile", "desktop", "--cache", "cache"}, "first");
    EXPECT_THAT(rebuild({"--profile", "small", "--cache", "cache"}).with("built"),
                ElementsAre("ui/big.png", "ui/sky.hdr"));
    EXPECT_TRUE(files_in("out") == clean_build({"--profile", "small"}));
}

TEST_F(Profiles, AMistakeIsRefusedAndRemovesNothing) {
    write("art/kiln.toml", "profile.console.rdo = 1\n" + rules);
    build();
    const auto before = files_in("out").size();
    EXPECT_THAT(rebuild({"--profile", "consol"}).outcome.err,
                HasSubstr("no profile 'consol'; did you mean 'console'?"));
    EXPECT_EQ(files_in("out").size(), before);
    EXPECT_EQ(kiln({"convert", "art/cube.obj", "-o", "flat", "--profile", "console"}).status, 2);
    write("art/kiln.toml", "[profile.unused]\nmax_sise = 1\n");
    EXPECT_THAT(rebuild().outcome.err,
                HasSubstr("kiln.toml:2: error: 'max_sise' is an unknown key here; did you mean 'max_size'?"));
}

TEST_F(Profiles, AnImageThatARuleNamesAndNothingCooksIsReported) {
    write("art/ui/logo.gif", "GIF89a");
    write("art/kiln.toml",
          "[[rule]]\nmatch = 'ui/big.png'\nformat = 'bc1'\n[[rule]]\nmatch = '**/*.png'\nmips = true\n"
          "[[rule]]\nmatch = 'ui/*.gif'\nuse = 'color'\n");
    const std::string said = build();
    EXPECT_THAT(said,
                HasSubstr("kiln.toml:1: warning: the pattern 'ui/big.png' matches only images that are not cooked"));
    EXPECT_THAT(said, HasSubstr("'ui/logo.gif' is not cooked, as kiln does not read this kind of image"));
    EXPECT_EQ(std::ranges::count(said, '\n'), 2) << said;
}

} // namespace
} // namespace kiln::test
