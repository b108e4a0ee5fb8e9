#include "build/cube_faces.hpp"

#include <algorithm>
#include <array>

#include "base/files.hpp"
#include "base/text.hpp"
#include "import/images/image.hpp"

namespace kiln::pipeline {
namespace {

constexpr auto face_names =
    std::to_array<std::array<std::string_view, 7>>({{"posx", "px", "+x", "xpos", "positivex", "right", "right"},
                                                    {"negx", "nx", "-x", "xneg", "negativex", "left", "left"},
                                                    {"posy", "py", "+y", "ypos", "positivey", "top", "up"},
                                                    {"negy", "ny", "-y", "yneg", "negativey", "bottom", "down"},
                                                    {"posz", "pz", "+z", "zpos", "positivez", "front", "front"},
                                                    {"negz", "nz", "-z", "zneg", "negativez", "back", "back"}});

/// The face whose name, the longest of any, ends the stem; 6 for none.
std::size_t face_of(std::string_view file) {
    std::string stem = fold(stem_of(file));
    std::erase_if(stem, [](char letter) { return letter == '_' || letter == ' '; });
    std::pair<std::size_t, std::size_t> best(0, face_names.size());
    for (std::size_t face = 0; face < face_names.size(); ++face) {
        for (const std::string_view name : face_names[face]) {
            best = stem.ends_with(name) ? std::max(best, {name.size(), face}) : best;
        }
    }
    return best.second;
}

} // namespace

std::vector<SourceFile> find_faces(const CubeRule& cube, std::span<const SourceFile> files) {
    std::vector<SourceFile> faces(face_names.size());
    for (const SourceFile& file : files) {
        for (std::size_t face = 0; face < faces.size() && is_image_name(file.name); ++face) {
            if (cube.faces.empty() ? !any_matches(cube.match, file.name) || face_of(file.name) != face
                                   : !cube.faces[face].matches(file.name)) {
                continue;
            }
            if (!faces[face].name.empty()) {
                fail(Code::Config, "the cube '{}' has two images for its face {}, {} and {}; match only one", cube.name,
                     face_names[face][0], faces[face].name, file.name);
            }
            faces[face] = file;
        }
    }
    for (std::size_t face = 0; face < faces.size(); ++face) {
        if (faces[face].name.empty() && !cube.faces.empty()) {
            fail(Code::Config, "the cube '{}' finds no image '{}'; a path starts at the source folder", cube.name,
                 cube.faces[face].pattern());
        }
        if (faces[face].name.empty()) {
            fail(Code::Config,
                 "the cube '{}' matches no image whose name ends in {}, {} or {}; or list its six 'faces'", cube.name,
                 face_names[face][0], face_names[face][1], face_names[face][5]);
        }
    }
    return faces;
}

} // namespace kiln::pipeline
