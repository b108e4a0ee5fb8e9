#pragma once

#include <cstdlib>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "support/background.hpp"

namespace kiln::test {

/// Runs a RapidCheck property on the same cases each time, unless RC_PARAMS says otherwise.
template <class Property>
void check_property(Property property) {
    if (std::getenv("RC_PARAMS") == nullptr) {
        set_variable("RC_PARAMS", "seed=7 max_success=60");
    }
    EXPECT_TRUE(rc::check(property));
}

} // namespace kiln::test
