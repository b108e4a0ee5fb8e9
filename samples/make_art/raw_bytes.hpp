#pragma once

#include <string>

namespace kiln::art {

/// The values' own bytes, one after another.
template <class... Values>
[[nodiscard]] std::string raw(const Values&... values) {
    std::string bytes;
    (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
    return bytes;
}

} // namespace kiln::art
