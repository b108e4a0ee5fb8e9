#pragma once

#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace kiln::pipeline {

/// A pattern for names or paths. `?` is one character and `*` any run of them. In a path neither crosses a `/`, and
/// `**` is any run of folders. Letter case and blanks at the ends make no difference.
class Glob {
public:
    Glob() = default;
    [[nodiscard]] static Glob for_names(std::string_view pattern);
    /// A backslash is taken as a `/`.
    [[nodiscard]] static Glob for_paths(std::string_view pattern);

    [[nodiscard]] bool matches(std::string_view text) const;
    /// For text that has been through `trim` and `fold`.
    [[nodiscard]] bool matches_folded(std::string_view folded) const;

    /// The runs of plain characters in the pattern. Every folded text that matches contains each of them.
    [[nodiscard]] std::vector<std::string_view> literals() const;

    /// Returns the pattern in lower case.
    [[nodiscard]] const std::string& pattern() const { return pattern_; }

    /// The line of kiln.toml that has the pattern, for messages; 0 for a flag. It is not encoded.
    std::size_t line = 0;

    auto fields() { return std::tie(pattern_, of_paths_); }

private:
    Glob(std::string pattern, bool of_paths) : pattern_(std::move(pattern)), of_paths_(of_paths) {}

    std::string pattern_;
    bool of_paths_ = false;
};

[[nodiscard]] bool any_matches(std::span<const Glob> globs, std::string_view text);

} // namespace kiln::pipeline
