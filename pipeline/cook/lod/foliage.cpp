// Leaves are pruned, and those that remain are enlarged to keep the covered area, after Cook, Halstead, Planck and Ryu,
// "Stochastic Simplification of Aggregate Detail", 2007.

#include "cook/lod/foliage.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "base/disjoint_sets.hpp"
#include "cook/lod/closest_point.hpp"
#include "cook/mesh/patches.hpp"

namespace kiln::pipeline {
namespace {

constexpr std::size_t most_leaf_triangles = 16;
constexpr std::size_t fewest_leaves = 48;

using Piece = std::vector<std::uint32_t>;

/// For each slot, the indices of each small piece that shares no point with the rest of the mesh.
std::vector<std::vector<Piece>> small_pieces(const IndexedMesh& mesh, const Distinct& places,
                                             std::vector<std::uint32_t>& rest) {
    DisjointSets pieces;
    pieces.reset(places.count);
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        pieces.join(places.numbers[mesh.indices[first + 1]], places.numbers[mesh.indices[first]]);
        pieces.join(places.numbers[mesh.indices[first + 2]], places.numbers[mesh.indices[first]]);
    }
    std::vector<std::size_t> corners(places.count);
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        corners[pieces.find(places.numbers[mesh.indices[first]])] += 3;
    }
    if (std::none_of(corners.begin(), corners.end(),
                     [](std::size_t count) { return count > 0 && count <= 3 * most_leaf_triangles; })) {
        return {};
    }
    std::map<std::uint32_t, Piece> small;
    for (const std::uint32_t vertex : mesh.indices) {
        const std::uint32_t piece = pieces.find(places.numbers[vertex]);
        (corners[piece] <= 3 * most_leaf_triangles ? small[piece] : rest).push_back(vertex);
    }
    std::vector<std::vector<Piece>> by_slot(mesh.source_slots.size());
    for (auto& entry : small) {
        by_slot[mesh.slots[entry.second.front()]].push_back(std::move(entry.second));
    }
    return by_slot;
}

} // namespace

Foliage::Foliage(const IndexedMesh& mesh, const Distinct& places) : mesh_(mesh), bounds_(bounds_of(mesh.positions)) {
    for (const std::vector<Piece>& pieces : small_pieces(mesh, places, others_)) {
        const std::size_t indices_before = indices_.size();
        std::vector<std::uint32_t> kind;
        for (const Piece& piece : pieces) {
            if (take_leaf(piece)) {
                kind.push_back(static_cast<std::uint32_t>(leaves_.size() - 1));
            } else {
                others_.insert(others_.end(), piece.begin(), piece.end());
            }
        }
        if (kind.size() >= fewest_leaves && face_every_way(kind)) {
            kinds_.push_back(std::move(kind));
        } else {
            const auto returned = std::span(indices_).subspan(indices_before);
            others_.insert(others_.end(), returned.begin(), returned.end());
            indices_.resize(indices_before);
            leaves_.resize(leaves_.size() - kind.size());
        }
    }
    if (kinds_.empty()) {
        others_ = mesh.indices;
    } else {
        vertex_count_ = Patch(indices_).vertices.size();
    }
}

std::span<const std::uint32_t> Foliage::indices_of(const Leaf& leaf) const {
    return std::span(indices_).subspan(leaf.first, leaf.count);
}

/// Unless the piece is far from flat. Back faces count as fronts.
bool Foliage::take_leaf(std::span<const std::uint32_t> indices) {
    constexpr float least_flatness = 0.7F;
    Leaf leaf{.first = indices_.size(), .count = indices.size()};
    const auto share = 1.0F / static_cast<float>(indices.size());
    for (std::size_t first = 0; first < indices.size(); first += 3) {
        const glm::vec3& origin = mesh_.positions[indices[first]];
        const glm::vec3 facing =
            glm::cross(mesh_.positions[indices[first + 1]] - origin, mesh_.positions[indices[first + 2]] - origin);
        leaf.normal += glm::dot(facing, leaf.normal) < 0.0F ? -facing : facing;
        leaf.area += glm::length(facing);
    }
    for (const std::uint32_t vertex : indices) {
        leaf.centre += share * mesh_.positions[vertex];
    }
    for (const std::uint32_t vertex : indices) {
        leaf.spread += share * squared(mesh_.positions[vertex] - leaf.centre);
    }
    if (!std::isnormal(leaf.area) || !std::isnormal(leaf.spread) ||
        glm::length(leaf.normal) < least_flatness * leaf.area) {
        return false;
    }
    leaf.normal = glm::normalize(leaf.normal);
    leaves_.push_back(leaf);
    indices_.insert(indices_.end(), indices.begin(), indices.end());
    return true;
}

