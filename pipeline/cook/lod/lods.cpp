#include "cook/lod/lods.hpp"

#include <algorithm>
#include <memory>
#include <utility>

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
    ChainBuilder(IndexedMesh& mesh, const Distinct& places, Indices full, std::span<const SkinPose> poses,
                 const MeshSettings& settings, double max_move)
        : mesh_(mesh),
          poses_(poses),
          settings_(settings.lods),
          foliage_(mesh, places),
          meter_(mesh, full, poses, max_move),
          budget_(mesh.positions.size()),
          size_(longest_side(bounds_of(mesh.positions))),
          max_error_(settings_.max_error * size_),
          triangles_(mesh.indices.size() / 3),
          most_measured_(most_to_collapse(triangles_)) {
        Indices solid =
            foliage_.triangle_count() == 0 ? std::move(full) : without_repeats(mesh, places, foliage_.other_indices());
        if (settings.effort == Effort::Fast) {
            quadric_.emplace(mesh, places, std::move(solid), max_error_, QuadricLods::Liberties::All);
        } else if (solid.size() / 3 > most_measured_) {
            quadric_.emplace(mesh, places, std::move(solid), max_error_, QuadricLods::Liberties::None);
            hands_over_ = true;
        } else if (!solid.empty()) {
            measured_.emplace(mesh, poses, solid, solid, max_error_);
        }
    }

    std::vector<Lod> build() {
        std::vector<Lod> lods;
        while (lods.size() + 1 < settings_.max_count &&
               static_cast<float>(triangles_) * most_kept_share(settings_) >= fewest_triangles) {
            const std::size_t aim =
                std::max(static_cast<std::size_t>(static_cast<float>(triangles_) * settings_.ratio), fewest_triangles);
            std::optional<Candidate> next = best_candidate(aim);
            if (hands_over_ && (!next || !reaches(next->indices.size() / 3, aim))) {
                hand_over();
                continue;
            }
            if (!next) {
                break;
            }
            go_on_from(*next);
            // The chain also goes on from a LOD that is left out.
            if (!misleads(*next) && is_affordable(*next)) {
                budget_.take(next->indices);
                append_lod(lods, {std::move(next->indices), next->measurement.error});
                meter_.accept(std::move(next->measurement));
            }
        }
        return lods;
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

    [[nodiscard]] LodSource* source() {
        return quadric_ ? static_cast<LodSource*>(&*quadric_) : measured_ ? &*measured_ : nullptr;
    }

    /// A large mesh gets its fine LODs from quadrics, which are quick and err little there.
    void hand_over() {
        measured_.emplace(mesh_, poses_, finer_.empty() ? quadric_->current() : finer_, quadric_->current(),
                          max_error_);
        quadric_.reset();
        finer_ = {};
        hands_over_ = false;
    }

    void go_on_from(const Candidate& candidate) {
        triangles_ = candidate.indices.size() / 3;
        leaf_share_ = candidate.leaf_share;
        if (hands_over_ && quadric_->current().size() / 3 <= 4 * most_measured_) {
            finer_ = quadric_->current();
        }
        if (source() != nullptr) {
            source()->accept(candidate.solid_aim, candidate.attempt);
        }
        if (hands_over_ && quadric_->current().size() / 3 <= most_measured_) {
            hand_over();
        }
    }

    /// Leaves need new vertices in every LOD, so more are kept for the coarser ones.
    [[nodiscard]] bool is_affordable(const Candidate& candidate) const {
        return budget_.allows(candidate.indices, foliage_.triangle_count() > 0 ? 0.6F : 0.8F);
    }

    /// Whether a LOD differs far more in its paint than in its shape, as when a flat side loses a stripe. Its error
    /// would have it drawn from too near.
    [[nodiscard]] bool misleads(const Candidate& candidate) const {
        constexpr float times = 8.0F;
        constexpr float unnoticed = 0.01F;
        return candidate.estimate > times * candidate.measurement.error + unnoticed * size_;
    }

    /// Of a few ways to share the triangles between the leaves and the rest, it takes that with the least error.
    [[nodiscard]] std::optional<Candidate> best_candidate(std::size_t aim) {
        if (foliage_.triangle_count() == 0) {
            return with_leaves(aim, 1.0F);
        }
        const auto rank = [this](const Candidate& one) {
            return std::pair(!is_affordable(one), one.measurement.error);
        };
        std::optional<Candidate> best;
        const float ratio = settings_.ratio;
        for (const float kept : {ratio * ratio, ratio * (1 + ratio) / 2, ratio, (1 + ratio) / 2, 1.0F}) {
            std::optional<Candidate> candidate = with_leaves(aim, leaf_share_ * kept);
            if (candidate && (!best || rank(*candidate) < rank(*best))) {
                best = std::move(candidate);
            }
        }
        return best;
    }

    [[nodiscard]] std::optional<Candidate> with_leaves(std::size_t aim, float leaf_share) {
        const std::vector<Foliage::StandIn> stand_ins = foliage_.thin(leaf_share);
        const std::size_t in_leaves = foliage_.triangle_count(stand_ins);
        if (!reaches(in_leaves, aim) || foliage_.is_bare(stand_ins)) {
            return std::nullopt;
        }
        const Indices leaves = foliage_.add(stand_ins, mesh_);
        const std::size_t solid_aim = std::max(aim - std::min(aim, in_leaves), fewest_triangles);
        for (int attempt = 0; attempt < 3; ++attempt) {
            LodDraft draft =
                source() != nullptr ? source()->draft(solid_aim, attempt, budget_.for_next_lod()) : LodDraft();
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
        Indices refitted = source()->refitted(candidate.solid_aim, candidate.attempt);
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
    std::span<const SkinPose> poses_;
    const LodSettings& settings_;
    Foliage foliage_;
    LodMeter meter_;
    VertexBudget budget_;
    float size_;
    float max_error_;
    /// One of these simplifies all but the leaves.
    std::optional<QuadricLods> quadric_;
    std::optional<MeasuredLods> measured_;
    /// Whether the second is to follow the first, and the surface that it will then stay close to.
    bool hands_over_ = false;
    Indices finer_;
    /// Of the last LOD.
    std::size_t triangles_;
    std::size_t most_measured_;
    float leaf_share_ = 1.0F;
};

bool has_huge_fan(const IndexedMesh& mesh, const Distinct& places) {
    std::vector<std::uint32_t> triangles(places.count);
    return std::ranges::any_of(mesh.indices,
                               [&](std::uint32_t vertex) { return ++triangles[places.numbers[vertex]] > largest_fan; });
}

} // namespace

std::optional<std::vector<Lod>> build_coarser_lods(IndexedMesh& mesh, std::span<const SkinPose> poses,
                                                   const MeshSettings& settings, double max_move) {
    if (static_cast<float>(mesh.indices.size()) * most_kept_share(settings.lods) < 3 * fewest_triangles) {
        return std::vector<Lod>();
    }
    const Distinct places = number_distinct(mesh.positions);
    if (has_huge_fan(mesh, places)) {
        return std::nullopt;
    }
    return ChainBuilder(mesh, places, without_repeats(mesh, places, mesh.indices), poses, settings, max_move).build();
}

} // namespace kiln::pipeline
