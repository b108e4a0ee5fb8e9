#include "base/glob.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace kiln::pipeline {
namespace {

/// Entry N is 1 if the pattern so far can match the first N bytes. One pass a token keeps any pattern quick.
using Reach = std::string;

void pass_stars(Reach& reach, std::string_view text, bool cross_folders, bool whole_folders) {
    bool open = false;
    for (std::size_t end = 0; end < reach.size(); ++end) {
        const bool after_slash = end > 0 && text[end - 1] == '/';
        const bool reached = reach[end] != 0;
        open = reached || (open && (cross_folders || !after_slash));
        reach[end] = static_cast<char>(whole_folders ? reached || (open && after_slash) : open);
    }
}

void pass_letter(Reach& reach, std::string_view text, char letter, bool of_paths) {
    reach.back() = 0;
    // Backwards, so that an entry is read before it is written.
    for (std::size_t start = text.size(); start-- > 0;) {
        const bool fits = letter == '?' ? !of_paths || text[start] != '/' : text[start] == letter;
        if (std::exchange(reach[start], 0) != 0 && fits) {
            std::size_t end = start + 1;
            while (letter == '?' && end < text.size() && (text[end] & 0xC0) == 0x80) {
                ++end;
            }
            reach[end] = 1;
        }
    }
}

} // namespace

Glob Glob::for_names(std::string_view pattern) {
    return {fold(trim(pattern)), false};
}

Glob Glob::for_paths(std::string_view pattern) {
    std::string folded = fold(trim(pattern));
    std::replace(folded.begin(), folded.end(), '\\', '/');
    folded.erase(0, folded.starts_with("./") ? 2 : folded.starts_with('/') ? 1 : 0);
    return {folded.ends_with('/') ? folded + "**" : folded, true};
}

bool Glob::matches(std::string_view text) const {
    return matches_folded(fold(trim(text)));
}

bool Glob::matches_folded(std::string_view folded) const {
    // Most patterns are told from most names by their plain start or end.
    const std::string_view pattern = pattern_;
    const std::string_view start = pattern.substr(0, pattern.find_first_of("*?"));
    if (!folded.starts_with(start) || !folded.ends_with(pattern.substr(pattern.find_last_of("*?/") + 1))) {
        return false;
    }
    Reach reach(folded.size() + 1, 0);
    reach[start.size()] = 1;
    for (std::string_view rest = pattern.substr(start.size()); !rest.empty();) {
        const bool whole_folders = of_paths_ && rest.starts_with("**/");
        const bool two_stars = rest.starts_with("**");
        if (rest.front() == '*') {
            pass_stars(reach, folded, two_stars || !of_paths_, whole_folders);
        } else {
            pass_letter(reach, folded, rest.front(), of_paths_);
        }
        rest.remove_prefix(whole_folders ? 3 : two_stars ? 2 : 1);
    }
    return reach.back() != 0;
}

std::vector<std::string_view> Glob::literals() const {
    std::vector<std::string_view> runs;
    for (std::string_view rest = pattern_; !rest.empty();) {
        const std::size_t length = std::min(rest.find_first_of("*?"), rest.size());
        if (length > 0) {
            runs.push_back(rest.substr(0, length));
        }
        const std::size_t wildcard = of_paths_ && rest.starts_with("**/") ? 3 : rest.starts_with("**") ? 2 : 1;
        rest.remove_prefix(length > 0 ? length : wildcard);
    }
    return runs;
}

bool any_matches(std::span<const Glob> globs, std::string_view text) {
    const std::string folded = globs.empty() ? "" : fold(trim(text));
    return std::any_of(globs.begin(), globs.end(), [&folded](const Glob& glob) { return glob.matches_folded(folded); });
}

} // namespace kiln::pipeline
