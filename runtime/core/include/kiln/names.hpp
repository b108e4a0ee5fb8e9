#pragma once

// A name is a file's path inside a mount, with '/'. Letter case counts.

#include <string>
#include <string_view>

#include "kiln/result.hpp"

namespace kiln {

/// Whether it is relative and has no `.`, `..` or empty step, so that it cannot lead outside a folder.
[[nodiscard]] bool is_plain_name(std::string_view name);

/// The plain name for the same file. Fails if it is absolute or leads outside.
[[nodiscard]] Result<std::string> plain_name(std::string_view name);

/// The stem of the file that a cooked one was made from: `Walk.v2` for `clips/Walk.v2.fbx.kanim`.
[[nodiscard]] std::string_view source_stem(std::string_view name);

} // namespace kiln
