#include "cook/lod/lods.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/parallel.hpp"
#include "cook/lod/foliage.hpp"
#include "cook/lod/lod_meter.hpp"
#include "cook/lod/measured_lods.hpp"
#include "cook/lod/quadric_lods.hpp"

namespace kiln::pipeline {
namespace {

/// Counts the vertices that only LODs use. They may add a quarter to the mesh.
class VertexBudget {
public:
    explicit VertexBudget(std::size_t original) : original_(original), left_(original / 4) {}

    /// Returns the vertices that a LOD would add.
    [[nodiscard]] Indices needs(const Indices& lod) const {
        Indices added;
        std::ranges::copy_if(lod, std::back_inserter(added), [this](std::uint32_t vertex) {
            return vertex >= original_ && !std::ranges::binary_search(taken_, vertex);
        });
        std::ranges::sort(added);
        added.erase(std::unique(added.begin(), added.end()), added.end());
        return added;
    }

    /// Returns whether a LOD needs at most a share of those that are left. The rest is for the coarser LODs.
    [[nodiscard]] bool allows(const Indices& lod, float share) const {
        return static_cast<float>(needs(lod).size()) <= share * static_cast<float>(left_);
    }

    /// Returns how many the next LOD should try to do with.
    [[nodiscard]] std::size_t for_next_lod() const {
        return static_cast<std::size_t>(0.6F * static_cast<float>(left_));
    }

    void take(const Indices& lod) {
        const Indices added = needs(lod);
        left_ -= added.size();
        taken_.insert(taken_.end(), added.begin(), added.end());
        std::ranges::sort(taken_);
    }

private:
    std::size_t original_;
    std::size_t left_;
    Indices taken_;
};

/// Returns the most triangles that the EdgeCollapser starts from. It takes all of a mesh of up to 100,000. The finer a
/// mesh is, the longer quadrics err too little to matter.
std::size_t most_to_collapse(std::size_t triangles) {
    constexpr std::uint64_t whole_mesh = 100'000;
    constexpr std::uint64_t least = 16'000;
    return static_cast<std::size_t>(std::clamp<std::uint64_t>(whole_mesh * whole_mesh / triangles, least, whole_mesh));
}

class ChainBuilder {
public:
    ChainBuilder(IndexedMesh& mesh, const Distinct& places, Indices full, std::span<const MeshPose> poses,
                 const MeshSettings& settings, double max_move)
        : mesh_(mesh),
          poses_(poses),
          settings_(settings.lods),
          foliage_(mesh, places),
          meter_(mesh, full, poses, max_move, settings.effort),
          budget_(mesh.positions.size()),
          size_(longest_side(bounds_of(mesh.positions))),
          max_error_(settings_.max_error * size_),
          triangles_(mesh.indices.size() / 3) {
        Indices solid =
            foliage_.triangle_count() == 0 ? std::move(full) : without_repeats(mesh, places, foliage_.other_indices());
        const bool is_large = solid.size() / 3 > most_to_collapse(triangles_);
        if (settings.effort == Effort::Fast || (is_large && foliage_.triangle_count() > 0)) {
            source_ =
                std::make_unique<QuadricLods>(mesh, places, std::move(solid), max_error_, QuadricLods::Liberties::All);
        } else if (is_large) {
            start_large_mesh(places, std::move(solid));
        } else if (!solid.empty()) {
            source_ = std::make_unique<MeasuredLods>(mesh, poses, solid, solid, max_error_);
        }
    }

    std::vector<Lod> build() && {
        while (wants_another(lods_.size(), triangles_)) {
            std::optional<Candidate> next = best_candidate(aim_after(triangles_));
            if (!next) {
                break;
            }
            // The chain also goes on from a LOD that is left out.
            triangles_ = next->indices.size() / 3;
            leaf_share_ = next->leaf_share;
            if (source_) {
                source_->accept(next->solid_aim, next->attempt);
            }
            offer(*std::move(next));
        }
        take_leafy_lods();
        return std::move(lods_);
    }

private:
    struct Candidate {
        Indices indices;
        LodMeter::Measurement measurement;
        float estimate = 0.0F;
        /// What it was made from.
        std::size_t solid_aim = 0;
        int attempt = 0;
        float leaf_share = 1.0F;
    };

    [[nodiscard]] bool wants_another(std::size_t lods, std::size_t triangles) const {
        return lods + 1 < settings_.max_count &&
               static_cast<float>(triangles) * most_kept_share(settings_) >= fewest_triangles;
    }

