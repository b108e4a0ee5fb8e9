#pragma once

// The kinds of source file, by their names. Letter case makes no difference.

#include <string_view>

namespace kiln::pipeline {

/// How the name of a level's source ends.
inline constexpr std::string_view level_ending = ".level.toml";

/// Returns whether a name is that of a model that kiln reads: FBX, OBJ, 3DS, glTF, Collada, PLY or STL.
[[nodiscard]] bool is_model_name(std::string_view name);
/// Returns whether a name is that of an image that kiln reads: PNG, JPEG, TGA, BMP, TIFF, WebP, DDS or PSD.
[[nodiscard]] bool is_image_name(std::string_view name);
/// Returns whether it is one of the first four, which artists export beside an image in one of the others.
[[nodiscard]] bool is_common_image_name(std::string_view name);
/// Returns whether a name is that of a level's source.
[[nodiscard]] bool is_level_name(std::string_view name);

/// Returns whether the name is that of a well-known kind of image that kiln does not read.
[[nodiscard]] bool is_unread_image_name(std::string_view name);

} // namespace kiln::pipeline
