#include "cook/lod/lods.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "cook/lod/foliage.hpp"
#include "cook/lod/simplifier.hpp"
#include "cook/lod/surface_distance.hpp"

namespace kiln::pipeline {
namespace {

/// Below this, a draw costs the same whatever its triangles.
constexpr std::size_t fewest_triangles = 24;

/// A LOD in the making.
struct Draft {
    /// All but the leaves.
    Lod solid;
    std::vector<Foliage::StandIn> leaves;
    float leaf_share = 1.0F;
    /// With the leaves'.
    std::size_t triangles = 0;
    float error = 0.0F;
    Seams seams = Seams::Kept;
    /// The largest so far of the simplifier's errors, which count attributes too.
    float estimate = 0.0F;
};

bool reaches(const Lod& lod, std::size_t aim) {
    return lod.indices.size() <= 3 * (aim + aim / 10);
}

/// Makes one LOD from another. It keeps the UV seams until they cost too much, and from then on crosses them.
class LodMaker {
public:
    LodMaker(const IndexedMesh& mesh, const Distinct& places, const Foliage& foliage, const LodSettings& settings)
        : places_(places),
          tour_(places.firsts()),
          mesh_(mesh),
          foliage_(foliage),
          settings_(settings),
          simplifier_(mesh, places),
          size_(longest_side(bounds_of(mesh.positions))) {}

    /// Whether a LOD differs far more in its paint than in its shape, as when a flat side loses a stripe. Its
    /// error would have it drawn from too near.
    [[nodiscard]] bool misleads(const Draft& draft) const {
        constexpr float times = 8.0F;
        constexpr float unnoticed = 0.01F;
        return draft.estimate > times * draft.error + unnoticed * size_;
    }

    /// Of a few ways to share the triangles between the leaves and the rest, it takes that with the least error.
    [[nodiscard]] std::optional<Draft> next(const Draft& finer) const {
        const std::size_t aim =
            std::max(static_cast<std::size_t>(static_cast<float>(finer.triangles) * settings_.ratio), fewest_triangles);
        if (foliage_.triangle_count() == 0) {
            return with_leaves(finer, aim, 1.0F);
        }
        std::optional<Draft> best;
        const float ratio = settings_.ratio;
        for (const float kept : {1.0F, (1 + ratio) / 2, ratio, ratio * (1 + ratio) / 2}) {
            std::optional<Draft> draft = with_leaves(finer, aim, finer.leaf_share * kept);
            if (draft && (!best || draft->error <= best->error)) {
                best = std::move(draft);
            }
        }
        return best;
    }

private:
    [[nodiscard]] std::optional<Draft> with_leaves(const Draft& finer, std::size_t aim, float leaf_share) const {
        Draft draft{.leaves = foliage_.thin(leaf_share), .leaf_share = leaf_share, .seams = finer.seams};
        const std::size_t in_leaves = foliage_.triangle_count(draft.leaves);
        if (in_leaves > aim + aim / 10 || foliage_.is_bare(draft.leaves)) {
            return std::nullopt;
        }
        const std::size_t solid_aim = std::max(aim - std::min(aim, in_leaves), fewest_triangles);
        const float max_error = settings_.max_error * size_;
        // The simplifier's estimate can be well under the measured error, so a step that goes too far is tried shorter.
        float allowed = max_error;
        for (int attempt = 0; attempt < 3; ++attempt) {
            draft.solid = finer.solid.indices.size() <= 3 * solid_aim
                              ? Lod{finer.solid.indices}
                              : simplify(finer.solid, solid_aim, allowed, draft.seams);
            draft.triangles = draft.solid.indices.size() / 3 + in_leaves;
            if (static_cast<float>(draft.triangles) >
                static_cast<float>(finer.triangles) * most_kept_share(settings_)) {
                break;
            }
            allowed = 0.7F * std::min(allowed, draft.solid.error);
            if (draft.triangles > 0) {
                draft.error = measure(draft, finer.error);
                draft.estimate = std::max(finer.estimate, draft.solid.error);
                if (draft.error <= max_error) {
                    return draft;
                }
            }
        }
        return std::nullopt;
    }

