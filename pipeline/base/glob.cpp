#include "base/glob.hpp"

#include <algorithm>
#include <vector>

#include "base/text.hpp"

namespace kiln::pipeline {
namespace {

/// Entry N says whether the pattern so far can match the first N bytes. One pass a token keeps any pattern quick.
using Reach = std::vector<bool>;

Reach after_stars(const Reach& reach, std::string_view text, bool cross_folders, bool whole_folders) {
    Reach next(reach.size());
    bool open = false;
    for (std::size_t end = 0; end < reach.size(); ++end) {
        const bool after_slash = end > 0 && text[end - 1] == '/';
        open = reach[end] || (open && (cross_folders || !after_slash));
        next[end] = whole_folders ? reach[end] || (open && after_slash) : open;
    }
    return next;
}

Reach after_letter(const Reach& reach, std::string_view text, char letter, bool of_paths) {
    Reach next(reach.size());
    for (std::size_t start = 0; start < text.size(); ++start) {
        if (reach[start] && (letter == '?' ? !of_paths || text[start] != '/' : text[start] == letter)) {
            std::size_t end = start + 1;
            while (letter == '?' && end < text.size() && (text[end] & 0xC0) == 0x80) {
                ++end;
            }
            next[end] = true;
        }
    }
    return next;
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
    const std::string folded = fold(trim(text));
    Reach reach(folded.size() + 1);
    reach[0] = true;
    for (std::string_view rest = pattern_; !rest.empty();) {
        const bool whole_folders = of_paths_ && rest.starts_with("**/");
        const bool two_stars = rest.starts_with("**");
        reach = rest.front() == '*' ? after_stars(reach, folded, two_stars || !of_paths_, whole_folders)
                                    : after_letter(reach, folded, rest.front(), of_paths_);
        rest.remove_prefix(whole_folders ? 3 : two_stars ? 2 : 1);
    }
    return reach.back();
}

bool any_matches(std::span<const Glob> globs, std::string_view text) {
    return std::any_of(globs.begin(), globs.end(), [text](const Glob& glob) { return glob.matches(text); });
}

} // namespace kiln::pipeline
