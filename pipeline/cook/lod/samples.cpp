#include "cook/lod/samples.hpp"

#include "cook/lod/triangle_bvh.hpp"

namespace kiln::pipeline {

VertexPositions::VertexPositions(const IndexedMesh& source, std::span<const MeshPose> poses)
    : mesh(source), rest_pose(poses.empty() ? nullptr : poses.data()), rest(posed_positions(mesh, poses, 0)) {
    posed.resize(poses.size() > 1 ? rest.size() : 0);
    for (std::size_t lane = 0; lane < 4 * PosedPoint().size() && !posed.empty(); ++lane) {
        const std::vector<glm::vec3> positions = posed_positions(mesh, poses, 1 + lane % (poses.size() - 1));
        for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
            posed[vertex][lane / 4].set(lane % 4, positions[vertex]);
        }
    }
}

Samples sample_surface(const IndexedMesh& mesh, const VertexPositions& positions,
                       std::span<const std::uint32_t> indices, const TriangleBvh& bvh) {
    // A mesh of few triangles has large ones, across which much can change.
    const double wanted = static_cast<double>(bvh.size()) * (bvh.size() < 10'000 ? 2.0F : 1.0F);
    double total_area = 0.0;
    double total_length = 0.0;
    for (std::size_t slot = 0; slot < bvh.size(); ++slot) {
        const TrianglePoints triangle = bvh.triangle(slot);
        total_area += glm::length(area_vector(triangle)) / 2;
        total_length += glm::distance(triangle[slot % 3], triangle[(slot + 1) % 3]);
    }
    const auto spacing = static_cast<float>(total_length / static_cast<double>(bvh.size()));
    const Patch patch(indices);
    std::vector<glm::vec3> corners(patch.vertices.size());
    std::ranges::transform(patch.vertices, corners.begin(),
                           [&](std::uint32_t vertex) { return positions.rest[vertex]; });
    const Distinct places = number_distinct(corners);
    std::vector<bool> is_sampled(places.count);

    Samples samples;
    for (std::uint32_t slot = 0; slot < bvh.size(); ++slot) {
        const std::size_t first = std::size_t{3} * bvh.number(slot);
        const std::span own = indices.subspan(first, 3);
        const TrianglePoints triangle = bvh.triangle(slot);
        const glm::vec3 normal = area_vector(triangle);
        const float area = glm::length(normal) / 2;
        const std::array looks = {appearance_of(mesh, own[0]), appearance_of(mesh, own[1]),
                                  appearance_of(mesh, own[2])};
        const auto add = [&](const glm::vec3& weights, float own_area) {
            samples.points.push_back({glm::mat3(triangle[0], triangle[1], triangle[2]) * weights, own_area,
                                      std::isnormal(area) ? normal / (2 * area) : glm::vec3(0.0F), slot,
                                      interpolate(looks[0], looks[1], looks[2], weights[1], weights[2])});
            if (!positions.posed.empty()) {
                PosedPoint& posed = samples.posed.emplace_back();
                for (std::size_t part = 0; part < posed.size() * 3; ++part) {
                    posed[part / 3] = posed[part / 3] + positions.posed[own[part % 3]][part / 3] *
                                                            (Four{} + weights[static_cast<int>(part % 3)]);
                }
            }
        };
        for (int corner = 0; corner < 3; ++corner) {
            const int next = (corner + 1) % 3;
            const glm::mat3 unit(1.0F);
            if (const std::uint32_t place = places.numbers[patch.indices[first + corner]]; !is_sampled[place]) {
                is_sampled[place] = true;
                add(unit[corner], 0.0F);
            }
            // The two triangles at an edge run along it in opposite directions, and each samples its first half.
            const float steps = std::min(glm::distance(triangle[corner], triangle[next]) / (1.5F * spacing), 8.0F);
            for (float step = 1.0F; step <= steps; step += 2.0F) { // NOLINT(bugprone-float-loop-counter)
                add(glm::mix(unit[corner], unit[next], step / (2.0F * std::floor(steps))), 0.0F);
            }
        }
        // The points follow the R2 sequence, folded into the triangle.
        const double share = wanted * area / total_area;
        const int count = share >= 1.5 && share <= wanted ? static_cast<int>(std::lround(share)) : 1;
        for (int index = 0; index < count; ++index) {
            glm::vec2 point =
                count == 1 ? glm::vec2(1.0F / 3)
                           : glm::vec2(glm::fract(glm::dvec2(0.7548776662, 0.5698402910) * (slot + index + 1.0)));
            point = point.x + point.y > 1.0F ? 1.0F - point : point;
            add({1.0F - point.x - point.y, point.x, point.y}, area / static_cast<float>(count));
        }
    }
    return samples;
}

} // namespace kiln::pipeline
