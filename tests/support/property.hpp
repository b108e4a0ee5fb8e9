#pragma once

#include <cstdlib>

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace kiln::test {

/// Runs a RapidCheck property on the same cases each time, unless RC_PARAMS says otherwise.
template <class Property>
void check_property(Property property) {
    ::setenv("RC_PARAMS", "seed=7 max_success=60", 0);
    EXPECT_TRUE(rc::check(property));
}

} // namespace kiln::test
