#include "cook/lod/collapse_trial.hpp"

#include <algorithm>

namespace kiln::pipeline {
namespace {

/// A search that takes longer than this is among heaped triangles, where a near one is as good as the nearest.
constexpr std::uint32_t most_search_steps = 96;

// Penalties, as shares of the squared length of the move: for a face that flips or loses its area, for a corner that
// needs a new vertex, for that when all new vertices are used up, and for a material that moves past its border.
constexpr float flip_penalty = 0.1F;
constexpr float new_vertex_penalty = 0.002F;
constexpr float scarcity_penalty = 0.1F;
constexpr float material_penalty = 1.0F;

// The weights of a cost's terms, beside the largest squared distance at rest. A posed sample is compared with the point
// that it is closest to at rest, which overstates its distance.
constexpr float mean_weight = 1.5F;
constexpr float posed_weight = 0.5F;
constexpr float hole_weight = 0.03F;

/// A sample prefers a face that looks its own way, so that the two sides of a thin wall keep their own.
constexpr float back_face_factor = 1.5F;
constexpr float joining_factor = 4.0F;

} // namespace

void CollapseTrial::start(std::uint32_t from) {
    from_ = from;
    samples_.clear();
    old_distances_ = old_mismatch_ = 0.0F;
    for (const std::uint32_t face : mesh_.fans[from]) {
        for (std::uint32_t sample = mesh_.faces[face].first_sample; sample != no_index;
             sample = mesh_.fits[sample].next) {
            samples_.push_back(sample);
            old_distances_ += mesh_.samples.points[sample].area * mesh_.fits[sample].squared_distance;
            old_mismatch_ += mesh_.samples.points[sample].area * mesh_.fits[sample].mismatch;
        }
    }
    fits_.resize(samples_.size());
    batches_.resize((samples_.size() + 3) / 4);
    for (std::size_t index = 0; index < 4 * batches_.size(); ++index) {
        const Sample& sample = mesh_.samples.points[samples_[std::min(index, samples_.size() - 1)]];
        batches_[index / 4].positions.set(index % 4, sample.position);
        batches_[index / 4].facings.set(index % 4, sample.facing);
    }
}

float CollapseTrial::move_faces() {
    removed_.clear();
    followed_.clear();
    displaced_.clear();
    targets_.clear();
    for (const std::uint32_t number : mesh_.fans[from_]) {
        if (const SampledMesh::Face& face = mesh_.faces[number]; face.has(to_)) {
            removed_.push_back(number);
            followed_.push_back({face.corners[face.corner_at(from_)].wedge, face.corners[face.corner_at(to_)].wedge});
        }
    }
    const float step = squared(mesh_.places[to_] - mesh_.places[from_]);
    float penalty = 0.0F;
    for (const std::uint32_t number : mesh_.fans[from_]) {
        const SampledMesh::Face& face = mesh_.faces[number];
        if (face.has(to_)) {
            continue;
        }
        const std::size_t moving = face.corner_at(from_);
        const std::uint32_t second = face.corners[(moving + 1) % 3].place;
        const std::uint32_t third = face.corners[(moving + 2) % 3].place;
        const auto is_repeat = [&](std::uint32_t other) {
            const SampledMesh::Face& known = mesh_.faces[other];
            return known.has(to_) && known.has(third) && known.has(second) &&
                   known.corners[(known.corner_at(to_) + 1) % 3].place == second;
        };
        if (std::ranges::any_of(std::min(std::span(mesh_.fans[second]), std::span(mesh_.fans[to_]),
                                         [](auto a, auto b) { return a.size() < b.size(); }),
                                is_repeat)) {
            removed_.push_back(number);
            continue;
        }
        std::array<Corner, 3> corners = face.corners;
        corners[moving] = {to_, mesh_.wedges.moved(corners[moving].wedge, to_, followed_)};
        const glm::vec3 before = area_vector(mesh_.points_of(face.corners));
        add_target(number, corners);
        const Target& target = targets_.back();
        const float longest =
            std::max(squared(target.points[1] - target.points[0]), squared(target.points[2] - target.points[0]));
        if (squared(target.facing) < 1e-10F * longest * longest || glm::dot(before, target.facing) <= 0.0F) {
            penalty = std::max(penalty, flip_penalty * step);
        }
        if (mesh_.wedges.is_foreign(corners[moving]) && !mesh_.wedges.is_foreign(face.corners[moving])) {
            const auto has_slot = [&](std::uint32_t wedge) {
                return mesh_.wedges.appearance(wedge).slot == mesh_.wedges.appearance(corners[moving].wedge).slot;
            };
            const float scarcity = used_share_ * used_share_ * used_share_ * used_share_;
            const float weight =
                std::ranges::any_of(mesh_.wedges.natives(to_), has_slot) ? new_vertex_penalty : material_penalty;
            penalty = std::max(penalty, (weight + scarcity_penalty * scarcity) * step);
            if (std::ranges::count(displaced_, corners[moving].wedge) == 0) {
                displaced_.push_back(corners[moving].wedge);
            }
        }
    }
    moved_count_ = targets_.size();
    return penalty;
}

void CollapseTrial::add_target(std::uint32_t face, const std::array<Corner, 3>& corners) {
    const TrianglePoints points = mesh_.points_of(corners);
    targets_.push_back({face, corners, points, area_vector(points)});
    const FourTriangles triangle(points);
    const FourPoints facing = FourPoints::all(targets_.back().facing);
    const FourWholes number = FourWholes{} + static_cast<std::int32_t>(targets_.size() - 1);
    const float least = 1e-4F * face_area_;
    for (Batch& batch : batches_) {
        const ClosestPoints closest = triangle.closest(batch.positions);
        const Four score = select(dot(batch.facings, facing) < 0.0F,
                                  back_face_factor * closest.squared_distance + least, closest.squared_distance);
        const FourWholes is_better = score < batch.score;
        batch.score = least_of(score, batch.score);
        batch.closest = {select(is_better, closest.squared_distance, batch.closest.squared_distance),
                         select(is_better, closest.u, batch.closest.u), select(is_better, closest.v, batch.closest.v)};
        batch.targets = select(is_better, number, batch.targets);
    }
}

std::pair<float, std::size_t> CollapseTrial::farthest_sample() const {
    std::pair<float, std::size_t> farthest(0.0F, 0);
    for (std::size_t index = 0; index < batches_.size(); ++index) {
        const Four distances = batches_[index].closest.squared_distance;
        if (const float largest = largest_of(distances); largest > farthest.first) {
            farthest = {largest, 4 * index + lane_of(distances, largest)};
        }
    }
    return farthest;
}

/// Another part of the mesh may be nearer to the samples than what is left of the fan. Returns the farthest distance.
float CollapseTrial::look_beyond_the_fan() {
    constexpr int most_searches = 3;
    auto [farthest, index] = farthest_sample();
    for (int search = 0; search < most_searches && farthest > 0.0F; ++search) {
        const TriangleBvh::Query query{.point = batches_[index / 4].positions.at(index % 4),
                                       .within = 0.4F * farthest,
                                       .start = mesh_.fans[from_].front(),
                                       .most_steps = most_search_steps};
        const std::uint32_t found =
            mesh_.recent
                ->nearest(
                    query,
                    [this](std::uint32_t face) { return mesh_.faces[face].is_alive && !mesh_.faces[face].has(from_); })
                .slot;
        if (found == no_index) {
            break;
        }
        add_target(found, mesh_.faces[found].corners);
        const std::size_t before = index;
        std::tie(farthest, index) = farthest_sample();
        if (index == before) {
            break;
        }
    }
    return farthest;
}

/// Returns the terms of the cost that are sums over the samples, and raises `farthest` to the distance in the poses.
KILN_FLATTEN float CollapseTrial::fit_samples(float& farthest) {
    float distances = 0.0F;
    float mismatch = 0.0F;
    Four posed{};
    for (std::size_t index = 0; index < samples_.size(); ++index) {
        const Batch& batch = batches_[index / 4];
        const Sample& sample = mesh_.samples.points[samples_[index]];
        const Target& target = targets_[batch.targets[index % 4]];
        SampledMesh::Fit& fit = fits_[index];
        fit = {
            batch.closest.squared_distance[index % 4], 0.0F, {batch.closest.u[index % 4], batch.closest.v[index % 4]}};
        const glm::vec3 weights(1.0F - fit.weights.x - fit.weights.y, fit.weights);
        if (sample.area > 0.0F) {
            fit.mismatch = mismatch_of(sample.appearance, mesh_.appearance_at(target.corners, fit.weights));
            // A sample that has its closest point beside it, and not above or below it, is in a new hole.
            const float height =
                glm::dot(glm::mat3(target.points[0], target.points[1], target.points[2]) * weights - sample.position,
                         sample.facing);
            fit.mismatch += 4.0F * height * height < fit.squared_distance - 1e-6F * face_area_ ? hole_weight : 0.0F;
            distances += sample.area * fit.squared_distance;
            mismatch += sample.area * fit.mismatch;
        }
        for (std::size_t half = 0; half < PosedPoint().size() && !mesh_.posed_places.empty(); ++half) {
            FourPoints apart = mesh_.samples.posed[samples_[index]][half];
            for (int corner = 0; corner < 3; ++corner) {
                apart = apart - mesh_.posed_places[target.corners[corner].place][half] * (Four{} + weights[corner]);
            }
            posed = most_of(posed, dot(apart, apart));
        }
    }
    farthest = std::max(farthest, posed_weight * largest_of(posed));
    return std::max(mismatch - old_mismatch_, 0.0F) +
           mean_weight * std::max(distances - old_distances_, 0.0F) / face_area_;
}

/// Returns how far the moved faces are from the full mesh, at their middles and along their new edges.
float CollapseTrial::distance_back(float at_least, float give_up) const {
    std::uint32_t start = samples_.empty() ? 0 : mesh_.samples.points[samples_.front()].source;
    const auto measure = [&](const glm::vec3& point) {
        if (at_least < give_up) {
            const TriangleBvh::Hit hit = mesh_.full_surface.nearest(
                {.point = point, .enough = at_least, .start = start, .most_steps = most_search_steps});
            start = hit.slot == no_index ? start : hit.slot;
            // A search that was cut short tells nothing.
            at_least = hit.steps < most_search_steps ? std::max(at_least, hit.squared_distance) : at_least;
        }
    };
    const std::span moved = std::span(targets_).first(moved_count_);
    const auto place_after = [this](const Target& target, std::size_t steps) {
        return target
            .corners[((target.corners[0].place == to_   ? 0
                       : target.corners[1].place == to_ ? 1
                                                        : 2) +
                      steps) %
                     3]
            .place;
    };
    const glm::vec3& from = mesh_.places[from_];
    const glm::vec3& to = mesh_.places[to_];
    const float step = glm::distance(from, to);
    // A new edge cuts a corner, and is farthest from that corner's two sides where its bisector meets the edge.
    const auto measure_edge = [&](std::uint32_t end, bool is_open) {
        const float share = step / (step + glm::distance(from, mesh_.places[end]) + 1e-30F);
        measure(glm::mix(to, mesh_.places[end], share));
        if (is_open && std::abs(share - 0.5F) > 0.2F) {
            measure(glm::mix(to, mesh_.places[end], 0.5F));
        }
    };
    for (const Target& target : moved) {
        const auto is_shared = [&](std::size_t own, std::size_t theirs) {
            return std::ranges::any_of(
                moved, [&](const Target& other) { return place_after(other, theirs) == place_after(target, own); });
        };
        // The first and last edges of a closed fan were there before.
        const auto is_old = [&](std::uint32_t end) {
            return std::ranges::any_of(
                removed_, [&](std::uint32_t face) { return mesh_.faces[face].has(end) && mesh_.faces[face].has(to_); });
        };
        if (!is_old(place_after(target, 1))) {
            measure_edge(place_after(target, 1), !is_shared(1, 2));
        }
        if (!is_old(place_after(target, 2)) && !is_shared(2, 1)) {
            measure_edge(place_after(target, 2), true);
        }
        measure((target.points[0] + target.points[1] + target.points[2]) / 3.0F);
    }
    return at_least;
}

float CollapseTrial::cost(std::uint32_t to, float give_up) {
    to_ = to;
    for (Batch& batch : batches_) {
        batch.score = batch.closest.squared_distance = Four{} + no_distance;
    }
    const float penalty = move_faces();
    // A move that removes no face only prepares later ones, by joining two parts.
    const float factor = removed_.empty() ? joining_factor : 1.0F;
    give_up /= factor;
    if (penalty >= give_up) {
        return no_distance;
    }
    float farthest = look_beyond_the_fan();
    if (farthest + penalty >= give_up || farthest > max_squared_distance_) {
        return no_distance;
    }
    const float sums = penalty + fit_samples(farthest);
    if (farthest + sums >= give_up) {
        return no_distance;
    }
    farthest = distance_back(farthest + 1e-8F * face_area_, give_up - sums);
    return farthest > max_squared_distance_ ? no_distance : factor * (sums + farthest);
}

void CollapseTrial::commit() {
    for (const std::uint32_t face : removed_) {
        mesh_.remove(face);
    }
    for (const Target& target : std::span(targets_).first(moved_count_)) {
        mesh_.faces[target.face] = {target.corners};
        mesh_.fans[to_].push_back(target.face);
    }
    mesh_.fans[from_] = {};
    // Some of them replace vertices that were new before.
    used_share_ += 0.7F * per_new_vertex_ * static_cast<float>(displaced_.size());
    for (std::size_t index = 0; index < samples_.size(); ++index) {
        mesh_.attach(samples_[index], targets_[batches_[index / 4].targets[index % 4]].face, fits_[index]);
    }
}

} // namespace kiln::pipeline
