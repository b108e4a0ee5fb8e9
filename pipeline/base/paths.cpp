#include "base/paths.hpp"
#include <algorithm>
#include "base/text.hpp"

namespace kiln::pipeline {

namespace fs = std::filesystem;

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
    return std::filesystem::path("/" + target)
        .lexically_relative(std::filesystem::path("/" + holder).parent_path())
        .generic_string();
}

std::string safe_file_name(std::string_view name) {
    std::string result = excerpt(name);
    const auto unsafe = [](char letter) {
        return static_cast<unsigned char>(letter) < ' ' ||
               std::string_view("<>:\"/\\|?*\x7F").find(letter) != std::string_view::npos;
    };
    std::replace_if(result.begin(), result.end(), unsafe, '_');
    return result;
}

fs::path normal_path(const fs::path& path) {
    const fs::path normal = fs::absolute(path.empty() ? "." : path).lexically_normal();
    return normal.has_filename() ? normal : normal.parent_path();
}

std::optional<fs::path> path_under(const fs::path& folder, const fs::path& path) {
    const fs::path relative = path.lexically_relative(folder);
    return relative.empty() || *relative.begin() == ".." ? std::nullopt : std::optional(relative);
}

} // namespace kiln::pipeline
