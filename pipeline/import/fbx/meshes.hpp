#pragma once

#include <string>
#include <vector>

#include "import/fbx/document.hpp"
#include "source/source_mesh.hpp"

namespace kiln::pipeline::fbx {

struct Geometry {
    SourceMesh mesh;
    /// In FBX 6, which of its model's textures each slot has.
    struct SlotTexture {
        std::uint32_t slot = 0;
        TextureRole role = TextureRole::BaseColor;
        std::size_t texture = 0;
    };
    std::vector<SlotTexture> slot_textures;
    bool has_lines_or_points = false;
};

/// Reads a `Geometry` of FBX 7, or the mesh inside a `Model` of FBX 6.
[[nodiscard]] Geometry read_geometry(const Document& document, const Object& object, const Limits& limits);

} // namespace kiln::pipeline::fbx