    [[nodiscard]] std::size_t aim_after(std::size_t triangles) const {
        return std::max(static_cast<std::size_t>(static_cast<float>(triangles) * settings_.ratio), fewest_triangles);
    }

    void offer(Candidate candidate) {
        // The rest of the new vertices is for the coarser LODs.
        constexpr float most_of_the_budget = 0.8F;
        const bool is_leafy = foliage_.triangle_count() > 0;
        if (misleads(candidate.estimate, candidate.measurement.error) ||
            (!is_leafy && !budget_.allows(candidate.indices, most_of_the_budget))) {
            return;
        }
        if (is_leafy) {
            leafy_.push_back({std::move(candidate.indices), candidate.measurement.error});
        } else {
            budget_.take(candidate.indices);
            append_lod(lods_, {std::move(candidate.indices), candidate.measurement.error});
        }
        meter_.accept(std::move(candidate.measurement));
    }

    /// Leaves need new vertices in every LOD. The LODs that need the fewest get them first.
    void take_leafy_lods() {
        std::multimap<std::size_t, Lod*> by_need;
        for (Lod& lod : leafy_) {
            by_need.emplace(budget_.needs(lod.indices).size(), &lod);
        }
        for (const auto& entry : by_need) {
            Lod& lod = *entry.second;
            if (budget_.allows(lod.indices, 1.0F)) {
                budget_.take(lod.indices);
            } else {
                lod.indices.clear();
            }
        }
        for (Lod& lod : leafy_) {
            if (!lod.indices.empty()) {
                append_lod(lods_, std::move(lod));
            }
        }
    }

    /// Takes the fine LODs from quadrics, which are quick and err little there. They are measured while the collapser,
    /// which uses one thread, starts on the last of them.
    void start_large_mesh(const Distinct& places, Indices full) {
        const std::size_t most = most_to_collapse(triangles_);
        std::vector<LodDraft> drafts;
        {
            QuadricLods quadric(mesh_, places, full, max_error_, QuadricLods::Liberties::None);
            while (triangles_ > most && wants_another(drafts.size(), triangles_)) {
                const std::size_t aim = aim_after(triangles_);
                LodDraft draft = quadric.draft(aim, 0, 0);
                if (draft.indices.empty() || !reaches(draft.indices.size() / 3, aim)) {
                    break;
                }
                quadric.accept(aim, 0);
                triangles_ = drafts.emplace_back(std::move(draft)).indices.size() / 3;
            }
        }
        const auto start_collapser = [&] {
            if (wants_another(drafts.size(), triangles_)) {
                const Indices& start = drafts.empty() ? full : drafts.back().indices;
                const Indices& finer = drafts.size() < 2 ? full : drafts[drafts.size() - 2].indices;
                auto measured = std::make_unique<MeasuredLods>(
                    mesh_, poses_, finer.size() / 3 <= 4 * most ? finer : start, start, max_error_);
                measured->prepare(aim_after(triangles_), budget_.for_next_lod());
                source_ = std::move(measured);
            }
        };
        std::vector<float> errors;
        const auto measure_drafts = [&] {
            for (const LodDraft& draft : drafts) {
                LodMeter::Measurement measurement = meter_.measure(draft.indices);
                errors.push_back(measurement.error);
                meter_.accept(std::move(measurement));
            }
        };
        // The calling thread takes the first. The other thread can then help it once the collapser is done.
        parallel_calls({measure_drafts, start_collapser});
        for (std::size_t lod = 0; lod < drafts.size(); ++lod) {
            if (errors[lod] <= max_error_ && !misleads(drafts[lod].estimate, errors[lod])) {
                append_lod(lods_, {std::move(drafts[lod].indices), errors[lod]});
            }
        }
        triangles_ = source_ ? triangles_ : 0;
    }

    /// Whether a LOD differs far more in its paint than in its shape, as when a flat side loses a stripe. Its error
    /// would have it drawn from too near.
    [[nodiscard]] bool misleads(float estimate, float error) const {
        constexpr float times = 8.0F;
        constexpr float unnoticed = 0.01F;
        return estimate > times * error + unnoticed * size_;
    }

    /// Of a few ways to share the triangles between the leaves and the rest, it takes that with the least error.
    [[nodiscard]] std::optional<Candidate> best_candidate(std::size_t aim) {
        if (foliage_.triangle_count() == 0) {
            return with_leaves(aim, 1.0F);
        }
        const auto rank = [this](const Candidate& one) {
            return std::pair(!budget_.allows(one.indices, 1.0F), one.measurement.error);
        };
        std::optional<Candidate> best;
        const float ratio = settings_.ratio;
        for (const float kept : {ratio * (1 + ratio) / 2, ratio, (1 + ratio) / 2, 1.0F}) {
            std::optional<Candidate> candidate = with_leaves(aim, leaf_share_ * kept);
            if (candidate && (!best || rank(*candidate) < rank(*best))) {
                best = std::move(candidate);
            }
        }
        return best;
    }

