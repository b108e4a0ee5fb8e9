#include "cook/mesh/seams.hpp"

#include <algorithm>
#include <map>

#include "base/disjoint_sets.hpp"

namespace kiln::pipeline {
namespace {

struct Identity {
    glm::vec3 position;
    std::uint32_t slot = 0;
    std::array<glm::vec2, uv_set_count> uvs{};
};

/// For each vertex.
std::vector<std::uint32_t> number_islands(const IndexedMesh& mesh) {
    Distinct twins = number_twins(mesh, Seams::Kept);
    DisjointSets islands;
    islands.reset(twins.count);
    for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
        islands.join(twins.numbers[mesh.indices[corner]], twins.numbers[mesh.indices[corner / 3 * 3]]);
    }
    std::for_each(twins.numbers.begin(), twins.numbers.end(),
                  [&](std::uint32_t& number) { number = islands.find(number); });
    return std::move(twins.numbers);
}

class SeamMender {
public:
    explicit SeamMender(IndexedMesh& mesh)
        : mesh_(mesh),
          islands_(number_islands(mesh)),
          places_(number_twins(mesh, Seams::Crossed)),
          at_places_(places_.count) {
        for (std::uint32_t vertex = 0; vertex < islands_.size(); ++vertex) {
            at_places_[places_.numbers[vertex]].emplace(islands_[vertex], vertex);
        }
    }

    void mend(std::span<std::uint32_t> corners) {
        if (islands_[corners[0]] == islands_[corners[1]] && islands_[corners[0]] == islands_[corners[2]]) {
            return;
        }
        const std::uint32_t leader = leading_corner(corners);
        for (std::uint32_t& corner : corners) {
            if (islands_[corner] != islands_[leader]) {
                corner = on_island_of(leader, corner);
            }
        }
    }

private:
    /// The one whose island reaches most of the corners' places, and of those the one that faces the triangle's way.
    [[nodiscard]] std::uint32_t leading_corner(std::span<const std::uint32_t> corners) const {
        const glm::vec3& origin = mesh_.positions[corners[0]];
        const glm::vec3 facing = glm::cross(mesh_.positions[corners[1]] - origin, mesh_.positions[corners[2]] - origin);
        const auto rank = [&](std::uint32_t vertex) {
            const auto reached = [&](std::uint32_t other) {
                return at_places_[places_.numbers[other]].contains(islands_[vertex]);
            };
            return std::pair(std::count_if(corners.begin(), corners.end(), reached),
                             glm::dot(mesh_.normals[vertex], facing));
        };
        return *std::max_element(corners.begin(), corners.end(),
                                 [&](std::uint32_t a, std::uint32_t b) { return rank(a) < rank(b); });
    }

    /// A vertex at the place of `vertex`. A new one has the leader's UVs, which lie inside its island.
    std::uint32_t on_island_of(std::uint32_t leader, std::uint32_t vertex) {
        const std::map<std::uint32_t, std::uint32_t>& here = at_places_[places_.numbers[vertex]];
        if (const auto found = here.find(islands_[leader]); found != here.end()) {
            return found->second;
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

    IndexedMesh& mesh_;
    std::vector<std::uint32_t> islands_;
    Distinct places_;
    /// For each place, from an island to its first vertex there.
    std::vector<std::map<std::uint32_t, std::uint32_t>> at_places_;
    /// By place and island.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> made_;
};

} // namespace

Distinct number_twins(const IndexedMesh& mesh, Seams seams) {
    std::vector<Identity> identities;
    identities.reserve(mesh.positions.size());
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        Identity& identity = identities.emplace_back(Identity{mesh.positions[vertex], mesh.slots[vertex]});
        for (std::size_t set = 0; set < uv_set_count && seams == Seams::Kept; ++set) {
            identity.uvs[set] = mesh.uvs[set].empty() ? glm::vec2(0.0F) : mesh.uvs[set][vertex];
        }
    }
    return number_distinct(identities);
}

void mend_seams(IndexedMesh& mesh, std::span<Lod> lods) {
    if (lods.empty()) {
        return;
    }
    SeamMender mender(mesh);
    for (Lod& lod : lods) {
        for (std::size_t first = 0; first < lod.indices.size(); first += 3) {
            mender.mend(std::span(lod.indices).subspan(first, 3));
        }
    }
}

} // namespace kiln::pipeline
