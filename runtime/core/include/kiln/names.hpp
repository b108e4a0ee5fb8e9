#pragma once

// A name is a file's path inside a mount, with '/'. Letter case counts.

#include <string>
#include <string_view>

#include "kiln/result.hpp"

namespace kiln {

/// Returns whether `name` is a plain name: relative, and with no empty, `.` or `..` component. Such a name cannot lead
/// outside a folder.
[[nodiscard]] bool is_plain_name(std::string_view name);

/// Returns the plain name of the same file. Fails if `name` is absolute or leads outside its root.
[[nodiscard]] Result<std::string> plain_name(std::string_view name);

/// Returns the stem of the source that a cooked file was made from, such as `Walk.v2` for `clips/Walk.v2.fbx.kanim`.
[[nodiscard]] std::string_view source_stem(std::string_view name);

} // namespace kiln
