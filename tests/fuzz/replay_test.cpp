#include <gtest/gtest.h>

#include "base/files.hpp"
#include "fuzz/targets.hpp"
#include "support/dice.hpp"

namespace kiln::fuzz {
namespace {

/// Each file in `findings/` once made its target, with whose name its own starts, fail.
TEST(Fuzz, WhatTheFuzzersFoundIsHandled) {
    std::size_t count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(KILN_SOURCE_DIR "/tests/fuzz/findings")) {
        const std::string name = entry.path().filename().string();
        EXPECT_NO_THROW(targets().at(name.substr(0, name.find('-')))(pipeline::read_source(entry.path(), {}).bytes()))
            << name;
        ++count;
    }
    EXPECT_GT(count, 0U);
}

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
