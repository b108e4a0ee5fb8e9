#pragma once

#include <span>
#include <string>
#include <string_view>

namespace kiln::pipeline {

/// A pattern for names or paths. `?` is one character and `*` any run of them. In a path neither crosses a `/`, and
/// `**` is any run of folders. Letter case and blanks at the ends make no difference.
class Glob {
public:
    [[nodiscard]] static Glob for_names(std::string_view pattern);
    /// A backslash is taken as a `/`.
    [[nodiscard]] static Glob for_paths(std::string_view pattern);

    [[nodiscard]] bool matches(std::string_view text) const;

private:
    Glob(std::string pattern, bool of_paths) : pattern_(std::move(pattern)), of_paths_(of_paths) {}

    std::string pattern_;
    bool of_paths_;
};

[[nodiscard]] bool any_matches(std::span<const Glob> globs, std::string_view text);

} // namespace kiln::pipeline
