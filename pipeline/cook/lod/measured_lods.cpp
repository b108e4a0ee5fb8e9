#include "cook/lod/measured_lods.hpp"

#include <algorithm>

namespace kiln::pipeline {

std::size_t MeasuredLods::stage_for(std::size_t aim, int attempt) const {
    const auto is_too_fine = [aim](const Stage& stage) { return !reaches(stage.corners.size() / 3, aim); };
    const auto first = static_cast<std::size_t>(std::ranges::count_if(stages_, is_too_fine));
    const std::size_t stage = std::min(first, stages_.size() - 1);
    return stage - std::min<std::size_t>(stage, attempt);
}

void MeasuredLods::prepare(std::size_t aim, std::size_t new_vertices) {
    while (stages_.empty() || (!is_stuck_ && !reaches(collapser_.triangle_count(), aim))) {
        // Where the aim may prove too far, a stage on the way is kept.
        const std::size_t before = collapser_.triangle_count();
        const std::size_t step = collapser_.is_near_max_error() && 10 * aim < 6 * before ? (before + 2 * aim) / 3 : aim;
        collapser_.reduce(step, new_vertices);
        is_stuck_ = collapser_.triangle_count() > step;
        stages_.push_back(
            {collapser_.mesh().corners(), collapser_.mesh().largest_mismatch(), mend_normals(collapser_.mesh())});
        if (collapser_.triangle_count() <= most_refitted_) {
            stages_.back().refits = refit_places(collapser_.mesh());
        }
    }
}

LodDraft MeasuredLods::draft(std::size_t aim, int attempt, std::size_t new_vertices) {
    prepare(aim, new_vertices);
    const Stage& stage = stages_[stage_for(aim, attempt)];
    const std::size_t foreign = collapser_.wedges().new_vertex_count(stage.corners);
    Indices indices = collapser_.wedges().to_indices(stage.corners, mesh_);
    apply_normals(stage, indices, (new_vertices - std::min(new_vertices, foreign)) / 2);
    return {std::move(indices), stage.mismatch};
}

std::uint32_t MeasuredLods::add_vertex(std::uint32_t original, const glm::vec3& normal) {
    mesh_.each_attribute([original](auto& values) { values.push_back(values[original]); });
    mesh_.normals.back() = normal;
    if (!mesh_.tangents.empty()) {
        const glm::vec3 tangent(mesh_.tangents.back());
        const glm::vec3 across = tangent - normal * glm::dot(normal, tangent);
        // A tangent along the new normal is turned as the old normal was.
        mesh_.tangents.back() = {
            glm::normalize(squared(across) > 1e-4F
                               ? across
                               : glm::cross(normal, glm::cross(normal, mesh_.normals[original])) + 1e-6F),
            mesh_.tangents.back().w};
    }
    return static_cast<std::uint32_t>(mesh_.positions.size() - 1);
}

void MeasuredLods::apply_normals(const Stage& stage, Indices& indices, std::size_t new_vertices) {
    std::multimap<float, std::size_t, std::greater<>> by_area;
    for (const auto& [corner, normal] : stage.normals) {
        const auto point = [&, first = corner / 3 * 3](std::size_t own) {
            return mesh_.positions[indices[first + own]];
        };
        by_area.emplace(squared(area_vector({point(0), point(1), point(2)})), corner);
    }
    for (const auto& [area, corner] : by_area) {
        const glm::vec3& normal = stage.normals.at(corner);
        const std::pair key(indices[corner], std::array{normal.x, normal.y, normal.z});
        if (!mended_.contains(key) && new_vertices > 0) {
            --new_vertices;
            mended_.emplace(key, add_vertex(indices[corner], normal));
        }
        const auto found = mended_.find(key);
        indices[corner] = found != mended_.end() ? found->second : indices[corner];
    }
}

Indices MeasuredLods::refitted(std::size_t aim, int attempt) {
    const Stage& stage = stages_[stage_for(aim, attempt)];
    if (stage.refits.empty()) {
        return {};
    }
    Indices indices = collapser_.wedges().to_indices(stage.corners, mesh_);
    std::map<std::uint32_t, std::uint32_t> copies;
    for (std::size_t corner = 0; corner < indices.size(); ++corner) {
        const std::uint32_t place = stage.corners[corner].place;
        const auto refit = stage.refits.find(place);
        if (refit == stage.refits.end()) {
            continue;
        }
        const auto [copy, is_new] = copies.try_emplace(indices[corner]);
        if (is_new) {
            copy->second = add_vertex(indices[corner], refit->second.normal);
            const glm::vec3 step = refit->second.offset * mesh_.normals[collapser_.wedges().vertex_at(place)];
            mesh_.positions.back() = glm::clamp(mesh_.positions.back() + step, bounds_.min, bounds_.max);
        }
        indices[corner] = copy->second;
    }
    return indices;
}

void MeasuredLods::accept(std::size_t aim, int attempt) {
    stages_.erase(stages_.begin(), stages_.begin() + static_cast<std::ptrdiff_t>(stage_for(aim, attempt)));
}

} // namespace kiln::pipeline