    Lod simplify(const Lod& finer, std::size_t aim, float allowed, Seams& seams) const {
        Lod lod = simplify_whole(finer, aim, allowed, seams);
        return reaches(lod, aim) || !simplifier_.may_drop_pieces(finer.indices, allowed)
                   ? lod
                   : simplifier_.simplify(finer.indices, aim, allowed, seams, Pieces::Dropped);
    }

    Lod simplify_whole(const Lod& finer, std::size_t aim, float allowed, Seams& seams) const {
        // As a share of the mesh's size, an error so small that crossing seams cannot be worth their damage.
        constexpr float slight_error = 0.005F;
        Lod kept = simplifier_.simplify(finer.indices, aim, allowed, seams, Pieces::Kept);
        const bool reached = reaches(kept, aim);
        if (seams == Seams::Crossed || !simplifier_.has_seams() || (reached && kept.error <= slight_error * size_)) {
            return kept;
        }
        Lod crossed = simplifier_.simplify(finer.indices, aim, allowed, Seams::Crossed, Pieces::Kept);
        if (reached ? 2 * crossed.error > kept.error : crossed.indices.size() >= kept.indices.size()) {
            return kept;
        }
        seams = Seams::Crossed;
        return crossed;
    }

    [[nodiscard]] float measure(const Draft& draft, float at_least) const {
        std::vector<TrianglePoints> triangles(draft.triangles);
        std::size_t corner = 0;
        const auto add = [&](const glm::vec3& point) {
            triangles[corner / 3][corner % 3] = point;
            ++corner;
        };
        std::vector<bool> kept(places_.count);
        for (const std::uint32_t vertex : draft.solid.indices) {
            add(mesh_.positions[vertex]);
            kept[places_.numbers[vertex]] = true;
        }
        for (const glm::vec3& point : foliage_.corners(draft.leaves)) {
            add(point);
        }
        std::vector<glm::vec3> removed;
        removed.reserve(places_.count);
        for (const std::uint32_t vertex : tour_) {
            if (!kept[places_.numbers[vertex]]) {
                removed.push_back(mesh_.positions[vertex]);
            }
        }
        return TriangleBvh(std::move(triangles)).farthest(removed, at_least);
    }

    const Distinct& places_;
    /// A vertex of each place.
    std::vector<std::uint32_t> tour_;
    const IndexedMesh& mesh_;
    const Foliage& foliage_;
    const LodSettings& settings_;
    Simplifier simplifier_;
    float size_;
};

bool has_huge_fan(const IndexedMesh& mesh, const Distinct& places) {
    std::vector<std::uint32_t> triangles(places.count);
    return std::any_of(mesh.indices.begin(), mesh.indices.end(),
                       [&](std::uint32_t vertex) { return ++triangles[places.numbers[vertex]] > largest_fan; });
}

} // namespace

std::optional<std::vector<Lod>> build_coarser_lods(IndexedMesh& mesh, const LodSettings& settings) {
    std::vector<Lod> lods;
    const auto wants_another = [&](std::size_t triangles) {
        return lods.size() + 1 < settings.max_count &&
               static_cast<float>(triangles) * most_kept_share(settings) >= fewest_triangles;
    };
    if (!wants_another(mesh.indices.size() / 3)) {
        return lods;
    }
    const Distinct places = number_distinct(mesh.positions);
    if (has_huge_fan(mesh, places)) {
        return std::nullopt;
    }
    const Foliage foliage(mesh, places);
    const LodMaker maker(mesh, places, foliage, settings);
    std::vector<std::vector<Foliage::StandIn>> leaves;
    std::size_t with_seams_kept = 0;
    std::optional<Draft> draft = Draft{.solid = {foliage.other_indices()}, .triangles = mesh.indices.size() / 3};
    while (wants_another(draft->triangles)) {
        draft = maker.next(*draft);
        if (!draft) {
            break;
        }
        // The chain goes on from one that is left out.
        if (!maker.misleads(*draft)) {
            lods.push_back({draft->solid.indices, draft->error});
            leaves.push_back(draft->leaves);
            with_seams_kept += draft->seams == Seams::Kept ? 1 : 0;
        }
    }
    mend_seams(mesh, places, std::span(lods).subspan(with_seams_kept));
    for (std::size_t lod = 0; lod < lods.size(); ++lod) {
        foliage.add(leaves[lod], mesh, lods[lod]);
    }
    return lods;
}

} // namespace kiln::pipeline
