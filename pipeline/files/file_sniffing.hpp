#pragma once

#include <string_view>

#include "base/bytes.hpp"
#include "base/diagnostics.hpp"

namespace kiln::pipeline {

/// Fails, saying what the file really is, if it is something that commonly ends up under an art file's name: nothing,
/// a Git LFS pointer, a web page, an archive.
void refuse_wrong_content(ByteSpan file);

/// What a file is by its first bytes, as in "a PNG image"; empty if that is not known.
[[nodiscard]] std::string_view describe_content(ByteSpan file);

/// Fails because the file is not `expected`, as in "an FBX file", and says what it is if that is known.
[[noreturn]] void fail_wrong_kind(ByteSpan file, std::string_view expected);

/// Fails if the start of a text file has NUL bytes between its letters, as UTF-16 has when its byte order mark is
/// missing. `text` is the result of `decode_text`, and `place` is where the failure is reported.
void refuse_unmarked_wide_text(std::string_view text, const Place& place = {});

} // namespace kiln::pipeline
