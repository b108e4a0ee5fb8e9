#include <cmath>

#include <gmock/gmock.h>

#include "base/diagnostics.hpp"
#include "base/glob.hpp"
#include "base/parallel.hpp"
#include "base/portable_math.hpp"
#include "base/text.hpp"
#include "source/source_transform.hpp"
#include "support/dice.hpp"

namespace kiln::pipeline {
namespace {

TEST(Glob, AStarStaysInItsFolderAndTwoDoNot) {
    EXPECT_TRUE(Glob::for_paths("props/*.fbx").matches("props/a.fbx"));
    EXPECT_FALSE(Glob::for_paths("props/*.fbx").matches("props/old/a.fbx"));
    EXPECT_TRUE(Glob::for_paths("props/**").matches("props/old/a.fbx"));
    EXPECT_TRUE(Glob::for_paths("**/a.fbx").matches("a.fbx"));
    EXPECT_TRUE(Glob::for_paths("**/a.fbx").matches("x/y/a.fbx"));
    EXPECT_FALSE(Glob::for_paths("**/a.fbx").matches("x/ba.fbx"));
    EXPECT_TRUE(Glob::for_names("Wood*").matches("Wood/Oak"));
}

TEST(Glob, IgnoresCaseBlanksAndHowAccentsAreStored) {
    EXPECT_TRUE(Glob::for_paths(" .\\Props\\CAF\u00C9?.obj ").matches("props/cafe\u0301\u6728.OBJ"));
    EXPECT_FALSE(Glob::for_paths("caf\u00E9.obj").matches("cafe.obj"));
}

TEST(Glob, ManyStarsDoNotMultiplyTheWork) {
    EXPECT_FALSE(Glob::for_names("*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b").matches(std::string(500, 'a')));
}

TEST(Text, NamesThatAreNotUtf8AreReadAsWindows1252) {
    EXPECT_EQ(to_utf8("stra\xDF"
                      "e \x80"),
              "straße €");
    EXPECT_EQ(to_utf8("木目"), "木目");
}

TEST(Diagnostics, ANameCannotStartALineOrSteerTheTerminal) {
    const Diagnostic diagnostic{Severity::Warning, Code::TextureMissing, {"a\nb.obj", 12}, "no '\x1b[2J'"};
    EXPECT_EQ(to_string(diagnostic), "a\\x0ab.obj:12: warning: no '\\x1b[2J' [texture-missing]");
}

TEST(Diagnostics, AFloodOfOneCodeIsCutShort) {
    Diagnostics diagnostics("file");
    for (int number = 0; number < 1000; ++number) {
        diagnostics.warn(Code::BlendShape, std::to_string(number));
    }
    EXPECT_EQ(diagnostics.all().size(), 21U);
}

TEST(Parallel, TheFirstFailureIsTheOneThatIsPassedOn) {
    const auto work = [] {
        parallel_for(1000, [](std::size_t index) {
            if (index % 100 == 99) {
                fail(Code::Limit, "{}", index);
            }
        });
    };
    EXPECT_THAT(work, testing::ThrowsMessage<Failure>(testing::StrEq("99")));
}

TEST(PortableMath, AgreesWithTheCLibrary) {
    test::Dice dice;
    for (int trial = 0; trial < 2000; ++trial) {
        const double degrees = dice.between(-1000, 1000);
        const double radians = degrees * portable::pi / 180;
        EXPECT_NEAR(portable::sine_cosine(degrees).sine, std::sin(radians), 1e-14);
        EXPECT_NEAR(portable::sine_cosine(degrees).cosine, std::cos(radians), 1e-14);
        const double x = dice.between(-1, 1);
        const double y = dice.between(-1, 1);
        EXPECT_NEAR(portable::angle_of(x, y), std::atan2(y, x) * 180 / portable::pi, 1e-12);
        EXPECT_NEAR(portable::power(std::abs(x), 3 * y) / std::pow(std::abs(x), 3 * y), 1.0, 1e-13);
        EXPECT_NEAR(portable::rough_arc_cosine(static_cast<float>(x)), std::acos(x), 1e-4);
    }
    EXPECT_EQ(portable::sine_cosine(270).cosine, 0.0);
}

TEST(Decomposition, GivesBackAnyMatrixWithShearMirrorsOrFlatAxes) {
    test::Dice dice;
    for (int trial = 0; trial < 300; ++trial) {
        glm::dmat4 matrix(1.0);
        for (int cell = 0; cell < 12; ++cell) {
            matrix[cell / 3][cell % 3] =
                cell / 3 == trial % 6 || (trial % 5 == 0 && cell % 4 != 0) ? 0.0 : dice.between(-3, 3);
        }
        const auto [outer, inner] = decompose(matrix);
        const glm::dmat4 again = to_matrix(outer) * to_matrix(inner.value_or(SourceTransform()));
        for (int column = 0; column < 4; ++column) {
            ASSERT_LT(glm::distance(again[column], matrix[column]), 1e-9) << trial;
        }
    }
}

} // namespace
} // namespace kiln::pipeline
