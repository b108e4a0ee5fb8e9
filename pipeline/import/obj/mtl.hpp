#pragma once

#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "source/source_material.hpp"

namespace kiln::pipeline::obj {

struct LibraryMaterial {
    SourceMaterial material;
    /// To be given if the material is used; a library's other materials are no concern of the model's.
    Diagnostics warnings;
};

/// The materials of an MTL file, in order. `path` is for messages, and for where its textures are searched from.
[[nodiscard]] std::vector<LibraryMaterial> parse_library(ByteSpan file, const std::string& path);

} // namespace kiln::pipeline::obj
