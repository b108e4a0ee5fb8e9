#include "cook/mesh/lods.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "cook/mesh/simplifier.hpp"
#include "cook/mesh/surface_distance.hpp"

namespace kiln::pipeline {
namespace {

/// Below this, a draw costs the same whatever its triangles.
constexpr std::size_t fewest_triangles = 24;

float measure(const IndexedMesh& mesh, const Lod& lod, float at_least) {
    std::vector<TrianglePoints> triangles;
    std::vector<bool> kept(mesh.positions.size());
    for (std::size_t first = 0; first < lod.indices.size(); first += 3) {
        TrianglePoints& triangle = triangles.emplace_back();
        for (std::size_t corner = 0; corner < 3; ++corner) {
            triangle[corner] = mesh.positions[lod.indices[first + corner]];
            kept[lod.indices[first + corner]] = true;
        }
    }
    std::vector<glm::vec3> removed;
    for (std::size_t vertex = 0; vertex < kept.size(); ++vertex) {
        if (!kept[vertex]) {
            removed.push_back(mesh.positions[vertex]);
        }
    }
    return Surface(std::move(triangles)).farthest(removed, at_least);
}

bool reaches(const Lod& lod, std::size_t aim) {
    return lod.indices.size() <= 3 * (aim + aim / 10);
}

/// Makes one LOD from another. It keeps the UV seams until they cost too much, and from then on crosses them.
class LodMaker {
public:
    LodMaker(const IndexedMesh& mesh, const LodSettings& settings)
        : mesh_(mesh), settings_(settings), simplifier_(mesh), size_(longest_side(bounds_of(mesh.positions))) {}

    [[nodiscard]] Seams seams() const { return seams_; }

    /// Whether the last LOD differs far more in its paint than in its shape, as when a flat side loses a stripe. Its
    /// error would have it drawn from too near.
    [[nodiscard]] bool misleads(const Lod& last) const {
        constexpr float times = 8.0F;
        constexpr float unnoticed = 0.01F;
        return estimate_ > times * last.error + unnoticed * size_;
    }

    std::optional<Lod> next(const Lod& finer) {
        const auto triangles = static_cast<float>(finer.indices.size()) / 3.0F;
        const std::size_t aim = std::max(static_cast<std::size_t>(triangles * settings_.ratio), fewest_triangles);
        const float max_error = settings_.max_error * size_;
        // The simplifier's estimate can be well under the measured error, so a step that goes too far is tried shorter.
        float allowed = max_error;
        for (int attempt = 0; attempt < 3; ++attempt) {
            Lod lod = simplify(finer, aim, allowed);
            if (!reaches(lod, aim)) {
                lod = simplifier_.simplify(finer.indices, aim, allowed, seams_, Pieces::Dropped);
            }
            if (static_cast<float>(lod.indices.size()) > 3.0F * triangles * most_kept_share(settings_)) {
                break;
            }
            allowed = 0.7F * std::min(allowed, lod.error);
            if (!lod.indices.empty()) {
                const float estimate = std::exchange(lod.error, measure(mesh_, lod, finer.error));
                if (lod.error <= max_error) {
                    estimate_ = std::max(estimate_, estimate);
                    return lod;
                }
            }
        }
        return std::nullopt;
    }

private:
    Lod simplify(const Lod& finer, std::size_t aim, float allowed) {
        // As a share of the mesh's size, an error so small that crossing seams cannot be worth their damage.
        constexpr float slight_error = 0.005F;
        Lod kept = simplifier_.simplify(finer.indices, aim, allowed, seams_, Pieces::Kept);
        const bool reached = reaches(kept, aim);
        if (seams_ == Seams::Crossed || !simplifier_.has_seams() || (reached && kept.error <= slight_error * size_)) {
            return kept;
        }
        Lod crossed = simplifier_.simplify(finer.indices, aim, allowed, Seams::Crossed, Pieces::Kept);
        if (reached ? 2 * crossed.error > kept.error : crossed.indices.size() >= kept.indices.size()) {
            return kept;
        }
        seams_ = Seams::Crossed;
        return crossed;
    }

    const IndexedMesh& mesh_;
    const LodSettings& settings_;
    Simplifier simplifier_;
    float size_;
    Seams seams_ = Seams::Kept;
    /// The largest so far of the simplifier's errors, which count attributes too.
    float estimate_ = 0.0F;
};

} // namespace

bool has_huge_fan(const IndexedMesh& mesh) {
    const Distinct places = number_distinct(mesh.positions);
    std::vector<std::uint32_t> triangles(places.count);
    return std::any_of(mesh.indices.begin(), mesh.indices.end(),
                       [&](std::uint32_t vertex) { return ++triangles[places.numbers[vertex]] > largest_fan; });
}

std::vector<Lod> build_lods(IndexedMesh& mesh, const LodSettings& settings) {
    std::vector<Lod> lods = {{mesh.indices}};
    const auto wants_another = [&](const Lod& last) {
        return lods.size() < settings.max_count &&
               static_cast<float>(last.indices.size()) * most_kept_share(settings) >= 3 * fewest_triangles;
    };
    if (!wants_another(lods.back())) {
        return lods;
    }
    LodMaker maker(mesh, settings);
    std::size_t with_seams_kept = 1;
    // The chain goes on from one that is left out.
    Lod left_out;
    const Lod* finer = &lods.back();
    while (std::optional<Lod> lod = wants_another(*finer) ? maker.next(*finer) : std::nullopt) {
        if (maker.misleads(*lod)) {
            finer = &(left_out = *std::move(lod));
        } else {
            finer = &lods.emplace_back(*std::move(lod));
            with_seams_kept += maker.seams() == Seams::Kept ? 1 : 0;
        }
    }
    mend_seams(mesh, std::span(lods).subspan(with_seams_kept));
    return lods;
}

} // namespace kiln::pipeline
