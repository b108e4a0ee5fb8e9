#include "cook/lod/shape_poses.hpp"

#include <algorithm>

#include "cook/mesh/morph_rows.hpp"

namespace kiln::pipeline {
namespace {

/// The poses after the rest pose that steer the simplifier.
constexpr std::size_t steering_poses = 8;

/// One shape at one weight.
struct Stop {
    std::size_t shape = 0;
    float weight = 0.0F;
    /// The sum of the squared moves of the shape's targets.
    float size = 0.0F;
};

/// Returns them with the largest first.
std::vector<Stop> stops_of(const IndexedMesh& mesh, std::span<const SourceBlendShape> shapes) {
    std::vector<float> sizes(mesh.morph_table.target_count);
    for (const VertexDelta& delta : mesh.morph_table.deltas) {
        sizes[delta.target] += glm::dot(delta.move, delta.move);
    }
    std::vector<Stop> stops;
    for (std::size_t shape = 0, number = 0; shape < shapes.size(); ++shape) {
        stops.push_back({shape, 0.0F, sizes[number]});
        for (const SourceMorphTarget& target : shapes[shape].targets) {
            stops.push_back({shape, target.full_weight, sizes[number++]});
        }
    }
    std::erase_if(stops,
                  [&](const Stop& stop) { return stop.size == 0.0F || stop.weight == shapes[stop.shape].weight; });
    std::ranges::stable_sort(stops, std::greater(), &Stop::size);
    return stops;
}

/// Returns the mix that is farthest from all of `chosen`, or null if each is close to one.
const std::vector<float>* farthest(std::span<const std::vector<float>> mixes,
                                   std::span<const std::vector<float>> chosen) {
    const std::vector<float>* best = nullptr;
    float widest = 0.01F;
    for (const std::vector<float>& mix : mixes) {
        float least = std::numeric_limits<float>::max();
        for (const std::vector<float>& other : chosen) {
            float sum = 0.0F;
            for (std::size_t shape = 0; shape < mix.size(); ++shape) {
                sum += (mix[shape] - other[shape]) * (mix[shape] - other[shape]);
            }
            least = std::min(least, sum);
        }
        best = least > widest ? &mix : best;
        widest = std::max(widest, least);
    }
    return best;
}

} // namespace

void add_shape_poses(const IndexedMesh& mesh, std::span<const SourceBlendShape> shapes,
                     std::span<const std::vector<float>> mixes, std::vector<MeshPose>& poses) {
    constexpr std::size_t most_posed_triangles = 3'000'000;
    constexpr std::size_t most_mixes = 12;
    const std::vector<Stop> stops = stops_of(mesh, shapes);
    if (stops.empty()) {
        return;
    }
    std::vector<float> saved(shapes.size());
    std::ranges::transform(shapes, saved.begin(), &SourceBlendShape::weight);
    const auto to_morph_weights = [&, baked = saved_shares(shapes)](const std::vector<float>& weights) {
        std::vector<float> shares = target_shares(shapes, weights);
        std::ranges::transform(shares, baked, shares.begin(), std::minus());
        return shares;
    };
    poses.resize(std::max<std::size_t>(poses.size(), 1));
    const MeshPose rest = poses.front();
    // Every shape is in one of the steering poses.
    std::vector<std::vector<float>> seen(std::min(stops.size(), steering_poses), saved);
    for (std::size_t index = 0; index < stops.size(); ++index) {
        seen[index % seen.size()][stops[index].shape] = stops[index].weight;
    }
    const bool are_alone = poses.size() == 1 && stops.size() <= steering_poses;
    poses.resize(std::max(poses.size(), 1 + seen.size()), rest);
    for (std::size_t index = 0; index < seen.size(); ++index) {
        poses[1 + index].morph_weights = to_morph_weights(seen[index]);
    }
    const std::size_t steering = seen.size();
    const std::size_t most_alone = std::min<std::size_t>(most_posed_triangles / (mesh.indices.size() / 3), 256);
    for (std::size_t index = 0; !are_alone && index < std::min(stops.size(), most_alone); ++index) {
        seen.emplace_back(saved)[stops[index].shape] = stops[index].weight;
    }
    for (std::size_t count = 0; count < std::min(most_mixes, most_alone); ++count) {
        if (const std::vector<float>* mix = farthest(mixes, seen)) {
            seen.push_back(*mix);
        }
    }
    for (const std::vector<float>& weights : std::span(seen).subspan(steering)) {
        poses.push_back({rest.bones, to_morph_weights(weights)});
    }
}

} // namespace kiln::pipeline