    [[nodiscard]] std::optional<Candidate> with_leaves(std::size_t aim, float leaf_share) {
        const std::vector<Foliage::StandIn> stand_ins = foliage_.thin(leaf_share, budget_.for_next_lod() * 3 / 2);
        const std::size_t in_leaves = foliage_.triangle_count(stand_ins);
        if (!reaches(in_leaves, aim) || foliage_.is_bare(stand_ins)) {
            return std::nullopt;
        }
        const Indices leaves = foliage_.add(stand_ins, mesh_);
        const std::size_t solid_aim = std::max(aim - std::min(aim, in_leaves), fewest_triangles);
        for (int attempt = 0; attempt < 3; ++attempt) {
            LodDraft draft = source_
                                 ? source_->draft(solid_aim, attempt, budget_.for_next_lod() / (leaves.empty() ? 1 : 8))
                                 : LodDraft();
            draft.indices.insert(draft.indices.end(), leaves.begin(), leaves.end());
            if (static_cast<float>(draft.indices.size()) >
                static_cast<float>(3 * triangles_) * most_kept_share(settings_)) {
                break;
            }
            if (draft.indices.empty()) {
                continue;
            }
            LodMeter::Measurement measurement = meter_.measure(draft.indices);
            Candidate candidate{
                std::move(draft.indices), std::move(measurement), draft.estimate, solid_aim, attempt, leaf_share};
            if (leaves.empty()) {
                try_refitting(candidate);
            }
            if (candidate.measurement.error <= max_error_) {
                return candidate;
            }
        }
        return std::nullopt;
    }

    /// Refitting nearly always lowers the mean distance, which is worth a little of the largest.
    void try_refitting(Candidate& candidate) {
        constexpr float worth = 1.2F;
        constexpr float share_for_refitting = 0.52F;
        Indices refitted = source_->refitted(candidate.solid_aim, candidate.attempt);
        if (refitted.empty() || !budget_.allows(refitted, share_for_refitting)) {
            return;
        }
        LodMeter::Measurement measurement = meter_.measure(refitted);
        if (measurement.error <= std::min(worth * candidate.measurement.error, max_error_)) {
            candidate.indices = std::move(refitted);
            candidate.measurement = std::move(measurement);
        }
    }

    IndexedMesh& mesh_;
    std::span<const MeshPose> poses_;
    const LodSettings& settings_;
    Foliage foliage_;
    LodMeter meter_;
    VertexBudget budget_;
    float size_;
    float max_error_;
    /// It simplifies all but the leaves.
    std::unique_ptr<LodSource> source_;
    std::vector<Lod> lods_;
    /// The LODs of a mesh with leaves wait here until all are known.
    std::vector<Lod> leafy_;
    /// Of the last LOD.
    std::size_t triangles_;
    float leaf_share_ = 1.0F;
};

/// Vertices share a place if they are at one position under every blend shape.
Distinct places_of(const IndexedMesh& mesh) {
    struct Key {
        glm::vec3 position;
        std::uint32_t motion;
    };
    return mesh.morphs.empty() ? number_distinct(mesh.positions)
                               : number_distinct(parallel_values(mesh.positions.size(), [&](std::size_t vertex) {
                                     return Key{mesh.positions[vertex], mesh.motion_of(vertex)};
                                 }));
}

bool has_huge_fan(const IndexedMesh& mesh, const Distinct& places) {
    std::vector<std::uint32_t> triangles(places.count);
    return std::ranges::any_of(mesh.indices,
                               [&](std::uint32_t vertex) { return ++triangles[places.numbers[vertex]] > largest_fan; });
}

} // namespace

std::optional<std::vector<Lod>> build_coarser_lods(IndexedMesh& mesh, std::span<const MeshPose> poses,
                                                   const MeshSettings& settings, double max_move) {
    if (static_cast<float>(mesh.indices.size()) * most_kept_share(settings.lods) < 3 * fewest_triangles) {
        return std::vector<Lod>();
    }
    const Distinct places = places_of(mesh);
    if (has_huge_fan(mesh, places)) {
        return std::nullopt;
    }
    return ChainBuilder(mesh, places, without_repeats(mesh, places, mesh.indices), poses, settings, max_move).build();
}

} // namespace kiln::pipeline
