#pragma once

#include <map>

#include "cook/lod/lod_draft.hpp"
#include "cook/lod/simplifier.hpp"

namespace kiln::pipeline {

/// Makes each LOD from the one before with meshoptimizer, which is quick and estimates the error by quadrics.
class QuadricLods : public LodSource {
public:
    /// Whether it may cross UV seams and drop loose pieces, once keeping them costs too much.
    enum class Liberties { None, All };

    /// `places` numbers the mesh's positions, and `start` has the triangles to simplify.
    QuadricLods(IndexedMesh& mesh, const Distinct& places, Indices start, float max_error, Liberties liberties);

    [[nodiscard]] LodDraft draft(std::size_t aim, int attempt, std::size_t new_vertices) override;
    void accept(std::size_t aim, int attempt) override;

    /// The triangles of the draft that was last accepted, before any seams were mended.
    [[nodiscard]] const Indices& current() const { return current_.lod.indices; }

private:
    struct Step {
        Lod lod;
        Seams seams = Seams::Kept;
    };

    [[nodiscard]] Step simplify(std::size_t aim, float allowed) const;
    [[nodiscard]] Step simplify_whole(std::size_t aim, float allowed) const;

    IndexedMesh& mesh_;
    const Distinct& places_;
    Simplifier simplifier_;
    std::optional<SeamMender> mender_;
    float size_;
    float max_error_;
    Liberties liberties_;
    Step current_;
    /// By aim and attempt.
    std::map<std::pair<std::size_t, int>, Step> drafts_;
};

} // namespace kiln::pipeline
