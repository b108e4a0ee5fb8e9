#include "cook/lod/seams.hpp"

#include <algorithm>
#include <map>

#include "base/disjoint_sets.hpp"
#include "base/parallel.hpp"

namespace kiln::pipeline {
namespace {

struct Identity {
    std::uint32_t place = 0;
    std::uint32_t slot = 0;
    std::array<glm::vec2, uv_set_count> uvs{};
};

/// For each vertex.
std::vector<std::uint32_t> number_islands(const IndexedMesh& mesh, const Distinct& places) {
    Distinct twins = number_twins(mesh, places, Seams::Kept);
    DisjointSets islands;
    islands.reset(twins.count);
    for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
        islands.join(twins.numbers[mesh.indices[corner]], twins.numbers[mesh.indices[corner / 3 * 3]]);
    }
    std::for_each(twins.numbers.begin(), twins.numbers.end(),
                  [&](std::uint32_t& number) { number = islands.find(number); });
    return std::move(twins.numbers);
}

} // namespace

SeamMender::SeamMender(IndexedMesh& mesh, const Distinct& places)
    : mesh_(mesh),
      islands_(number_islands(mesh, places)),
      places_(number_twins(mesh, places, Seams::Crossed)),
      firsts_(places_.firsts()) {
    for (std::uint32_t vertex = 0; vertex < islands_.size(); ++vertex) {
        if (const std::uint32_t place = places_.numbers[vertex]; islands_[vertex] != islands_[firsts_[place]]) {
            others_.emplace(std::pair(place, islands_[vertex]), vertex);
        }
    }
}

void SeamMender::mend(std::span<std::uint32_t> indices) {
    for (std::size_t first = 0; first < indices.size(); first += 3) {
        const std::span corners = indices.subspan(first, 3);
        if (islands_[corners[0]] == islands_[corners[1]] && islands_[corners[0]] == islands_[corners[2]]) {
            continue;
        }
        const std::uint32_t leader = leading_corner(corners);
        for (std::uint32_t& corner : corners) {
            if (islands_[corner] != islands_[leader]) {
                corner = on_island_of(leader, corner);
            }
        }
    }
}

/// Returns the island's first vertex at that place, or `no_index`.
std::uint32_t SeamMender::find(std::uint32_t place, std::uint32_t island) const {
    if (islands_[firsts_[place]] == island) {
        return firsts_[place];
    }
    const auto found = others_.find({place, island});
    return found != others_.end() ? found->second : no_index;
}

/// Returns the corner whose island reaches most of the corners' places, and of those the one that faces the triangle's
/// way.
std::uint32_t SeamMender::leading_corner(std::span<const std::uint32_t> corners) const {
    const glm::vec3& origin = mesh_.positions[corners[0]];
    const glm::vec3 facing = glm::cross(mesh_.positions[corners[1]] - origin, mesh_.positions[corners[2]] - origin);
    const auto rank = [&](std::uint32_t vertex) {
        const auto reached = [&](std::uint32_t other) {
            return find(places_.numbers[other], islands_[vertex]) != no_index;
        };
        return std::pair(std::count_if(corners.begin(), corners.end(), reached),
                         glm::dot(mesh_.normals[vertex], facing));
    };
    return *std::max_element(corners.begin(), corners.end(),
                             [&](std::uint32_t a, std::uint32_t b) { return rank(a) < rank(b); });
}

/// Returns a vertex at the place of `vertex`. A new one has the leader's UVs, which lie inside its island.
std::uint32_t SeamMender::on_island_of(std::uint32_t leader, std::uint32_t vertex) {
    if (const std::uint32_t found = find(places_.numbers[vertex], islands_[leader]); found != no_index) {
        return found;
    }
    const auto [made, is_new] =
        made_.emplace(std::pair(places_.numbers[vertex], islands_[leader]), mesh_.positions.size());
    if (is_new) {
        mesh_.each_attribute([vertex](auto& values) { values.push_back(values[vertex]); });
        for (std::vector<glm::vec2>& uvs : mesh_.uvs) {
            if (!uvs.empty()) {
                uvs.back() = uvs[leader];
            }
        }
    }
    return made->second;
}

Distinct number_twins(const IndexedMesh& mesh, const Distinct& places, Seams seams) {
    if (mesh.source_slots.size() == 1 && (seams == Seams::Crossed || (mesh.uvs[0].empty() && mesh.uvs[1].empty()))) {
        return places;
    }
    std::vector<Identity> identities;
    identities.reserve(places.numbers.size());
    for (std::size_t vertex = 0; vertex < places.numbers.size(); ++vertex) {
        Identity& identity = identities.emplace_back(Identity{places.numbers[vertex], mesh.slots[vertex]});
        for (std::size_t set = 0; set < uv_set_count && seams == Seams::Kept; ++set) {
            identity.uvs[set] = mesh.uvs[set].empty() ? glm::vec2(0.0F) : mesh.uvs[set][vertex];
        }
    }
    return number_distinct(identities);
}

std::vector<std::uint32_t> without_repeats(const IndexedMesh& mesh, const Distinct& places,
                                           const std::vector<std::uint32_t>& indices) {
    const Distinct triangles = number_distinct(parallel_values(indices.size() / 3, [&](std::size_t triangle) {
        std::array key = {places.numbers[indices[3 * triangle]], places.numbers[indices[3 * triangle + 1]],
                          places.numbers[indices[3 * triangle + 2]]};
        std::ranges::rotate(key, std::ranges::min_element(key));
        std::uint32_t joints = 0;
        for (std::size_t corner = 0; corner < 3 && !mesh.skins.empty(); ++corner) {
            joints += mesh.skins[indices[3 * triangle + corner]].joints[0];
        }
        return std::array{key[0], key[1], key[2], mesh.slots[indices[3 * triangle]], joints};
    }));
    if (3 * triangles.count == indices.size()) {
        return indices;
    }
    std::vector<std::uint32_t> kept;
    for (const std::size_t triangle : triangles.firsts()) {
        kept.insert(kept.end(), &indices[3 * triangle], &indices[3 * triangle] + 3);
    }
    return kept;
}

} // namespace kiln::pipeline
