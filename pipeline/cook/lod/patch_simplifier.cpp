// Edge collapse by quadric error, through meshoptimizer. Garland and Heckbert, "Surface Simplification Using Quadric
// Error Metrics", 1997; Hoppe, "New Quadric Metric for Simplifying Meshes with Appearance Attributes", 1999.
//
// The only file that differs between meshoptimizer 1.0 and the older versions, which know no attributes.

#include "cook/lod/patch_simplifier.hpp"

#include <algorithm>

#include <meshoptimizer.h>

#include "base/parallel.hpp"

namespace kiln::pipeline {

PatchSimplifier::PatchSimplifier(const IndexedMesh& mesh, const Distinct& places) : mesh_(mesh), places_(places) {
    parallel_for(twins_.size(), [&](std::size_t seams) {
        twins_[seams] = number_twins(mesh_, places_, static_cast<Seams>(seams));
        borders_[seams].resize(places.count);
        std::vector<std::uint32_t> first_twins(places.count, no_index);
        for (std::size_t vertex = 0; vertex < places.numbers.size(); ++vertex) {
            const std::uint32_t twin = twins_[seams].numbers[vertex];
            std::uint32_t& first = first_twins[places.numbers[vertex]];
            first = first == no_index ? twin : first;
            if (first != twin) {
                borders_[seams][places.numbers[vertex]] = true;
            }
        }
    });
}

#if MESHOPTIMIZER_VERSION >= 1000

namespace {

// How far, as a share of its triangles' size, a vertex might as well have moved as have its attribute change by one.
constexpr float normal_weight = 0.25F;
constexpr float uv_weight = 0.5F;
constexpr float color_weight = 0.5F;
constexpr float skin_weight = 0.5F;
constexpr float morph_weight = 10.0F;

/// Each joint has a point in the unit cube, spread so that any two are apart, and a vertex the mean of its joints'.
glm::vec3 skin_point(const VertexSkin& skin) {
    constexpr glm::dvec3 strides(0.8191725134, 0.6710436067, 0.5497004779);
    glm::dvec3 sum(0.0);
    for (std::size_t place = 0; place < max_influences; ++place) {
        sum += glm::fract(strides * static_cast<double>(skin.joints[place])) * static_cast<double>(skin.weights[place]);
    }
    return sum / double{whole_weight};
}

/// The sum of a vertex's moves, with unlike factors so that opposite shapes do not cancel.
glm::vec3 morph_point(std::span<const VertexDelta> deltas) {
    glm::vec3 sum(0.0F);
    for (const VertexDelta& delta : deltas) {
        sum += delta.move * (0.5F + glm::fract(0.618034F * static_cast<float>(delta.target + 1)));
    }
    return sum;
}

} // namespace

/// Vertices at one place that are all twins, as at the edges of flat shading, may be joined.
Lod PatchSimplifier::simplify(std::span<const std::uint32_t> indices, const Simplifying& how) const {
    const Patch patch(indices);
    std::vector<glm::vec3> positions(patch.vertices.size());
    std::vector<std::uint8_t> flags(positions.size());
    std::vector<float> attributes;
    std::vector<float> weights;
    const float size = mesh_.morphs.empty() ? 0.0F : longest_side(bounds_of(mesh_.positions));
    for (std::size_t own = 0; own < positions.size(); ++own) {
        const std::uint32_t vertex = patch.vertices[own];
        const std::uint32_t place = places_.numbers[vertex];
        positions[own] = mesh_.positions[vertex];
        flags[own] = (borders_[static_cast<std::size_t>(how.seams)][place] ? meshopt_SimplifyVertex_Protect : 0) |
                     (how.locked != nullptr && (*how.locked)[place] ? meshopt_SimplifyVertex_Lock : 0);
        const auto add = [&](const auto& value, float weight) {
            for (int component = 0; component < value.length(); ++component) {
                attributes.push_back(value[component]);
            }
            weights.resize(own == 0 ? attributes.size() : weights.size(), weight);
        };
        add(mesh_.normals[vertex], normal_weight);
        if (!mesh_.uvs[0].empty()) {
            add(mesh_.uvs[0][vertex], uv_weight);
        }
        if (!mesh_.colors.empty()) {
            add(mesh_.colors[vertex], color_weight);
        }
        if (!mesh_.skins.empty()) {
            add(skin_point(mesh_.skins[vertex]), skin_weight);
        }
        if (size > 0.0F) {
            add(morph_point(mesh_.deltas_of(vertex)) / size, morph_weight);
        }
    }
    Lod lod{Indices(indices.size())};
    lod.indices.resize(meshopt_simplifyWithAttributes(
        lod.indices.data(), patch.indices.data(), indices.size(), &positions[0].x, positions.size(), sizeof(glm::vec3),
        attributes.data(), weights.size() * sizeof(float), weights.data(), weights.size(), flags.data(),
        std::min(3 * how.triangles, indices.size()), how.max_error,
        meshopt_SimplifyPermissive | meshopt_SimplifyErrorAbsolute |
            (how.pieces == Pieces::Dropped ? meshopt_SimplifyPrune : 0),
        &lod.error));
    patch.to_mesh(lod.indices);
    return lod;
}

#else

/// Simplifies as if twins were one vertex, then gives each corner the twin that best faces its triangle's way. Where
/// any place is locked, all open edges are.
Lod PatchSimplifier::simplify(std::span<const std::uint32_t> indices, const Simplifying& how) const {
    // The tip of a flat-shaded cone has a twin for each face; a few are choice enough.
    constexpr std::size_t most_twins = 16;
    Indices twins(indices.size());
    std::transform(indices.begin(), indices.end(), twins.begin(),
                   [&](std::uint32_t vertex) { return twins_[static_cast<std::size_t>(how.seams)].numbers[vertex]; });
    const Patch patch(twins);
    std::vector<Indices> members(patch.vertices.size());
    std::vector<glm::vec3> positions(members.size());
    for (std::size_t corner = 0; corner < indices.size(); ++corner) {
        Indices& own = members[patch.indices[corner]];
        if (own.size() < most_twins && std::find(own.begin(), own.end(), indices[corner]) == own.end()) {
            own.push_back(indices[corner]);
            positions[patch.indices[corner]] = mesh_.positions[indices[corner]];
        }
    }
    const float size = std::max(longest_side(bounds_of(positions)), std::numeric_limits<float>::min());
    Lod lod{Indices(indices.size())};
    lod.indices.resize(meshopt_simplify(lod.indices.data(), patch.indices.data(), indices.size(), &positions[0].x,
                                        positions.size(), sizeof(glm::vec3),
                                        std::min(3 * how.triangles, indices.size()), how.max_error / size,
                                        how.locked != nullptr ? meshopt_SimplifyLockBorder : 0, &lod.error));
    lod.error *= size;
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
