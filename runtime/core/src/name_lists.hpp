#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "kiln/blob.hpp"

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

/// The error for a name that a file does not have.
template <class NameOf>
[[nodiscard]] tl::unexpected<Error> lacks(const Blob& file, std::string_view kind, std::string_view name,
                                          std::size_t count, NameOf name_of) {
    return tl::unexpected(Error{
        ErrorCode::NotFound, file.name(),
        "it has no " + std::string(kind) + " '" + std::string(name) + "'; it has " + first_names(count, name_of)});
}

} // namespace kiln