/// Into `count` groups of neighbours, by halving across the longest side.
void Foliage::divide(Cluster leaves, std::size_t count, std::vector<Cluster>& clusters) const {
    if (count == 1) {
        clusters.push_back(leaves);
        return;
    }
    Box box;
    for (const std::uint32_t leaf : leaves) {
        box.add(leaves_[leaf].centre);
    }
    const int axis = longest_axis(box);
    // A whole sort, as the order within the halves must not depend on the standard library.
    std::sort(leaves.begin(), leaves.end(), [&](std::uint32_t left, std::uint32_t right) {
        return std::pair(leaves_[left].centre[axis], left) < std::pair(leaves_[right].centre[axis], right);
    });
    const std::size_t half = count / 2;
    const std::size_t middle = leaves.size() * half / count;
    divide(leaves.first(middle), half, clusters);
    divide(leaves.subspan(middle), count - half, clusters);
}

/// Windows, tiles and panels are loose and flat too, but face a few ways or lie as their neighbours do.
bool Foliage::face_every_way(std::vector<std::uint32_t> leaves) const {
    constexpr std::size_t few_ways = 8;
    std::map<std::array<int, 3>, std::size_t> ways;
    for (const std::uint32_t leaf : leaves) {
        const glm::ivec3 way(16.0F * glm::abs(leaves_[leaf].normal) + 0.5F);
        ++ways[{way.x, way.y, way.z}];
    }
    std::vector<std::size_t> counts(ways.size() + few_ways);
    std::transform(ways.begin(), ways.end(), counts.begin(), [](const auto& way) { return way.second; });
    std::sort(counts.begin(), counts.end(), std::greater());
    if (4 * std::reduce(counts.begin(), counts.begin() + few_ways) > 3 * leaves.size()) {
        return false;
    }
    std::vector<Cluster> pairs;
    divide(leaves, leaves.size() / 2, pairs);
    const std::size_t askew = std::count_if(pairs.begin(), pairs.end(), [this](Cluster pair) {
        return std::abs(glm::dot(leaves_[pair[0]].normal, leaves_[pair[1]].normal)) < 0.9F;
    });
    return 2 * askew > pairs.size();
}

/// It has the cluster's area, unless it would then reach much farther than the cluster does, as in a dense crown.
Foliage::StandIn Foliage::stand_in_for(Cluster cluster, std::uint32_t chosen) const {
    constexpr float most_overreach = 2.5F;
    float area = 0.0F;
    glm::vec3 centre(0.0F);
    for (const std::uint32_t leaf : cluster) {
        area += leaves_[leaf].area;
        centre += (leaves_[leaf].centre - centre) * (leaves_[leaf].area / area);
    }
    float spread = 0.0F;
    for (const std::uint32_t leaf : cluster) {
        spread += (leaves_[leaf].spread + squared(leaves_[leaf].centre - centre)) * (leaves_[leaf].area / area);
    }
    const Leaf& leaf = leaves_[chosen];
    return {chosen, centre, std::sqrt(std::min(area / leaf.area, most_overreach * spread / leaf.spread))};
}

