#include "cook/mesh/triangulate.hpp"

#include <algorithm>
#include <span>

#include "base/parallel.hpp"
#include "cook/mesh/directions.hpp"
#include "cook/mesh/ear_clipping.hpp"

namespace kiln::pipeline {
namespace {

/// A triangle lower than this share of its length is a line but for rounding.
constexpr double least_height = 1e-9;

glm::dvec3 normal_of(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c) {
    const glm::dvec3 first = b - a;
    const glm::dvec3 second = c - a;
    const glm::dvec3 normal = glm::cross(first, second);
    const double least = least_height * std::max(glm::dot(first, first), glm::dot(second, second));
    return glm::dot(normal, normal) > least * least ? normal : glm::dvec3(0.0);
}

glm::dvec3 normal_of(const SourceMesh& mesh, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    return normal_of(mesh.positions[mesh.corners[a]], mesh.positions[mesh.corners[b]], mesh.positions[mesh.corners[c]]);
}

/// The face as it looks from the axis nearest its front.
std::vector<glm::dvec2> flatten(const SourceMesh& mesh, std::size_t face) {
    const glm::dvec3 normal = area_normal(mesh, face);
    const glm::dvec3 size = glm::abs(normal);
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    const glm::dvec3& origin = mesh.positions[mesh.corners[mesh.face_starts[face]]];
    std::vector<glm::dvec2> polygon;
    for (std::size_t corner = mesh.face_starts[face]; corner < mesh.face_starts[face + 1]; ++corner) {
        const glm::dvec3 point = mesh.positions[mesh.corners[corner]] - origin;
        polygon.emplace_back(point[(axis + 1) % 3],
                             normal[axis] < 0.0 ? -point[(axis + 2) % 3] : point[(axis + 2) % 3]);
    }
    return polygon;
}

/// A quad is split from its first corner, as modelling programs show it, unless that folds it or leaves a line.
bool splits_at_first_corner(const SourceMesh& mesh, std::uint32_t first) {
    const auto agreement = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
        return glm::dot(unit_or_zero(normal_of(mesh, a, b, c)), unit_or_zero(normal_of(mesh, a, c, d)));
    };
    const double usual = agreement(first, first + 1, first + 2, first + 3);
    return usual > 0.0 || usual >= agreement(first + 1, first + 2, first + 3, first);
}

/// Where a face's triangles go if none before it is dropped.
std::size_t first_triangle_of(const SourceMesh& mesh, std::size_t face) {
    return mesh.face_starts[face] - 2 * face;
}

/// Returns for each position a sum of its deltas, which differs between positions that blend shapes move apart.
std::vector<glm::dvec3> summed_moves(const SourceMesh& mesh) {
    std::vector<glm::dvec3> sums(mesh.shapes.empty() ? 0 : mesh.positions.size(), glm::dvec3(0.0));
    // Unrelated factors keep opposite shapes from cancelling.
    double count = 1.0;
    for (const SourceBlendShape& shape : mesh.shapes) {
        for (const SourceMorphTarget& target : shape.targets) {
            const double factor = std::sqrt(++count);
            for (const SourceDelta& delta : target.deltas) {
                sums[delta.position] += delta.move * factor;
            }
        }
    }
    return sums;
}

bool is_opened(const SourceMesh& mesh, std::span<const glm::dvec3> moves, const std::array<std::uint32_t, 3>& corners) {
    const auto point = [&](std::size_t own) {
        return mesh.positions[mesh.corners[corners[own]]] + moves[mesh.corners[corners[own]]];
    };
    return !moves.empty() && normal_of(point(0), point(1), point(2)) != glm::dvec3(0.0);
}

/// Returns the end of those that it wrote.
std::size_t triangulate_run(const SourceMesh& mesh, std::span<const glm::dvec3> moves, std::size_t first_face,
                            std::size_t end_face, Triangles& triangles) {
    std::size_t next = first_triangle_of(mesh, first_face);
    for (std::size_t face = first_face; face < end_face; ++face) {
        const std::uint32_t first = mesh.face_starts[face];
        const std::uint32_t size = mesh.face_starts[face + 1] - first;
        const auto add = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
            if (normal_of(mesh, first + a, first + b, first + c) != glm::dvec3(0.0) ||
                is_opened(mesh, moves, {first + a, first + b, first + c})) {
                triangles.corners[3 * next] = first + a;
                triangles.corners[3 * next + 1] = first + b;
                triangles.corners[3 * next + 2] = first + c;
                triangles.slots[next++] = mesh.face_slots[face];
            }
        };
        if (size == 3) {
            add(0, 1, 2);
        } else if (size == 4) {
            const std::uint32_t start = splits_at_first_corner(mesh, first) ? 0 : 1;
            add(start, start + 1, start + 2);
            add(start, start + 2, (start + 3) % 4);
        } else if (!moves.empty() && area_normal(mesh, face) == glm::dvec3(0.0)) {
            for (std::uint32_t corner = 2; corner < size; ++corner) {
                add(0, corner - 1, corner);
            }
        } else {
            for (const auto& [a, b, c] : clip_ears(flatten(mesh, face))) {
                add(a, b, c);
            }
        }
    }
    return next;
}

} // namespace

Triangles triangulate(const SourceMesh& mesh) {
    constexpr std::size_t run_length = 32768;
    const std::vector<glm::dvec3> moves = summed_moves(mesh);
    Triangles triangles;
    triangles.corners.resize(3 * mesh.triangle_count());
    triangles.slots.resize(mesh.triangle_count());
    std::vector<std::size_t> ends((mesh.face_count() + run_length - 1) / run_length);
    parallel_runs(mesh.face_count(), run_length, [&](std::size_t first, std::size_t end) {
        ends[first / run_length] = triangulate_run(mesh, moves, first, end, triangles);
    });
    std::size_t count = 0;
    for (std::size_t run = 0; run < ends.size(); ++run) {
        const std::size_t first = first_triangle_of(mesh, run * run_length);
        if (first != count) {
            std::copy(triangles.corners.data() + 3 * first, triangles.corners.data() + 3 * ends[run],
                      &triangles.corners[3 * count]);
            std::copy(triangles.slots.data() + first, triangles.slots.data() + ends[run], &triangles.slots[count]);
        }
        count += ends[run] - first;
    }
    triangles.corners.resize(3 * count);
    triangles.slots.resize(count);
    return triangles;
}

} // namespace kiln::pipeline
