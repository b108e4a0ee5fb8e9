#include "cook/lod/lod_meter.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "cook/lod/surface_distance.hpp"
#include "cook/mesh/quantize.hpp"

namespace kiln::pipeline {
LodMeter::LodMeter(const IndexedMesh& mesh, const Indices& full, std::span<const MeshPose> poses, double max_move,
                   Effort effort)
    : mesh_(mesh), poses_(poses), slack_(effort == Effort::Fast ? 1.3e-3F : 6e-4F) {
    references_.push_back(surface_of(full));
    size_ = longest_side(references_.front().bvh.bounds());
    // Both surfaces move when their vertices are stored.
    rounding_ = 2 * static_cast<float>(position_rounding(mesh, max_move));
}

LodMeter::Measurement LodMeter::surface_of(const Indices& indices) const {
    if (poses_.empty()) {
        return {{}, TriangleBvh(mesh_.positions, indices)};
    }
    return {indices, TriangleBvh(posed_positions(mesh_, poses_, 0), indices)};
}

float LodMeter::bound_through_poses(const Measurement& reference, const Measurement& lod, float at_least) const {
    constexpr std::size_t runs = 2;
    std::array<float, runs> bounds{};
    parallel_for(runs, [&](std::size_t run) {
        TriangleBvh fine = reference.bvh;
        TriangleBvh coarse = lod.bvh;
        bounds[run] = at_least;
        for (std::size_t pose = 1 + run; pose < poses_.size(); pose += runs) {
            const std::vector<glm::vec3> positions = posed_positions(mesh_, poses_, pose);
            fine.refit(positions, reference.indices);
            coarse.refit(positions, lod.indices);
            bounds[run] = hausdorff_bound(fine, coarse, bounds[run]);
        }
    });
    return std::ranges::max(bounds);
}

LodMeter::Measurement LodMeter::measure(const Indices& lod) const {
    const Measurement& reference = references_.front();
    const float known = std::max(reference.error, rounding_);
    Measurement own = surface_of(lod);
    float distance = hausdorff_bound(reference.bvh, own.bvh, rounding_);
    distance = poses_.size() > 1 ? bound_through_poses(reference, own, distance) : distance;
    own.error = known + distance;
    return own;
}

void LodMeter::accept(Measurement lod) {
    // By the triangle inequality, a fine LOD can stand in for the full mesh if its own error is added. That keeps the
    // time for a chain in step with its triangles, and is done where the sum is still close to the truth.
    constexpr std::size_t fewest_to_replace = 20'000;
    const float negligible = 0.25F * lod.error + slack_ * size_;
    if (references_.back().bvh.size() > fewest_to_replace) {
        references_.push_back(std::move(lod));
    }
    while (references_.size() > 1 && references_[1].error <= negligible) {
        references_.pop_front();
    }
}

} // namespace kiln::pipeline
