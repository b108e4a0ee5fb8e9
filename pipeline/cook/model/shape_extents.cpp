#include "cook/model/shape_extents.hpp"

#include <algorithm>

namespace kiln::pipeline {
namespace {

/// Calls `visit(shape, move_at)` for each shape that has a delta in the row. `move_at(weight)` is where the shape takes
/// the vertex from the neutral mesh.
template <class Visit>
void each_shape(const CookedMesh& mesh, std::span<const std::uint32_t> firsts, std::span<const VertexDelta> row,
                Visit visit) {
    while (!row.empty()) {
        const auto next = std::ranges::upper_bound(firsts, row.front().target);
        const auto shape = static_cast<std::size_t>(next - firsts.begin()) - 1;
        const std::span own(row.begin(), std::ranges::lower_bound(row, *next, {}, &VertexDelta::target));
        visit(shape, [&](float weight) {
            glm::vec3 sum(0.0F);
            for (const VertexDelta& delta : own) {
                sum += delta.move * mesh.shapes[shape].share_of(delta.target - firsts[shape], weight);
            }
            return sum;
        });
        row = row.subspan(own.size());
    }
}

/// Returns each shape's first target, and then the number of targets.
std::vector<std::uint32_t> first_targets(const CookedMesh& mesh) {
    std::vector<std::uint32_t> firsts = {0};
    for (const SourceBlendShape& shape : mesh.shapes) {
        firsts.push_back(firsts.back() + static_cast<std::uint32_t>(shape.targets.size()));
    }
    return firsts;
}

} // namespace

std::pair<float, float> weight_range(const SourceBlendShape& shape) {
    return std::minmax({0.0F, 1.0F, shape.weight, shape.targets.front().full_weight, shape.targets.back().full_weight});
}

std::vector<Box> vertex_boxes(const CookedMesh& mesh) {
    const IndexedMesh& geometry = mesh.geometry;
    const std::vector<std::uint32_t> firsts = first_targets(mesh);
    std::vector<Box> rows(geometry.morph_table.motions.size(), Box{glm::vec3(0.0F), glm::vec3(0.0F)});
    for (std::size_t row = 0; row < rows.size(); ++row) {
        each_shape(mesh, firsts, geometry.morph_table.row(row), [&](std::size_t number, const auto& move_at) {
            const SourceBlendShape& shape = mesh.shapes[number];
            Box box{glm::vec3(0.0F), glm::vec3(0.0F)};
            box.add(move_at(weight_range(shape).first));
            box.add(move_at(weight_range(shape).second));
            for (const SourceMorphTarget& target : shape.targets) {
                box.add(move_at(target.full_weight));
            }
            rows[row].min += box.min - move_at(shape.weight);
            rows[row].max += box.max - move_at(shape.weight);
        });
    }
    std::vector<Box> boxes;
    boxes.reserve(geometry.positions.size());
    for (const glm::vec3& position : geometry.positions) {
        boxes.push_back(geometry.morphs.empty() ? Box{position, position}
                                                : Box{position + rows[geometry.morphs[boxes.size()]].min,
                                                      position + rows[geometry.morphs[boxes.size()]].max});
    }
    return boxes;
}

std::vector<float> shape_reaches(const CookedMesh& mesh) {
    const std::vector<std::uint32_t> firsts = first_targets(mesh);
    std::vector<float> reaches(mesh.shapes.size());
    for (std::size_t row = 0; row < mesh.geometry.morph_table.motions.size(); ++row) {
        each_shape(mesh, firsts, mesh.geometry.morph_table.row(row), [&](std::size_t shape, const auto& move_at) {
            const auto [least, most] = weight_range(mesh.shapes[shape]);
            reaches[shape] = std::max({reaches[shape], glm::distance(move_at(least - 1), move_at(least)),
                                       glm::distance(move_at(most + 1), move_at(most))});
        });
    }
    return reaches;
}

} // namespace kiln::pipeline
