#include "kiln/names.hpp"

#include <algorithm>

namespace kiln {

bool is_plain_name(std::string_view name) {
    // Windows takes a backslash for a slash, and `C:` for a drive.
    std::size_t start = 0;
    for (std::size_t end = 0; end <= name.size(); ++end) {
        if (end == name.size() || name[end] == '/' || name[end] == '\\') {
            if (const std::string_view step = name.substr(start, end - start);
                step.empty() || step == "." || step == "..") {
                return false;
            }
            start = end + 1;
        }
    }
    return name.find('\0') == std::string_view::npos && !name.substr(1).starts_with(":/") &&
           !name.substr(1).starts_with(":\\");
}

Result<std::string> plain_name(std::string_view name) {
    std::string plain;
    bool inside = !name.starts_with('/');
    for (std::size_t start = 0; start < name.size() && inside;) {
        const std::size_t end = std::min(name.find('/', start), name.size());
        const std::string_view step = name.substr(start, end - start);
        if (step == "..") {
            inside = !plain.empty();
            plain.erase(std::max(plain.rfind('/') + 1, std::size_t{1}) - 1);
        } else if (!step.empty() && step != ".") {
            plain.append(plain.empty() ? "" : "/").append(step);
        }
        start = end + 1;
    }
    if (!inside || !is_plain_name(plain)) {
        return tl::unexpected(Error{ErrorCode::WrongName, std::string(name),
                                    "the name is empty or absolute, or leads outside its mount"});
    }
    return plain;
}

std::string_view source_stem(std::string_view name) {
    name = name.substr(name.find_last_of("/:") + 1);
    name = name.substr(0, name.rfind('.'));
    return name.substr(0, name.rfind('.'));
}

} // namespace kiln
