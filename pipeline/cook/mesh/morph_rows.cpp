#include "cook/mesh/morph_rows.hpp"

#include <algorithm>
#include <numeric>

#include "cook/mesh/directions.hpp"
#include "cook/mesh/distinct.hpp"
#include "kiln/hash.hpp"
#include "kiln/morphing.hpp"

namespace kiln::pipeline {
namespace {

/// Turns `vector` along the shortest arc from one direction to another. A direction of zero is a face with no area.
glm::vec3 turned_along(const glm::vec3& vector, const glm::dvec3& from, const glm::dvec3& to) {
    const glm::vec3 before = unit_or_zero(from);
    const glm::vec3 after = unit_or_zero(to);
    const float cosine = glm::dot(before, after);
    if (after == glm::vec3(0.0F) || before == glm::vec3(0.0F) || cosine < -0.999F) {
        return after == glm::vec3(0.0F) ? vector : after;
    }
    const glm::vec3 axis = glm::cross(before, after);
    return vector * cosine + glm::cross(axis, vector) + axis * (glm::dot(axis, vector) / (1 + cosine));
}

/// A *fan* is the corners at one position that have one normal.
class DeltaFinder {
public:
    DeltaFinder(const SourceMesh& mesh, const Triangles& triangles)
        : mesh_(mesh),
          triangles_(triangles),
          starts_(mesh.positions.size() + 1),
          corners_(triangles.corners.size()),
          fan_of_(corners_.size()),
          deltas_(mesh.positions.size()),
          visits_(corners_.size() / 3, no_index) {
        for (std::size_t corner = 0; corner < corners_.size(); ++corner) {
            ++starts_[position_of(corner) + 1];
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        std::vector<std::uint32_t> next = starts_;
        for (std::uint32_t corner = 0; corner < corners_.size(); ++corner) {
            corners_[next[position_of(corner)]++] = corner;
        }
        for (std::uint32_t position = 0; position < mesh.positions.size(); ++position) {
            find_fans(position);
        }
    }

    [[nodiscard]] const std::vector<std::uint32_t>& fan_of_corners() const { return fan_of_; }
    [[nodiscard]] std::size_t fan_count() const { return fans_.size(); }

    /// Appends a delta for each fan that the target changes, with the number of that fan.
    void add(const SourceMorphTarget& target, std::uint32_t number,
             std::vector<std::pair<std::uint32_t, VertexDelta>>& output) {
        std::vector<std::uint32_t> touched;
        for (const SourceDelta& delta : target.deltas) {
            deltas_[delta.position] = delta;
        }
        for (const SourceDelta& delta : target.deltas) {
            for (const std::uint32_t corner : corners_at(delta.position)) {
                if (std::exchange(visits_[corner / 3], number) != number) {
                    touch(corner / 3, number, touched);
                }
            }
        }
        for (const std::uint32_t index : touched) {
            const Fan& fan = fans_[index];
            const SourceDelta& delta = deltas_[fan.position];
            // The file has one normal for a position, which cannot suit both sides of a hard edge.
            const glm::vec3 change = target.has_normals && !fan.is_at_a_hard_edge
                                         ? delta.normal
                                         : turned_along(fan.normal, fan.facing, fan.facing + fan.change) - fan.normal;
            const glm::vec3 steps = glm::round(glm::clamp(change, -2.0F, 2.0F) * MorphDelta::normal_steps);
            const VertexDelta own{
                number, glm::vec3(delta.move) + 0.0F,
                std::isnan(glm::length(steps)) ? glm::vec3(0.0F) : steps / MorphDelta::normal_steps + 0.0F};
            if (own.move != glm::vec3(0.0F) || own.normal != glm::vec3(0.0F)) {
                output.emplace_back(index, own);
            }
        }
        for (const SourceDelta& delta : target.deltas) {
            deltas_[delta.position] = {};
        }
    }

private:
    struct Fan {
        std::uint32_t position = 0;
        glm::vec3 normal{0.0F};
        bool is_at_a_hard_edge = false;
        /// The sum of its triangles' area vectors, and what the target `visit` adds to that.
        glm::dvec3 facing{0.0};
        glm::dvec3 change{0.0};
        std::uint32_t visit = no_index;
    };

    [[nodiscard]] std::uint32_t position_of(std::size_t corner) const {
        return mesh_.corners[triangles_.corners[corner]];
    }

    [[nodiscard]] std::span<const std::uint32_t> corners_at(std::uint32_t position) const {
        return std::span(corners_).subspan(starts_[position], starts_[position + 1] - starts_[position]);
    }

    [[nodiscard]] glm::dvec3 area_vector(std::size_t triangle, double weight) const {
        const auto point = [&](std::size_t corner) {
            const std::uint32_t position = position_of(3 * triangle + corner);
            return mesh_.positions[position] + weight * deltas_[position].move;
        };
        return glm::cross(point(1) - point(0), point(2) - point(0));
    }

    void find_fans(std::uint32_t position) {
        constexpr float alike = 0.9999F;
        // The tip of a flat-shaded cone has a fan for each face.
        constexpr std::size_t most_compared = 16;
        const std::size_t first = fans_.size();
        for (const std::uint32_t corner : corners_at(position)) {
            const glm::vec3 normal = mesh_.normals.at(triangles_.corners[corner], {});
            std::size_t fan = std::max(first + most_compared, fans_.size()) - most_compared;
            while (fan < fans_.size() && glm::dot(fans_[fan].normal, normal) < alike) {
                ++fan;
            }
            fans_.resize(std::max(fans_.size(), fan + 1), {position, normal});
            fans_[fan].facing += area_vector(corner / 3, 0.0);
            fan_of_[corner] = static_cast<std::uint32_t>(fan);
        }
        for (Fan& fan : std::span(fans_).subspan(first)) {
            fan.is_at_a_hard_edge = fans_.size() > first + 1;
        }
    }

    void touch(std::size_t triangle, std::uint32_t target, std::vector<std::uint32_t>& touched) {
        const glm::dvec3 change = area_vector(triangle, 1.0) - area_vector(triangle, 0.0);
        for (const std::uint32_t index : std::span(fan_of_).subspan(3 * triangle, 3)) {
            Fan& fan = fans_[index];
            if (std::exchange(fan.visit, target) != target) {
                fan.change = glm::dvec3(0.0);
                touched.push_back(index);
            }
            fan.change += change;
        }
    }

    const SourceMesh& mesh_;
    const Triangles& triangles_;
    /// The triangles' corners by position.
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> corners_;
    std::vector<std::uint32_t> fan_of_;
    std::vector<Fan> fans_;
    /// For each position, the delta of the target that is being added.
    std::vector<SourceDelta> deltas_;
    /// For each triangle, the last target that touched it.
    std::vector<std::uint32_t> visits_;
};

Hash hash_of_moves(std::span<const VertexDelta> row) {
    std::vector<VertexDelta> moves;
    for (const VertexDelta& delta : row) {
        if (delta.move != glm::vec3(0.0F)) {
            moves.push_back({delta.target, delta.move});
        }
    }
    return hash_bytes(std::as_bytes(std::span(moves)));
}

} // namespace

MorphRows gather_morph_rows(const SourceMesh& mesh, const Triangles& triangles) {
    MorphRows rows;
    if (mesh.shapes.empty()) {
        return rows;
    }
    DeltaFinder finder(mesh, triangles);
    std::vector<std::pair<std::uint32_t, VertexDelta>> found;
    for (const SourceBlendShape& shape : mesh.shapes) {
        for (const SourceMorphTarget& target : shape.targets) {
            finder.add(target, rows.table.target_count++, found);
        }
    }
    std::vector<std::vector<VertexDelta>> by_fan(finder.fan_count());
    for (const auto& [fan, delta] : std::exchange(found, {})) {
        by_fan[fan].push_back(delta);
    }
    std::vector<Hash> hashes(by_fan.size());
    std::ranges::transform(by_fan, hashes.begin(),
                           [](const auto& row) { return hash_bytes(std::as_bytes(std::span(row))); });
    const Distinct distinct = number_distinct(hashes);
    hashes.clear();
    for (const std::uint32_t fan : distinct.firsts()) {
        rows.table.deltas.insert(rows.table.deltas.end(), by_fan[fan].begin(), by_fan[fan].end());
        rows.table.starts.push_back(static_cast<std::uint32_t>(rows.table.deltas.size()));
        hashes.push_back(hash_of_moves(by_fan[fan]));
    }
    rows.table.motions = number_distinct(hashes).numbers;
    for (const std::uint32_t fan : finder.fan_of_corners()) {
        rows.corners.push_back(distinct.numbers[fan]);
    }
    return rows;
}

std::vector<float> target_shares(std::span<const SourceBlendShape> shapes, std::span<const float> weights) {
    std::vector<float> shares;
    for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
        for (std::size_t target = 0; target < shapes[shape].targets.size(); ++target) {
            shares.push_back(shapes[shape].share_of(target, weights[shape]) + 0.0F);
        }
    }
    return shares;
}

std::vector<float> saved_shares(std::span<const SourceBlendShape> shapes) {
    std::vector<float> weights(shapes.size());
    std::ranges::transform(shapes, weights.begin(), &SourceBlendShape::weight);
    return target_shares(shapes, weights);
}

void bake_targets(IndexedMesh& mesh, std::span<const float> shares) {
    // The normal comes out of unit length, so the deltas must shrink as it does.
    std::vector<float> lengths(mesh.morph_table.motions.size(), 1.0F);
    for (std::size_t vertex = 0; vertex < mesh.morphs.size(); ++vertex) {
        glm::vec3 change(0.0F);
        for (const VertexDelta& delta : mesh.deltas_of(vertex)) {
            mesh.positions[vertex] += delta.move * shares[delta.target];
            change += delta.normal * shares[delta.target];
        }
        const glm::vec3 normal = unit_or_zero(mesh.normals[vertex] + change);
        if (change == glm::vec3(0.0F) || normal == glm::vec3(0.0F)) {
            continue;
        }
        lengths[mesh.morphs[vertex]] = glm::length(mesh.normals[vertex] + change);
        mesh.normals[vertex] = normal;
        if (!mesh.tangents.empty()) {
            const glm::vec3 tangent(mesh.tangents[vertex]);
            const glm::vec3 across = unit_or_zero(tangent - normal * glm::dot(normal, tangent));
            mesh.tangents[vertex] = {across == glm::vec3(0.0F) ? tangent : across, mesh.tangents[vertex].w};
        }
    }
    MorphTable& table = mesh.morph_table;
    for (std::size_t row = 0; row < lengths.size(); ++row) {
        for (std::size_t delta = table.starts[row]; delta < table.starts[row + 1]; ++delta) {
            table.deltas[delta].normal /= lengths[row];
        }
    }
}

} // namespace kiln::pipeline
