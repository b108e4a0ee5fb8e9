#include "build/cube_faces.hpp"

#include <algorithm>
#include <array>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "files/source_kinds.hpp"
#include "image/image.hpp"

namespace kiln::pipeline {
namespace {

constexpr auto face_names =
    std::to_array<std::array<std::string_view, 7>>({{"posx", "px", "+x", "xpos", "positivex", "right", "right"},
                                                    {"negx", "nx", "-x", "xneg", "negativex", "left", "left"},
                                                    {"posy", "py", "+y", "ypos", "positivey", "top", "up"},
                                                    {"negy", "ny", "-y", "yneg", "negativey", "bottom", "down"},
                                                    {"posz", "pz", "+z", "zpos", "positivez", "front", "front"},
                                                    {"negz", "nz", "-z", "zneg", "negativez", "back", "back"}});

/// The face whose name, the longest of any, ends the stem; 6 for none. As a word, it follows no letter.
std::size_t face_of(std::string_view file, bool as_word) {
    const std::string stem = fold(stem_of(file));
    for (std::size_t start = 0; start < stem.size(); ++start) {
        std::string end = stem.substr(start);
        std::erase_if(end, [](char letter) { return letter == '_' || letter == ' '; });
        const bool after_letter = start > 0 && stem[start - 1] >= 'a' && stem[start - 1] <= 'z';
        for (std::size_t face = 0; face < face_names.size() && !(as_word && after_letter); ++face) {
            if (std::find(face_names[face].begin(), face_names[face].end(), end) != face_names[face].end()) {
                return face;
            }
        }
    }
    return face_names.size();
}

/// Without a name if there is none.
SourceFile find_face(const CubeRule& cube, std::span<const SourceFile> files, std::size_t face, bool as_word) {
    SourceFile found;
    for (const SourceFile& file : files) {
        if (!is_image_name(file.name) ||
            (cube.faces.empty() ? !any_matches(cube.match, file.name) || face_of(file.name, as_word) != face
                                : !cube.faces[face].matches(file.name))) {
            continue;
        }
        if (!found.name.empty()) {
            fail(Code::Config, "the cube '{}' has two images for its face {}, {} and {}; match only one", cube.name,
                 face_names[face][0], found.name, file.name);
        }
        found = file;
    }
    return found;
}

} // namespace

std::vector<SourceFile> find_faces(const CubeRule& cube, std::span<const SourceFile> files) {
    std::vector<SourceFile> images;
    std::ranges::copy_if(files, std::back_inserter(images),
                         [](const SourceFile& one) { return is_image_name(one.name); });
    if (cube.is_panorama && images.size() != 1) {
        fail(Code::Config,
             "the panorama '{}' of the cube '{}' matches {} images that kiln reads, and must match one; "
             "a path starts at the source folder",
             cube.match.front().pattern(), cube.name, images.size());
    }
    if (cube.is_panorama ||
        (cube.faces.empty() && images.size() == 1 && face_of(images[0].name, true) == face_names.size())) {
        return images;
    }
    std::vector<SourceFile> faces(face_names.size());
    for (std::size_t face = 0; face < faces.size(); ++face) {
        faces[face] = find_face(cube, files, face, true);
        faces[face] = faces[face].name.empty() ? find_face(cube, files, face, false) : faces[face];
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
