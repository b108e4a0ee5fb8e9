#pragma once

// `export` and `render` write files in the formats that art comes in. A signature in such a file names the
// command and hashes the rest of it, so kiln can tell its own unchanged output from anything that a person has saved.

#include <string>
#include <string_view>

namespace kiln::pipeline {

/// Returns what a glTF, KTX2 or DDS must have as the name of its writer for `with_signature` to sign it.
[[nodiscard]] std::string unsigned_generator();

/// Returns a PNG with the signature as a text chunk, a glTF, KTX2 or DDS with it as its writer's name, or any other
/// content with it as a last line that starts with `#`.
[[nodiscard]] std::string with_signature(std::string content, std::string_view command);

/// Whether `content` is exactly what `with_signature` returned for that command.
[[nodiscard]] bool has_signature(std::string_view content, std::string_view command);

} // namespace kiln::pipeline
