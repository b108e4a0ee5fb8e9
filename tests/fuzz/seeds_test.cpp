#include <gtest/gtest.h>

#include "fuzz/targets.hpp"
#include "support/dice.hpp"

namespace kiln::fuzz {
namespace {

TEST(Fuzz, SeedsWithAFewBytesChangedAreUsedOrRefusedCleanly) {
    test::Dice dice;
    const auto all = seeds();
    for (const auto& target : targets()) {
        EXPECT_TRUE(all.contains(std::string(target.first))) << target.first;
    }
    for (const auto& [name, seed] : all) {
        for (int trial = 0; trial < 40; ++trial) {
            std::string input = seed;
            for (int change = 0; change < trial % 4; ++change) {
                input[dice.below(input.size())] = static_cast<char>(dice.below(256));
            }
            ASSERT_NO_THROW(targets().at(name)(pipeline::as_bytes(input))) << name << " " << trial;
        }
    }
}

} // namespace
} // namespace kiln::fuzz