std::vector<Foliage::StandIn> Foliage::thin(float share, std::size_t new_vertices) const {
    const double grown_share = static_cast<double>(new_vertices) / static_cast<double>(vertex_count_ + 1);
    std::vector<StandIn> stand_ins;
    for (std::vector<std::uint32_t> leaves : kinds_) {
        const auto count_of = [&leaves](double part) {
            return std::clamp<std::size_t>(static_cast<std::size_t>(part * static_cast<double>(leaves.size())), 1,
                                           leaves.size());
        };
        const std::size_t kept = count_of(share);
        // Too few would have to grow too large.
        const std::size_t grown =
            std::max(std::min(kept, count_of(grown_share)), std::min(kept, leaves.size() - kept) / 3);
        std::vector<Cluster> clusters;
        divide(leaves, grown, clusters);
        std::size_t passed = 0;
        for (std::size_t number = 0; number < grown; ++number) {
            Cluster cluster = clusters[number];
            const std::size_t before = std::exchange(passed, passed + cluster.size());
            const std::size_t own = grown == kept ? 1 : kept * passed / leaves.size() - kept * before / leaves.size();
            for (std::size_t staying = 1; staying < own && cluster.size() > 1; ++staying) {
                // From each end by turns, so that they are spread.
                const std::uint32_t leaf = staying % 2 == 0 ? cluster.back() : cluster.front();
                cluster = cluster.subspan(staying % 2, cluster.size() - 1);
                stand_ins.push_back({leaf, leaves_[leaf].centre});
            }
            // By turns, or of crossed cards the same one would always stay.
            const std::uint32_t chosen = cluster[number % cluster.size()];
            stand_ins.push_back(cluster.size() == 1 ? StandIn{chosen, leaves_[chosen].centre}
                                                    : stand_in_for(cluster, chosen));
        }
    }
    return stand_ins;
}

std::size_t Foliage::triangle_count(std::span<const StandIn> stand_ins) const {
    return std::accumulate(stand_ins.begin(), stand_ins.end(), std::size_t{0},
                           [this](std::size_t sum, const StandIn& one) { return sum + leaves_[one.leaf].count / 3; });
}

bool Foliage::is_bare(std::span<const StandIn> stand_ins) const {
    constexpr float least_area = 1.0F / 3;
    float lacking = 0.0F;
    for (const Leaf& leaf : leaves_) {
        lacking += least_area * leaf.area;
    }
    const std::vector<glm::vec3> points = corners(stand_ins);
    for (std::size_t first = 0; first < points.size(); first += 3) {
        lacking -= glm::length(glm::cross(points[first + 1] - points[first], points[first + 2] - points[first]));
    }
    return lacking > 0.0F;
}

glm::vec3 Foliage::place(const StandIn& stand_in, std::uint32_t vertex) const {
    const glm::vec3& centre = leaves_[stand_in.leaf].centre;
    const glm::vec3& position = mesh_.positions[vertex];
    return stand_in.scale == 1.0F && stand_in.centre == centre
               ? position
               : glm::clamp(stand_in.centre + (position - centre) * stand_in.scale, bounds_.min, bounds_.max);
}

std::vector<glm::vec3> Foliage::corners(std::span<const StandIn> stand_ins) const {
    std::vector<glm::vec3> points;
    points.reserve(3 * triangle_count(stand_ins));
    for (const StandIn& stand_in : stand_ins) {
        for (const std::uint32_t vertex : indices_of(leaves_[stand_in.leaf])) {
            points.push_back(place(stand_in, vertex));
        }
    }
    return points;
}

std::vector<std::uint32_t> Foliage::add(std::span<const StandIn> stand_ins, IndexedMesh& mesh) const {
    std::vector<std::uint32_t> indices;
    for (const StandIn& stand_in : stand_ins) {
        std::map<std::uint32_t, std::uint32_t> copies;
        for (const std::uint32_t vertex : indices_of(leaves_[stand_in.leaf])) {
            const glm::vec3 position = place(stand_in, vertex);
            const auto [copy, is_new] = copies.emplace(vertex, vertex);
            if (is_new && position != mesh.positions[vertex]) {
                copy->second = static_cast<std::uint32_t>(mesh.positions.size());
                mesh.each_attribute([vertex](auto& values) { values.push_back(values[vertex]); });
                mesh.positions.back() = position;
            }
            indices.push_back(copy->second);
        }
    }
    return indices;
}

} // namespace kiln::pipeline
