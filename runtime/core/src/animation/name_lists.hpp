#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>

#include "kiln/result.hpp"

namespace kiln {

/// For a message: the first few of `count` names, in quotes.
template <class NameOf>
[[nodiscard]] std::string first_names(std::size_t count, NameOf name_of, std::size_t shown = 12) {
    std::string names = count == 0 ? "none" : "";
    for (std::size_t index = 0; index < std::min(count, shown); ++index) {
        names.append(index == 0 ? "'" : ", '").append(name_of(index)).append("'");
    }
    return count > shown ? names + ", ..." : names;
}

/// The error for a name that a file does not have. It lists first the names that start most like it.
template <class NameOf>
[[nodiscard]] tl::unexpected<Error> lacks(const std::string& file, std::string_view kind, std::string_view name,
                                          std::size_t count, NameOf name_of) {
    std::multimap<std::ptrdiff_t, std::string_view> by_likeness;
    for (std::size_t index = 0; index < count; ++index) {
        const std::string_view other = name_of(index);
        const auto same_letter = [](char left, char right) { return (left | ' ') == (right | ' '); };
        by_likeness.emplace(
            name.begin() - std::mismatch(name.begin(), name.end(), other.begin(), other.end(), same_letter).first,
            other);
    }
    const std::string names =
        first_names(count, [next = by_likeness.begin()](std::size_t /*index*/) mutable { return next++->second; });
    return tl::unexpected(Error{ErrorCode::NotFound, file,
                                "it has no " + std::string(kind) + " '" + std::string(name) + "'; it has " + names});
}

} // namespace kiln
