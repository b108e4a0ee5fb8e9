#pragma once

// The suffixes that cooked files add to the names of their sources.

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include "kiln/cooked_file.hpp"

namespace kiln::pipeline {

inline constexpr std::string_view model_suffix = ".kmodel";
inline constexpr std::string_view mesh_suffix = ".kmesh";
inline constexpr std::string_view set_suffix = ".kanim";
inline constexpr std::string_view texture_suffix = ".ktex";
inline constexpr std::string_view level_suffix = ".klevel";
inline constexpr std::string_view pack_suffix = ".kpack";

/// The suffix of an image's texture for each use, in the order of TextureUse.
inline constexpr std::array<std::string_view, 8> texture_suffixes = {texture_suffix, ".normal.ktex",  ".data.ktex",
                                                                     ".height.ktex", ".opacity.ktex", ".cutout.ktex",
                                                                     ".opaque.ktex", ".bump.ktex"};
inline constexpr std::string_view cube_suffix = ".cube.ktex";
inline constexpr std::string_view shadows_suffix = ".shadows.ktex";

/// Returns the name of the file that is cooked from `source`.
[[nodiscard]] inline std::string cooked_name(std::string_view source, std::string_view suffix) {
    return std::string(source).append(suffix);
}

/// Returns the kind of cooked file that has this name's suffix, in any letter case, or nothing for any other name.
[[nodiscard]] std::optional<FileKind> kind_by_name(std::string_view path);

/// Returns whether a name has the suffix of a pack, in any letter case.
[[nodiscard]] bool is_pack_name(std::string_view path);

} // namespace kiln::pipeline
