#include "os/filesystem.hpp"

#include <algorithm>
#include <chrono>
#include <tuple>

#include "base/glob.hpp"
#include "base/text.hpp"

namespace kiln::pipeline::os {

std::vector<std::string> expand_wildcards(const std::string& word) {
    const Path path = word;
    const std::string pattern = path.filename().string();
    std::vector<std::string> found;
    if (std::error_code ignored; is_windows && pattern.find_first_of("*?") != std::string::npos) {
        for (const FolderEntry& entry : list_folder(absolute(path.parent_path() / "."), ignored)) {
            if (!entry.name.starts_with('.') && Glob::for_names(pattern).matches(entry.name)) {
                found.push_back((path.parent_path() / entry.name).string());
            }
        }
    }
    std::ranges::sort(found);
    return found.empty() ? std::vector{path.string()} : found;
}

std::int64_t stamp_time_now() {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

bool has_settled(const Stamp& stamp) {
    constexpr std::int64_t second = 1'000'000'000;
    // The system's clock for files moves in steps of up to 16 ms; some file systems keep hundredths, or every other
    // second.
    const std::int64_t step = stamp.changed % (second / 100) == 0 ? 2 * second : second / 50;
    return stamp.changed < stamp_time_now() - step;
}

bool ignores_case(const Path& path) {
    std::string other = path.filename().string();
    for (char& letter : other) {
        letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : ascii_lower(letter);
    }
    return is_windows || (other != path.filename().string() && is_same_file(path, path.parent_path() / other));
}

Path spelled_as_on_disk(const Path& path) {
    if (!path.has_relative_path() || (exists(path) && !ignores_case(path))) {
        return path;
    }
    const Path folder = spelled_as_on_disk(path.parent_path());
    const std::string name = path.filename().string();
    std::string found = name;
    if (std::error_code ignored; exists(path)) {
        for (const FolderEntry& entry : list_folder(folder / ".", ignored)) {
            if (entry.name == name) {
                return folder / name;
            }
            found = upper_case(entry.name) == upper_case(name) ? entry.name : found;
        }
    }
    return folder / found;
}

Path real_path(const Path& path) {
    std::error_code ignored;
    return real_path(path, ignored);
}

Path resolved_path(const Path& path) {
    Path rest;
    for (Path start = absolute(path.empty() ? "." : path);; start = start.parent_path()) {
        const Path real = real_path(start);
        if (!real.empty() || !start.has_relative_path()) {
            return normal_path((real.empty() ? start : real) / rest);
        }
        rest = start.filename() / rest;
    }
}

Path relative_path(const Path& path, const Path& base) {
    const Path resolved = resolved_path(path);
    const Path way = resolved.lexically_relative(resolved_path(base));
    return way.empty() ? resolved : way;
}

void remove_all(const Path& path) {
    if (std::error_code ignored; type_at(path) == EntryType::Folder) {
        for (const FolderEntry& entry : list_folder(path, ignored)) {
            remove_all(path / entry.name);
        }
    }
    std::ignore = remove(path);
}

} // namespace kiln::pipeline::os

namespace kiln::pipeline {

Path normal_path(const Path& path) {
    const Path normal = os::absolute(path.empty() ? "." : path).lexically_normal();
    return normal.filename().empty() ? normal.parent_path() : normal;
}

} // namespace kiln::pipeline
