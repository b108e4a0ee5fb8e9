#pragma once

#include <string_view>
#include <vector>

#include "import/import.hpp"
#include "import/obj/chunk.hpp"

namespace kiln::pipeline::obj {

struct Geometry {
    /// All of the file's faces, with no slots or smoothing yet.
    SourceMesh mesh;
    /// With their faces counted from the file's start.
    std::vector<Statement> statements;
};

/// Parses the text on all threads, in chunks of about `chunk_size` bytes, and joins and checks what they hold.
[[nodiscard]] Geometry parse_geometry(std::string_view text, const ImportContext& context,
                                      std::size_t chunk_size = 1 << 20);

} // namespace kiln::pipeline::obj
