#include "cook/mesh/patches.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>

#include "base/parallel.hpp"
#include "cook/mesh/distinct.hpp"

namespace kiln::pipeline {
namespace {

constexpr std::size_t patch_triangles = 1 << 15;

/// Planes that divide space among a sample of points.
class Cuts {
public:
    Cuts(std::vector<glm::vec3> sample, std::size_t count, std::size_t hundredths) : hundredths_(hundredths) {
        add(sample, count);
    }

    [[nodiscard]] std::uint32_t group_of(const glm::vec3& point) const {
        std::uint32_t node = 0;
        while (nodes_[node].second != 0) {
            node = point[nodes_[node].axis] < nodes_[node].plane ? node + 1 : nodes_[node].second;
        }
        return node;
    }

    /// More than any group's number.
    [[nodiscard]] std::size_t size() const { return nodes_.size(); }

private:
    /// Its first half follows it. A group has no second.
    struct Node {
        int axis = 0;
        float plane = 0.0F;
        std::uint32_t second = 0;
    };

    void add(std::span<glm::vec3> points, std::size_t count) {
        const std::size_t own = nodes_.size();
        nodes_.emplace_back();
        if (count < 2 || points.size() < 2) {
            return;
        }
        const int axis = longest_axis(bounds_of(points));
        const auto first_count = std::clamp<std::size_t>((count * hundredths_ + 50) / 100, 1, count - 1);
        const auto middle = points.begin() + static_cast<std::ptrdiff_t>(points.size() * first_count / count);
        std::nth_element(points.begin(), middle, points.end(),
                         [axis](const glm::vec3& a, const glm::vec3& b) { return a[axis] < b[axis]; });
        const float plane = (*middle)[axis];
        const auto rest =
            std::partition(points.begin(), points.end(), [=](const glm::vec3& point) { return point[axis] < plane; });
        add({points.begin(), rest}, first_count);
        nodes_[own] = {axis, plane, static_cast<std::uint32_t>(nodes_.size())};
        add({rest, points.end()}, count - first_count);
    }

    /// The share of the groups that is before each plane.
    std::size_t hundredths_;
    std::vector<Node> nodes_;
};

} // namespace

std::size_t patch_count(std::size_t triangles) {
    return triangles < 3 * patch_triangles ? 1 : (triangles / patch_triangles + 1) / 2 * 2;
}

std::vector<Indices> split_by_place(std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices,
                                    std::size_t count) {
    constexpr std::size_t samples_a_group = 128;
    constexpr std::uint64_t stride = 2'654'435'761;
    const std::size_t triangles = indices.size() / 3;
    const auto place_of = [&](std::size_t triangle) {
        return positions[indices[3 * triangle]] + positions[indices[3 * triangle + 1]] +
               positions[indices[3 * triangle + 2]];
    };
    std::vector<glm::vec3> sample(std::min(triangles, samples_a_group * count));
    for (std::size_t index = 0; index < sample.size(); ++index) {
        sample[index] = place_of(index * stride % triangles);
    }
    const Cuts cuts(std::move(sample), count, std::bit_width(triangles) % 2 == 0 ? 36 : 64);
    // Few runs, since each counts for every group.
    const std::size_t run_length = std::max(light_run, triangles / 64 + 1);
    std::vector<std::vector<std::size_t>> starts(triangles / run_length + 1, std::vector<std::size_t>(cuts.size()));
    std::vector<std::uint32_t> groups(triangles);
    parallel_runs(triangles, run_length, [&](std::size_t first, std::size_t end) {
        std::vector<std::size_t> sizes(cuts.size());
        for (std::size_t triangle = first; triangle < end; ++triangle) {
            groups[triangle] = cuts.group_of(place_of(triangle));
            sizes[groups[triangle]] += 3;
        }
        starts[first / run_length] = std::move(sizes);
    });
    std::vector<Indices> pieces(cuts.size());
    parallel_for(pieces.size(), [&](std::size_t group) {
        std::size_t size = 0;
        for (std::vector<std::size_t>& of_run : starts) {
            size += std::exchange(of_run[group], size);
        }
        pieces[group].resize(size);
    });
    parallel_runs(triangles, run_length, [&](std::size_t first, std::size_t end) {
        std::vector<std::size_t> next = starts[first / run_length];
        for (std::size_t triangle = first; triangle < end; ++triangle) {
            const std::uint32_t group = groups[triangle];
            std::memcpy(&pieces[group][next[group]], &indices[3 * triangle], 3 * sizeof indices[0]);
            next[group] += 3;
        }
    });
    std::erase_if(pieces, [](const Indices& piece) { return piece.empty(); });
    return pieces;
}

Patch::Patch(std::span<const std::uint32_t> mesh_indices) {
    Distinct own = number_distinct(mesh_indices.data(), mesh_indices.size(), 1);
    vertices.resize(own.count);
    for (std::size_t corner = 0; corner < mesh_indices.size(); ++corner) {
        vertices[own.numbers[corner]] = mesh_indices[corner];
    }
    indices = std::move(own.numbers);
}

void Patch::to_mesh(Indices& own) const {
    std::transform(own.begin(), own.end(), own.begin(), [this](std::uint32_t vertex) { return vertices[vertex]; });
}

Indices joined(const std::vector<Indices>& pieces) {
    Indices all;
    all.reserve(std::accumulate(pieces.begin(), pieces.end(), std::size_t{0},
                                [](std::size_t sum, const Indices& piece) { return sum + piece.size(); }));
    for (const Indices& piece : pieces) {
        all.insert(all.end(), piece.begin(), piece.end());
    }
    return all;
}

} // namespace kiln::pipeline
