#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kiln::pipeline {

#ifdef _WIN32
inline constexpr bool is_windows = true;
#else
inline constexpr bool is_windows = false;
#endif

/// A path on this machine, as UTF-8 text with `/`. Nothing here asks the file system.
///
/// Its members do what those of std::filesystem::path do. That class is not used, because on Windows it gives text with
/// backslashes, throws on text that is not UTF-8, and under MinGW takes `\\server\share` for a local folder.
///
/// On Windows a backslash is read as `/`, a root may be `C:/`, `C:` or `//server/share/`, and `lexically_relative`
/// ignores letter case.
class Path {
public:
    Path() = default;
    // NOLINTBEGIN(google-explicit-constructor): paths and their text are used for each other.
    Path(std::string text);
    Path(std::string_view text) : Path(std::string(text)) {}
    Path(const char* text) : Path(std::string(text)) {}
    operator const std::string&() const { return text_; }
    // NOLINTEND(google-explicit-constructor)

    [[nodiscard]] const std::string& string() const& { return text_; }
    [[nodiscard]] std::string string() && { return std::move(text_); }
    [[nodiscard]] bool empty() const { return text_.empty(); }

    [[nodiscard]] bool is_absolute() const;
    /// Whether it is more than a root.
    [[nodiscard]] bool has_relative_path() const;
    [[nodiscard]] Path parent_path() const;
    /// Empty if it ends in a slash.
    [[nodiscard]] Path filename() const;
    [[nodiscard]] Path stem() const;
    /// With its dot.
    [[nodiscard]] Path extension() const;
    /// The names after the root. A closing slash adds an empty one.
    [[nodiscard]] std::vector<std::string> names() const;

    /// Without `.`, repeated slashes, and each name that `..` follows.
    [[nodiscard]] Path lexically_normal() const;
    /// The way to it from `base`. Empty if there is none, as between two drives.
    [[nodiscard]] Path lexically_relative(const Path& base) const;

    /// A right side with a root replaces the left side.
    friend Path operator/(const Path& left, const Path& right);
    friend bool operator==(const Path&, const Path&) = default;
    friend std::strong_ordering operator<=>(const Path&, const Path&) = default;

private:
    [[nodiscard]] std::string_view root() const;

    std::string text_;
};

} // namespace kiln::pipeline
