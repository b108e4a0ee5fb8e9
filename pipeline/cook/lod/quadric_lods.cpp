#include "cook/lod/quadric_lods.hpp"

#include <algorithm>

namespace kiln::pipeline {

QuadricLods::QuadricLods(IndexedMesh& mesh, const Distinct& places, Indices start, float max_error, Liberties liberties)
    : mesh_(mesh),
      places_(places),
      simplifier_(mesh, places),
      size_(longest_side(bounds_of(mesh.positions))),
      max_error_(max_error),
      liberties_(liberties),
      current_{{std::move(start)}} {}

QuadricLods::Step QuadricLods::simplify_whole(std::size_t aim, float allowed) const {
    // As a share of the mesh's size, an error so small that crossing seams cannot be worth their damage.
    constexpr float slight_error = 0.005F;
    Lod kept = simplifier_.simplify(current(), aim, allowed, current_.seams, Pieces::Kept);
    const bool reached = reaches(kept.indices.size() / 3, aim);
    if (liberties_ == Liberties::None || current_.seams == Seams::Crossed || !simplifier_.has_seams() ||
        (reached && kept.error <= slight_error * size_)) {
        return {std::move(kept), current_.seams};
    }
    Lod crossed = simplifier_.simplify(current(), aim, allowed, Seams::Crossed, Pieces::Kept);
    if (reached ? 2 * crossed.error > kept.error : crossed.indices.size() >= kept.indices.size()) {
        return {std::move(kept), Seams::Kept};
    }
    return {std::move(crossed), Seams::Crossed};
}

QuadricLods::Step QuadricLods::simplify(std::size_t aim, float allowed) const {
    if (current().size() <= 3 * aim) {
        return current_;
    }
    Step step = simplify_whole(aim, allowed);
    if (liberties_ == Liberties::All && !reaches(step.lod.indices.size() / 3, aim) &&
        simplifier_.may_drop_pieces(current(), allowed)) {
        step.lod = simplifier_.simplify(current(), aim, allowed, step.seams, Pieces::Dropped);
    }
    return step;
}

LodDraft QuadricLods::draft(std::size_t aim, int attempt, std::size_t /*new_vertices*/) {
    // The estimate can be well under the measured error, so a step that went too far is tried with a smaller one.
    const float allowed =
        attempt == 0 ? max_error_ : 0.7F * std::min(max_error_, drafts_.at({aim, attempt - 1}).lod.error);
    const Step& step = drafts_[{aim, attempt}] = simplify(aim, allowed);
    LodDraft result{step.lod.indices, std::max(current_.lod.error, step.lod.error)};
    if (step.seams == Seams::Crossed) {
        (mender_ ? *mender_ : mender_.emplace(mesh_, places_)).mend(result.indices);
    }
    return result;
}

void QuadricLods::accept(std::size_t aim, int attempt) {
    const float earlier = current_.lod.error;
    current_ = std::move(drafts_.at({aim, attempt}));
    current_.lod.error = std::max(current_.lod.error, earlier);
    drafts_.clear();
}

} // namespace kiln::pipeline
