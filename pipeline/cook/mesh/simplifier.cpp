// The only file that differs between meshoptimizer 1.0 and the older versions, which know no attributes.

#include "cook/mesh/simplifier.hpp"

#include <algorithm>

#include <meshoptimizer.h>

namespace kiln::pipeline {

#if MESHOPTIMIZER_VERSION >= 1000

namespace {

// How far, as a share of the mesh's size, a vertex might as well have moved as have its attribute change by one.
constexpr float normal_weight = 0.25F;
constexpr float uv_weight = 0.5F;
constexpr float color_weight = 0.5F;
constexpr float skin_weight = 0.5F;

/// Each joint has a point in the unit cube, spread so that any two are apart, and a vertex the mean of its joints'.
glm::vec3 skin_point(const VertexSkin& skin) {
    constexpr glm::dvec3 strides(0.8191725134, 0.6710436067, 0.5497004779);
    glm::dvec3 sum(0.0);
    for (std::size_t place = 0; place < max_influences; ++place) {
        sum += glm::fract(strides * static_cast<double>(skin.joints[place])) * static_cast<double>(skin.weights[place]);
    }
    return sum / double{whole_weight};
}

/// Marks the places whose vertices are not all twins. Elsewhere, as at the edges of flat shading, they may be joined.
std::vector<std::uint8_t> protect_borders(const IndexedMesh& mesh, const std::vector<std::uint32_t>& twins) {
    const Distinct places = number_distinct(mesh.positions);
    const std::vector<std::uint32_t> firsts = places.firsts();
    std::vector<bool> on_border(places.count);
    for (std::size_t vertex = 0; vertex < twins.size(); ++vertex) {
        if (twins[vertex] != twins[firsts[places.numbers[vertex]]]) {
            on_border[places.numbers[vertex]] = true;
        }
    }
    std::vector<std::uint8_t> flags;
    for (const std::uint32_t place : places.numbers) {
        flags.push_back(on_border[place] ? meshopt_SimplifyVertex_Protect : 0);
    }
    return flags;
}

} // namespace

Simplifier::Simplifier(const IndexedMesh& mesh)
    : mesh_(mesh),
      size_(longest_side(bounds_of(mesh.positions))),
      twins_{number_twins(mesh, Seams::Kept), number_twins(mesh, Seams::Crossed)} {
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const auto add = [&](const auto& value, float weight) {
            for (int component = 0; component < value.length(); ++component) {
                attributes_.push_back(value[component]);
            }
            weights_.resize(vertex == 0 ? attributes_.size() : weights_.size(), weight);
        };
        add(mesh.normals[vertex], normal_weight);
        if (!mesh.uvs[0].empty()) {
            add(mesh.uvs[0][vertex], uv_weight);
        }
        if (!mesh.colors.empty()) {
            add(mesh.colors[vertex], color_weight);
        }
        if (!mesh.skins.empty()) {
            add(skin_point(mesh.skins[vertex]), skin_weight);
        }
    }
}

Lod Simplifier::simplify(std::span<const std::uint32_t> indices, std::size_t triangles, float max_error, Seams seams,
                         Pieces pieces) const {
    const std::vector<std::uint8_t> flags = protect_borders(mesh_, twins_[static_cast<std::size_t>(seams)].numbers);
    Lod lod{std::vector<std::uint32_t>(indices.size())};
    lod.indices.resize(meshopt_simplifyWithAttributes(
        lod.indices.data(), indices.data(), indices.size(), &mesh_.positions[0].x, mesh_.positions.size(),
        sizeof(glm::vec3), attributes_.data(), weights_.size() * sizeof(float), weights_.data(), weights_.size(),
        flags.data(), 3 * triangles, max_error / size_,
        meshopt_SimplifyPermissive | (pieces == Pieces::Dropped ? meshopt_SimplifyPrune : 0), &lod.error));
    lod.error *= size_;
    return lod;
}

#else

Simplifier::Simplifier(const IndexedMesh& mesh)
    : mesh_(mesh),
      size_(longest_side(bounds_of(mesh.positions))),
      twins_{number_twins(mesh, Seams::Kept), number_twins(mesh, Seams::Crossed)} {}

/// Simplifies the mesh as if twins were one vertex, then gives each corner the twin that best faces its triangle's way.
Lod Simplifier::simplify(std::span<const std::uint32_t> indices, std::size_t triangles, float max_error, Seams seams,
                         Pieces /*pieces*/) const {
    std::vector<std::vector<std::uint32_t> > members(mesh_.positions.size());
    std::vector<bool> listed(mesh_.positions.size());
    std::vector<glm::vec3> positions;
    std::vector<std::uint32_t> groups;
    std::vector<std::uint32_t> numbers(mesh_.positions.size(), no_index);
    for (const std::uint32_t vertex : indices) {
        std::uint32_t& group = numbers[twins_[static_cast<std::size_t>(seams)].numbers[vertex]];
        if (group == no_index) {
            group = static_cast<std::uint32_t>(positions.size());
            positions.push_back(mesh_.positions[vertex]);
        }
        // The tip of a flat-shaded cone has a twin for each face; a few are choice enough.
        constexpr std::size_t most_twins = 16;
        if (!listed[vertex] && members[group].size() < most_twins) {
            listed[vertex] = true;
            members[group].push_back(vertex);
        }
        groups.push_back(group);
    }
    Lod lod{std::vector<std::uint32_t>(indices.size())};
    lod.indices.resize(meshopt_simplify(lod.indices.data(), groups.data(), groups.size(), &positions[0].x,
                                        positions.size(), sizeof(glm::vec3), 3 * triangles, max_error / size_, 0,
                                        &lod.error));
    lod.error *= size_;
    for (std::size_t first = 0; first < lod.indices.size(); first += 3) {
        const std::span corners = std::span(lod.indices).subspan(first, 3);
        const glm::vec3 facing =
            glm::cross(positions[corners[1]] - positions[corners[0]], positions[corners[2]] - positions[corners[0]]);
        for (std::uint32_t& corner : corners) {
            corner = *std::max_element(
                members[corner].begin(), members[corner].end(), [&](std::uint32_t a, std::uint32_t b) {
                    return glm::dot(mesh_.normals[a], facing) < glm::dot(mesh_.normals[b], facing);
                });
        }
    }
    return lod;
}

#endif

} // namespace kiln::pipeline
