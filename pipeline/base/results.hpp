#pragma once

#include <type_traits>
#include <utility>
#include "kiln/result.hpp"

namespace kiln::pipeline {

/// Throws the runtime's error as a Failure.
[[noreturn]] void fail_with(const Error& error);

/// Returns the value of a call to the runtime, or throws its error as a Failure.
template <class Value>
Value require(Result<Value> result) {
    if (!result) {
        fail_with(result.error());
    }
    if constexpr (!std::is_void_v<Value>) {
        return *std::move(result);
    }
}

} // namespace kiln::pipeline
