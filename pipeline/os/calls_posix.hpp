#pragma once

#include <cerrno>
#include <system_error>

namespace kiln::pipeline::os {

[[nodiscard]] inline std::error_code last_error() {
    return {errno, std::generic_category()};
}

/// Repeats a call that a signal interrupted, and throws if it fails.
template <class Call>
auto checked(Call call) {
    while (true) {
        const auto result = call();
        if (result >= 0) {
            return result;
        }
        if (errno != EINTR) {
            throw std::system_error(last_error());
        }
    }
}

} // namespace kiln::pipeline::os
