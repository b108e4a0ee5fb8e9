#pragma once

#include <optional>

#include "cook/mesh/patches.hpp"

namespace kiln::pipeline {

/// No LOD aims at fewer. A box has as many.
inline constexpr std::size_t fewest_triangles = 12;

/// What a simplifier offers as the next LOD, before its error is measured.
struct LodDraft {
    Indices indices;
    /// The simplifier's own measure of how much has changed, as a length. It counts colours and UVs too.
    float estimate = 0.0F;
};

/// Returns whether so many triangles are close enough to an aim, or below it.
[[nodiscard]] inline bool reaches(std::size_t triangles, std::size_t aim) {
    return triangles <= aim + aim / 10;
}

/// A simplifier that makes a chain of LODs. It may add vertices to the mesh, also for drafts that are not taken.
class LodSource {
public:
    virtual ~LodSource() = default;

    /// Returns a LOD of about `aim` triangles, or more if that would pass the largest error. After a draft whose
    /// measured error was too large, it is asked again with the next `attempt`, and goes less far. A draft that adds
    /// more than `new_vertices` will be left out.
    [[nodiscard]] virtual LodDraft draft(std::size_t aim, int attempt, std::size_t new_vertices) = 0;
    /// Returns the same triangles over vertices of their own that fit the full mesh better, or none.
    [[nodiscard]] virtual Indices refitted(std::size_t /*aim*/, int /*attempt*/) { return {}; }
    /// Makes later drafts go on from the one that `draft` gave for these arguments.
    virtual void accept(std::size_t aim, int attempt) = 0;
};

} // namespace kiln::pipeline
