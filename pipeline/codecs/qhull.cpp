#include <array>
#include <cstdio>
#include <string>

#include <libqhull_r/libqhull_r.h>

#include "source/convex_hull.hpp"

namespace kiln::pipeline {

void kiln_convex_hull(std::span<const glm::dvec3> points, std::uint32_t most_vertices,
                      std::vector<std::uint32_t>& corners) {
    // Triangles, no remarks on precision, and for a limit the farthest point first. The first four are not counted.
    std::string options = "qhull Qt Pp";
    options += most_vertices == 0 ? "" : " Q9 TA" + std::to_string(most_vertices - 4);
    std::vector<glm::dvec3> own(points.begin(), points.end());
    std::vector<qhT> state(1);
    qh_zero(state.data(), stderr);
    const int status =
        qh_new_qhull(state.data(), 3, static_cast<int>(own.size()), &own[0].x, 0, options.data(), nullptr, stderr);
    corners.clear();
    for (const facetT* facet = state[0].facet_list; status == 0 && facet->next != nullptr; facet = facet->next) {
        std::array<std::uint32_t, 3> triangle{};
        const setelemT* vertices = facet->vertices->e;
        for (std::size_t corner = 0; corner < triangle.size(); ++corner) {
            triangle[corner] = qh_pointid(state.data(), static_cast<const vertexT*>(vertices[corner].p)->point);
        }
        const glm::dvec3 normal = glm::cross(own[triangle[1]] - own[triangle[0]], own[triangle[2]] - own[triangle[0]]);
        if (glm::dot(normal, {facet->normal[0], facet->normal[1], facet->normal[2]}) < 0) {
            std::swap(triangle[1], triangle[2]);
        }
        corners.insert(corners.end(), triangle.begin(), triangle.end());
    }
    int unfreed_count = 0;
    int unfreed_bytes = 0;
    qh_freeqhull(state.data(), 0);
    qh_memfreeshort(state.data(), &unfreed_count, &unfreed_bytes);
}

} // namespace kiln::pipeline
