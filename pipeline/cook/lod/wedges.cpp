#include "cook/lod/wedges.hpp"

#include <algorithm>
#include <numeric>

#include "base/disjoint_sets.hpp"

namespace kiln::pipeline {
namespace {

struct PlaceKey {
    glm::vec3 position{0.0F};
    VertexSkin skin;
    std::uint32_t motion = 0;
};

struct TwinKey {
    std::uint32_t place = 0;
    std::uint32_t slot = 0;
    std::array<glm::vec2, uv_set_count> uvs{};
};

float difference_of(const Appearance& one, const Appearance& other) {
    const auto square = [](const auto& vector) { return glm::dot(vector, vector); };
    return square(one.normal - other.normal) + 4.0F * square(one.color - other.color);
}

} // namespace

Appearance appearance_of(const IndexedMesh& mesh, std::uint32_t vertex) {
    return {mesh.normals[vertex], mesh.slots[vertex], mesh.uvs[0].empty() ? glm::vec2(0.0F) : mesh.uvs[0][vertex],
            mesh.colors.empty() ? glm::vec4(0.0F) : mesh.colors[vertex]};
}

Wedges::Wedges(const IndexedMesh& mesh, std::span<const std::uint32_t> indices) : patch_(indices) {
    std::vector<PlaceKey> place_keys;
    for (const std::uint32_t vertex : patch_.vertices) {
        place_keys.push_back(
            {mesh.positions[vertex], mesh.skins.empty() ? VertexSkin() : mesh.skins[vertex], mesh.motion_of(vertex)});
        appearances_.push_back(appearance_of(mesh, vertex));
    }
    places_ = number_distinct(place_keys);
    std::vector<TwinKey> twin_keys;
    starts_.resize(places_.count + 1);
    for (std::size_t wedge = 0; wedge < appearances_.size(); ++wedge) {
        const glm::vec2 second = mesh.uvs[1].empty() ? glm::vec2(0.0F) : mesh.uvs[1][patch_.vertices[wedge]];
        twin_keys.push_back({places_.numbers[wedge], appearances_[wedge].slot, {appearances_[wedge].uv, second}});
        ++starts_[places_.numbers[wedge] + 1];
    }
    twins_ = number_distinct(twin_keys).numbers;
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    natives_.resize(twins_.size());
    std::vector<std::uint32_t> next = starts_;
    DisjointSets islands;
    islands.reset(twins_.size());
    for (std::size_t corner = 0; corner < patch_.indices.size(); ++corner) {
        islands.join(twins_[patch_.indices[corner]], twins_[patch_.indices[corner / 3 * 3]]);
    }
    for (std::uint32_t wedge = 0; wedge < twins_.size(); ++wedge) {
        natives_[next[places_.numbers[wedge]]++] = wedge;
        islands_.push_back(islands.find(twins_[wedge]));
    }
}

std::vector<Corner> Wedges::corners() const {
    std::vector<Corner> corners(patch_.indices.size());
    std::ranges::transform(patch_.indices, corners.begin(),
                           [this](std::uint32_t wedge) { return Corner{places_.numbers[wedge], wedge}; });
    return corners;
}

std::span<const std::uint32_t> Wedges::natives(std::uint32_t place) const {
    constexpr std::uint32_t most = 32;
    return std::span(natives_).subspan(starts_[place], std::min(starts_[place + 1] - starts_[place], most));
}

std::uint32_t Wedges::moved(std::uint32_t wedge, std::uint32_t place,
                            std::span<const std::array<std::uint32_t, 2>> followed) const {
    std::uint32_t guide = no_index;
    for (const auto& [from, to] : followed) {
        if (from == wedge) {
            return to;
        }
        guide = are_twins(from, wedge) ? to : guide;
    }
    // Vertices that were never joined may still have nearly the same UVs, as where faces take their colour from a
    // palette.
    constexpr float same_uv = 2e-3F;
    const Appearance& own = appearances_[wedge];
    std::uint32_t best = guide == no_index ? wedge : guide;
    float least = std::numeric_limits<float>::max();
    for (const std::uint32_t native : natives(place)) {
        const Appearance& other = appearances_[native];
        const float apart = glm::dot(own.uv - other.uv, own.uv - other.uv);
        const bool fits = guide != no_index ? are_twins(native, guide)
                                            : islands_[native] == islands_[wedge] ||
                                                  (other.slot == own.slot && apart < same_uv * same_uv);
        if (const float difference = difference_of(own, other) + 100.0F * apart; fits && difference < least) {
            least = difference;
            best = native;
        }
    }
    return best;
}

std::size_t Wedges::new_vertex_count(std::vector<Corner> corners) const {
    std::erase_if(corners, [this](const Corner& corner) { return !is_foreign(corner) || added_.contains(corner); });
    std::ranges::sort(corners);
    return static_cast<std::size_t>(std::unique(corners.begin(), corners.end()) - corners.begin());
}

Indices Wedges::to_indices(std::span<const Corner> corners, IndexedMesh& mesh) {
    Indices indices;
    indices.reserve(corners.size());
    for (const Corner& corner : corners) {
        const std::uint32_t vertex = patch_.vertices[corner.wedge];
        if (!is_foreign(corner)) {
            indices.push_back(vertex);
            continue;
        }
        const auto [entry, is_new] = added_.try_emplace(corner, mesh.positions.size());
        if (is_new) {
            mesh.each_attribute([vertex](auto& values) { values.push_back(values[vertex]); });
            mesh.positions.back() = mesh.positions[vertex_at(corner.place)];
            if (!mesh.skins.empty()) {
                mesh.skins.back() = mesh.skins[vertex_at(corner.place)];
            }
            if (!mesh.morphs.empty()) {
                mesh.morphs.back() = mesh.morphs[vertex_at(corner.place)];
            }
        }
        indices.push_back(entry->second);
    }
    return indices;
}

} // namespace kiln::pipeline
