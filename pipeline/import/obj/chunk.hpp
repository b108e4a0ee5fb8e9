#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "source/source_mesh.hpp"

namespace kiln::pipeline::obj {

/// The three lists that a face's corner indexes.
enum List : std::size_t { Positions, Uvs, Normals };
inline constexpr std::size_t list_count = 3;

/// A statement that holds for the faces after it.
struct Statement {
    enum class Kind { Object, Group, Material, Library, Smoothing };

    Kind kind = Kind::Object;
    std::string text;
    /// Faces before it in its chunk.
    std::size_t face = 0;
    const char* where = nullptr;
};

struct Remark {
    Code code = Code::ObjSyntax;
    std::string message;
    const char* where = nullptr;
};

/// A chunk's indices into one list. They are not yet checked, as the other chunks' lists are not known.
struct Indices {
    struct Extreme {
        std::int64_t index = 0;
        std::int64_t written = 0;
        const char* where = nullptr;
    };

    /// From zero, one a corner as far as there are any; `no_index` where a corner has none.
    std::vector<std::uint32_t> of_corners;
    /// The corners whose indices count from the chunk's own first entry, and wrap around if they lie before it.
    std::vector<std::uint32_t> relative;
    /// The highest index that counts from the file's start, and the lowest that does not.
    Extreme highest{-1};
    Extreme lowest{0};
};

/// What a run of whole lines holds. Chunks are parsed side by side, each knowing nothing of the others.
struct Chunk {
    std::vector<glm::dvec3> positions;
    /// For the positions as far as there are any; white where one has none.
    std::vector<glm::vec4> colors;
    /// From ZBrush's `#MRGB` comments, for the file's positions in order.
    std::vector<glm::vec4> painted_colors;
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec3> normals;
    std::array<Indices, list_count> indices;
    /// For each face, the count of corners up to its end.
    std::vector<std::uint32_t> face_ends;
    std::vector<Statement> statements;
    /// Positions that are not numbers, which matter only if a face uses them.
    std::vector<std::pair<std::uint32_t, const char*>> broken_positions;
    std::vector<Remark> warnings;
    /// The first, at which parsing stopped.
    std::optional<Remark> error;

    [[nodiscard]] std::size_t size_of(List list) const {
        return list == Positions ? positions.size() : list == Uvs ? uvs.size() : normals.size();
    }
};

/// `is_last` says that the text ends where the file does.
[[nodiscard]] Chunk parse_chunk(std::string_view text, bool is_last);

} // namespace kiln::pipeline::obj
