#include "base/paths.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"

namespace kiln::pipeline {

namespace {

bool is_reserved(char letter) {
    return static_cast<unsigned char>(letter) < ' ' ||
           std::string_view("<>:\"/\\|?*").find(letter) != std::string_view::npos;
}

/// As Microsoft's "Naming Files, Paths, and Namespaces" lists them. Folding makes a digit of a superscript.
bool is_device_name(std::string_view stem) {
    constexpr std::size_t longest = 7;
    stem = stem.substr(0, stem.find_last_not_of(' ') + 1);
    const std::string name = stem.size() <= longest ? fold(stem) : "";
    const bool is_port =
        name.size() == 4 && (name.starts_with("com") || name.starts_with("lpt")) && name[3] >= '1' && name[3] <= '9';
    return is_port || name == "con" || name == "prn" || name == "aux" || name == "nul" || name == "conin$" ||
           name == "conout$";
}

} // namespace

std::string_view folder_of(std::string_view path) {
    // With no slash this is npos + 1, which is 0.
    return path.substr(0, path.find_last_of("/\\") + 1);
}

std::string_view file_name_of(std::string_view path) {
    return path.substr(folder_of(path).size());
}

std::string_view stem_of(std::string_view path) {
    const std::string_view name = file_name_of(path);
    return name.substr(0, name.rfind('.'));
}

std::string extension_of(std::string_view path) {
    const std::string_view name = file_name_of(path);
    return fold(name.substr(std::min(name.size(), stem_of(name).size() + 1)));
}

std::string reference_to(const std::string& target, const std::string& holder) {
    // These are names in a build, so their letter case counts on Windows too.
    const std::vector<std::string> to = Path(target).lexically_normal().names();
    const std::vector<std::string> from = Path(holder).lexically_normal().parent_path().names();
    const auto [down, up] = std::ranges::mismatch(to, from);
    std::string way;
    std::for_each(up, from.end(), [&way](const std::string& /*name*/) { way += "../"; });
    std::for_each(down, to.end(), [&way](const std::string& name) { way += name + "/"; });
    return way.empty() ? "." : way.substr(0, way.size() - 1);
}

std::string safe_file_name(std::string_view name) {
    std::string result = excerpt(name);
    std::ranges::replace_if(result, [](char letter) { return is_reserved(letter) || letter == '\x7F'; }, '_');
    return result;
}

std::optional<std::string> why_windows_refuses(std::string_view name) {
    if (const auto bad = std::ranges::find_if(name, [](char letter) { return letter != '/' && is_reserved(letter); });
        bad != name.end()) {
        return fmt::format("it has '{}' in it", printable(std::string(1, *bad)));
    }
    for (std::size_t start = 0, end = 0; start < name.size(); start = end + 1) {
        end = std::min(name.find('/', start), name.size());
        const std::string_view step = name.substr(start, end - start);
        if (step != "." && step != ".." && (step.ends_with('.') || step.ends_with(' '))) {
            return fmt::format("'{}' ends in a {}", step, step.ends_with('.') ? "dot" : "space");
        }
        if (const std::string_view first = step.substr(0, step.find('.')); is_device_name(first)) {
            return fmt::format("'{}' is the name of a device", first);
        }
    }
    return std::nullopt;
}

bool check_name_for_windows(std::string_view name, Diagnostics& diagnostics) {
    const std::optional<std::string> why = why_windows_refuses(name);
    if (why) {
        std::string message = fmt::format("Windows cannot hold a file named {}, as {}; rename it", name, *why);
        is_windows ? diagnostics.error(Code::NameWindows, std::move(message))
                   : diagnostics.warn(Code::NameWindows, std::move(message));
    }
    return !why;
}

std::optional<Path> path_under(const Path& folder, const Path& path) {
    const Path relative = path.lexically_relative(folder);
    return relative.empty() || relative.names().front() == ".." ? std::nullopt : std::optional(relative);
}

} // namespace kiln::pipeline
