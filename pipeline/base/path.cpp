#include "base/path.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace kiln::pipeline {
namespace {

bool is_same_step(std::string_view left, std::string_view right) {
    return left == right || (is_windows && upper_case(left) == upper_case(right));
}

bool starts_with_drive(std::string_view text) {
    return is_windows && text.size() >= 2 && text[1] == ':' && ascii_lower(text[0]) >= 'a' &&
           ascii_lower(text[0]) <= 'z';
}

bool starts_with_server(std::string_view text) {
    return is_windows && text.size() > 2 && text.starts_with("//") && text[2] != '/';
}

/// With one slash at its end, unless it is empty or a drive's current folder.
std::string normal_root(std::string_view root) {
    std::string normal(root.substr(0, root.find_last_not_of('/') + 1));
    return root.ends_with('/') || starts_with_server(root) ? normal + "/" : normal;
}

void add_step(std::string& text, std::string_view name) {
    const bool needs_slash = !text.empty() && text.back() != '/' && !(text.size() == 2 && starts_with_drive(text));
    text.append(needs_slash ? "/" : "").append(name);
}

} // namespace

Path::Path(std::string text) : text_(std::move(text)) {
    if constexpr (is_windows) {
        std::ranges::replace(text_, '\\', '/');
        // The operating-system layer puts the prefix for long paths back.
        if (text_.starts_with("//?/UNC/")) {
            text_.erase(2, 6);
        } else if (text_.starts_with("//?/") && starts_with_drive(text_.substr(4, 2))) {
            text_.erase(0, 4);
        }
    }
}

std::string_view Path::root() const {
    const std::string_view text = text_;
    std::size_t end = starts_with_drive(text) ? 2 : 0;
    if (starts_with_server(text)) {
        const std::size_t share = text.find_first_not_of('/', text.find('/', 2));
        end = text.find('/', share);
    }
    return text.substr(0, text.find_first_not_of('/', end));
}

bool Path::is_absolute() const {
    return is_windows ? root().size() > 2 && root().find_first_not_of('/') != std::string_view::npos : !root().empty();
}

bool Path::has_relative_path() const {
    return root().size() < text_.size();
}

Path Path::parent_path() const {
    std::size_t end = text_.size() - filename().text_.size();
    for (const std::size_t least = root().size(); end > least && text_[end - 1] == '/';) {
        --end;
    }
    return text_.substr(0, end);
}

Path Path::filename() const {
    // With no slash this is npos + 1, which is 0.
    return text_.substr(std::max(text_.rfind('/') + 1, root().size()));
}

Path Path::stem() const {
    const std::string name = filename().string();
    const std::size_t dot = name.rfind('.');
    return dot == 0 || name == ".." ? name : name.substr(0, dot);
}

Path Path::extension() const {
    return filename().text_.substr(stem().text_.size());
}

std::vector<std::string> Path::names() const {
    std::vector<std::string> all;
    for (std::size_t start = root().size(); start < text_.size();) {
        const std::size_t end = text_.find('/', start);
        all.push_back(text_.substr(start, end - start));
        start = text_.find_first_not_of('/', end);
    }
    if (!all.empty() && text_.ends_with('/')) {
        all.emplace_back();
    }
    return all;
}

Path Path::lexically_normal() const {
    std::string normal = normal_root(root());
    std::vector<std::string> kept;
    bool is_folder = false;
    for (std::string& name : names()) {
        is_folder = name.empty() || name == "." || name == "..";
        if (name == ".." && !kept.empty() && kept.back() != "..") {
            kept.pop_back();
        } else if (name == ".." ? !normal.ends_with('/') : !is_folder) {
            kept.push_back(std::move(name));
        }
    }
    for (const std::string& name : kept) {
        add_step(normal, name);
    }
    if (is_folder && !kept.empty() && kept.back() != "..") {
        normal += '/';
    }
    return normal.empty() && !empty() ? "." : normal;
}

Path Path::lexically_relative(const Path& base) const {
    if (!is_same_step(normal_root(root()), normal_root(base.root()))) {
        return {};
    }
    const std::vector<std::string> own = names();
    const std::vector<std::string> other = base.names();
    const auto [own_rest, other_rest] = std::ranges::mismatch(own, other, is_same_step);
    std::ptrdiff_t climbs = 0;
    std::for_each(other_rest, other.end(), [&climbs](const std::string& name) {
        climbs += name == ".." ? -1 : name.empty() || name == "." ? 0 : 1;
    });
    if (climbs <= 0 && (climbs < 0 || own_rest == own.end() || own_rest->empty())) {
        return climbs < 0 ? "" : ".";
    }
    std::string way;
    for (; climbs > 0; --climbs) {
        add_step(way, "..");
    }
    std::for_each(own_rest, own.end(), [&way](const std::string& name) { add_step(way, name); });
    return way;
}

Path operator/(const Path& left, const Path& right) {
    if (!right.root().empty()) {
        // On Windows, `/name` stays on the left side's drive.
        const std::string root = normal_root(left.root());
        const bool keeps_drive = normal_root(right.root()) == "/" && !root.empty();
        return keeps_drive ? Path(root.substr(0, root.find_last_not_of('/') + 1) + right.text_) : right;
    }
    Path joined = left;
    add_step(joined.text_, right.text_);
    return joined;
}

} // namespace kiln::pipeline
