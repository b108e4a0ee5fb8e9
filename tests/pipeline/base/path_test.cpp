#include "base/path.hpp"

#include <filesystem>

#include <gmock/gmock.h>

#include "base/paths.hpp"
#include "support/dice.hpp"

namespace kiln::test {
namespace {

using pipeline::Path;

/// Libraries differ in what they make of repeated slashes at the start, so there are none.
std::string random_path(Dice& dice) {
    constexpr std::array steps = {"a", "b", "..", ".", "c.d", ".e", "f.g.h"};
    std::string text = dice.below(3) == 0 ? "/" : "";
    for (auto count = dice.below(5); count > 0; --count) {
        text += steps[dice.below(steps.size())];
        text += count > 1 || dice.below(4) == 0 ? "/" : "";
    }
    return text;
}

TEST(Paths, AreTakenApartAndJoinedAsTheStandardLibraryDoes) {
    Dice dice(7);
    for (int round = 0; round < 5000; ++round) {
        const Path own = random_path(dice);
        const Path base = random_path(dice);
        const std::filesystem::path reference = own.string();
        SCOPED_TRACE(own.string() + " and " + base.string());
        ASSERT_EQ(own.parent_path().string(), reference.parent_path().generic_string());
        ASSERT_EQ(own.filename().string(), reference.filename().generic_string());
        ASSERT_EQ(own.stem().string(), reference.stem().generic_string());
        ASSERT_EQ(own.extension().string(), reference.extension().generic_string());
        ASSERT_EQ(own.has_relative_path(), reference.has_relative_path());
        ASSERT_EQ(own.lexically_normal().string(), reference.lexically_normal().generic_string());
        ASSERT_EQ((own / base).string(), (reference / base.string()).generic_string());
        if (!pipeline::is_windows) {
            ASSERT_EQ(own.lexically_relative(base).string(), reference.lexically_relative(base.string()).string());
        }
    }
}

TEST(Paths, HaveDrivesAndServersOnWindows) {
    if (!pipeline::is_windows) {
        GTEST_SKIP() << "this is not Windows";
    }
    EXPECT_EQ(Path(R"(C:\art\..\..\a.fbx)").lexically_normal().string(), "C:/a.fbx");
    EXPECT_EQ(Path(R"(\\nas\art\\props\..\..\a.fbx)").lexically_normal().string(), "//nas/art/a.fbx");
    EXPECT_EQ(Path(R"(\\?\UNC\nas\art\a.fbx)").parent_path().string(), "//nas/art/");
    EXPECT_EQ(Path(R"(\\?\C:\a)").parent_path().string(), "C:/");
    EXPECT_FALSE(Path("//nas/art").has_relative_path());
    EXPECT_TRUE(Path("//nas/art").is_absolute() && Path("c:/").is_absolute());
    EXPECT_FALSE(Path("/art").is_absolute() || Path("c:art").is_absolute());
    EXPECT_EQ((Path("D:/a") / "/b").string(), "D:/b");
    EXPECT_EQ((Path("D:/a") / "C:/b").string(), "C:/b");
    EXPECT_EQ((Path("D:") / "b").string(), "D:b");
    EXPECT_EQ(Path("c:/ART/Ärger/a").lexically_relative("C:/art/ärger").string(), "a");
    EXPECT_EQ(Path("C:/art").lexically_relative("D:/art").string(), "");
    EXPECT_EQ(Path("//nas/art/a").lexically_relative("//nas/other").string(), "");
}

// The cases are those of Microsoft's "Naming Files, Paths, and Namespaces".
TEST(Paths, ThatWindowsCannotHoldAreKnown) {
    for (const char* name : {"CON", "aux.x", "props/nul.tar.gz", "prn/a.obj", "Com1.fbx", "LPT².png", "con .obj", "a:b",
                             "what?.obj", "a\\b", "a*", "tab\t.obj", "dot./a.obj", "space /a.obj", "a.", "<a>"}) {
        EXPECT_TRUE(pipeline::why_windows_refuses(name)) << name;
    }
    for (const char* name : {"console.obj", "a.con", "com10.fbx", "com.obj", ".hidden", "../a b/c.d", "日本語.fbx"}) {
        EXPECT_FALSE(pipeline::why_windows_refuses(name)) << name;
    }
}

} // namespace
} // namespace kiln::test
