// Compares the LODs of cooked meshes with what meshopt_simplify makes of them at the same triangle counts.
//     kiln_lod_benchmark FILE.kmesh ...

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <meshoptimizer.h>

#include "base/results.hpp"
#include "cook/lod/surface_distance.hpp"
#include "cook/mesh/distinct.hpp"
#include "cook/mesh/patches.hpp"
#include "kiln/mesh.hpp"

namespace kiln::test {
namespace {

using pipeline::Indices;
using pipeline::TriangleBvh;

/// Returns the mean squared distance to `to` of points that are spread evenly over `from`.
double mean_square(const TriangleBvh& from, const TriangleBvh& to) {
    const std::size_t samples_a_triangle = 1 + 20'000 / from.size();
    double sum = 0.0;
    double total_area = 0.0;
    std::uint32_t last = 0;
    for (std::size_t sample = 0; sample < samples_a_triangle * from.size(); ++sample) {
        const pipeline::TrianglePoints triangle = from.triangle(sample / samples_a_triangle);
        glm::vec2 weights = glm::fract(glm::dvec2(0.7548776662, 0.5698402910) * static_cast<double>(sample + 1));
        weights = weights.x + weights.y > 1.0F ? 1.0F - weights : weights;
        const glm::vec3 point =
            triangle[0] + weights.x * (triangle[1] - triangle[0]) + weights.y * (triangle[2] - triangle[0]);
        const TriangleBvh::Hit hit = to.nearest({.point = point, .start = last});
        const double area = glm::length(pipeline::area_vector(triangle));
        last = hit.slot;
        sum += area * hit.squared_distance;
        total_area += area;
    }
    return sum / total_area;
}

/// Returns the Hausdorff distance and the RMS distance.
glm::dvec2 errors_of(const TriangleBvh& full, const TriangleBvh& lod) {
    return {pipeline::hausdorff_bound(full, lod), std::sqrt((mean_square(full, lod) + mean_square(lod, full)) / 2)};
}

void compare_lods(const std::string& path) {
    const Mesh mesh = pipeline::require(open_file<Mesh>(path));
    const VertexStream stream = *mesh.find_stream(Attribute::Position);
    std::vector<glm::vec3> positions(mesh.vertex_count());
    for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
        positions[vertex] = stream[vertex];
    }
    // Vertices are joined by position, so that no seam holds meshoptimizer back.
    const pipeline::Distinct places = pipeline::number_distinct(positions);
    const Indices firsts = places.firsts();
    const auto indices_of = [&](std::size_t lod) {
        Indices indices(3 * mesh.lod(lod).triangle_count());
        for (std::size_t corner = 0; corner < indices.size(); ++corner) {
            indices[corner] = firsts[places.numbers[mesh.index(mesh.lod(lod).ranges[0].first + corner)]];
        }
        return indices;
    };
    const pipeline::Patch full(indices_of(0));
    std::vector<glm::vec3> joined(full.vertices.size());
    std::ranges::transform(full.vertices, joined.begin(), [&](std::uint32_t vertex) { return positions[vertex]; });
    const TriangleBvh surface(joined, full.indices);
    glm::dvec2 logarithms(0.0);
    int compared = 0;
    for (std::size_t lod = 1; lod < mesh.lod_count(); ++lod) {
        const Indices own = indices_of(lod);
        Indices other(full.indices.size());
        other.resize(meshopt_simplify(other.data(), full.indices.data(), full.indices.size(), &joined[0].x,
                                      joined.size(), sizeof(glm::vec3), own.size(), 1.0F, 0, nullptr));
        if (10 * other.size() <= 11 * own.size() && 10 * other.size() >= 9 * own.size()) {
            logarithms += glm::log(errors_of(surface, {positions, own}) / errors_of(surface, {joined, other}));
            ++compared;
        }
    }
    const glm::dvec2 shares = glm::exp(logarithms / static_cast<double>(compared));
    fmt::print("| {} | {} | {} of {} | {:.2f} | {:.2f} |\n", path, surface.size(), compared, mesh.lod_count() - 1,
               shares.x, shares.y);
}

} // namespace
} // namespace kiln::test

int main(int count, char** arguments) {
    try {
        fmt::print("| Mesh | Triangles | LODs compared | Hausdorff | RMS |\n|---|---|---|---|---|\n");
        std::for_each(arguments + 1, arguments + count, kiln::test::compare_lods);
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        return 1;
    }
}
