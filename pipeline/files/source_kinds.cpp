#include "files/source_kinds.hpp"
#include <algorithm>
#include <array>
#include "base/paths.hpp"
#include "base/text.hpp"

namespace kiln::pipeline {

bool is_model_name(std::string_view name) {
    constexpr std::array<std::string_view, 8> extensions = {"fbx", "obj", "3ds", "gltf", "glb", "dae", "ply", "stl"};
    return std::find(extensions.begin(), extensions.end(), extension_of(name)) != extensions.end();
}

bool is_image_name(std::string_view name) {
    constexpr std::array<std::string_view, 8> extensions = {"tif", "tiff", "webp", "dds", "psd", "psb", "exr", "hdr"};
    return is_common_image_name(name) ||
           std::find(extensions.begin(), extensions.end(), extension_of(name)) != extensions.end();
}

bool is_unread_image_name(std::string_view name) {
    constexpr auto extensions =
        std::to_array<std::string_view>({"astc", "avif", "basis", "gif", "heic", "heif", "ico", "jp2", "jxl", "kra",
                                         "ktx", "ktx2", "pcx", "pfm", "pgm", "ppm", "pvr", "svg", "xcf"});
    return std::ranges::find(extensions, extension_of(name)) != extensions.end();
}

bool is_common_image_name(std::string_view name) {
    constexpr std::array<std::string_view, 6> extensions = {"png", "jpg", "jpeg", "jpe", "tga", "bmp"};
    return std::find(extensions.begin(), extensions.end(), extension_of(name)) != extensions.end();
}

bool is_level_name(std::string_view name) {
    return name.size() > level_ending.size() &&
           equal_ignoring_ascii_case(name.substr(name.size() - level_ending.size()), level_ending);
}

} // namespace kiln::pipeline
