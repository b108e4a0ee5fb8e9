#include "base/glob_index.hpp"

#include <gtest/gtest.h>

#include "support/dice.hpp"

namespace kiln::test {
namespace {

TEST(GlobIndex, FindsJustThePatternsThatMatchOneByOne) {
    Dice dice(3);
    const auto random_text = [&dice](const std::vector<std::string>& parts) {
        std::string text;
        for (std::size_t count = 1 + dice.below(6); count > 0; --count) {
            text += parts[dice.below(parts.size())];
        }
        return text;
    };
    std::vector<pipeline::Glob> globs;
    for (int index = 0; index < 400; ++index) {
        const std::string pattern = random_text({"a", "B", "é", "props_of_the_yard", "/", "*", "**", "**/", "?"});
        globs.push_back(index % 2 == 0 ? pipeline::Glob::for_paths(pattern) : pipeline::Glob::for_names(pattern));
    }
    const pipeline::GlobIndex index(globs);
    for (int round = 0; round < 300; ++round) {
        const std::string text = random_text({"A", "b", "É", "props_of_the_yard", "/"});
        std::vector<std::size_t> wanted;
        for (std::size_t number = 0; number < globs.size(); ++number) {
            if (globs[number].matches(text)) {
                wanted.push_back(number);
            }
        }
        ASSERT_EQ(index.matching_items(text), wanted) << text;
    }
}

} // namespace
} // namespace kiln::test
