#include "base/cooked_names.hpp"
#include <algorithm>
#include <array>
#include "base/paths.hpp"

namespace kiln::pipeline {

std::optional<FileKind> kind_by_name(std::string_view path) {
    // In the order of FileKind.
    constexpr std::array suffixes = {model_suffix, mesh_suffix, set_suffix, texture_suffix, level_suffix};
    const auto* found = std::find(suffixes.begin(), suffixes.end(), "." + extension_of(path));
    return found == suffixes.end() ? std::nullopt : std::optional(static_cast<FileKind>(found - suffixes.begin()));
}

bool is_pack_name(std::string_view path) {
    return extension_of(path) == pack_suffix.substr(1);
}

} // namespace kiln::pipeline
