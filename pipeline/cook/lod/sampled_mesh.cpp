#include "cook/lod/sampled_mesh.hpp"

#include <algorithm>

namespace kiln::pipeline {

SampledMesh::SampledMesh(const IndexedMesh& mesh, const VertexPositions& positions, std::span<const std::uint32_t> full,
                         std::span<const std::uint32_t> start)
    : wedges(mesh, start),
      full_surface(positions.rest, full),
      samples(sample_surface(mesh, positions, full, full_surface)),
      fits(samples.points.size()),
      fans(wedges.place_count()) {
    for (std::uint32_t place = 0; place < wedges.place_count(); ++place) {
        places.push_back(positions.rest[wedges.vertex_at(place)]);
        directions.push_back(positions.normal_at_rest(wedges.vertex_at(place)));
        if (!positions.posed.empty()) {
            posed_places.push_back(positions.posed[wedges.vertex_at(place)]);
        }
    }
    const std::vector<Corner> all = wedges.corners();
    for (std::size_t first = 0; first < all.size(); first += 3) {
        if (const Face face{{all[first], all[first + 1], all[first + 2]}};
            face.corner_at(all[first + 1].place) == 1 && face.corner_at(all[first + 2].place) == 2) {
            // Until the faces are in their order, each holds its triangle's number in place of a sample.
            faces.push_back({face.corners, true, static_cast<std::uint32_t>(first / 3)});
        }
    }
    compact();
    std::vector<std::uint32_t> face_of(start.size() / 3, no_index);
    for (std::uint32_t face = 0; face < faces.size(); ++face) {
        face_of[std::exchange(faces[face].first_sample, no_index)] = face;
    }
    std::uint32_t last = 0;
    for (std::uint32_t index = 0; index < fits.size() && recent; ++index) {
        const Sample& sample = samples.points[index];
        const std::uint32_t own = full.data() == start.data() ? face_of[full_surface.number(sample.source)] : no_index;
        last = own != no_index ? own : face_under(sample, last);
        const ClosestPoints closest =
            FourTriangles(points_of(faces[last].corners)).closest(FourPoints::all(sample.position));
        const glm::vec2 weights(closest.u[0], closest.v[0]);
        attach(index, last,
               {closest.squared_distance[0],
                mismatch_of(sample.appearance, appearance_at(faces[last].corners, weights)), weights});
    }
}

std::uint32_t SampledMesh::face_under(const Sample& sample, std::uint32_t hint) const {
    constexpr std::uint32_t most_steps = 128;
    const float rounding = 1e-6F * longest_side(recent->bounds());
    TriangleBvh::Query query{
        .point = sample.position, .enough = rounding * rounding, .start = hint, .most_steps = most_steps};
    const auto looks_its_way = [&](std::uint32_t face) {
        return glm::dot(area_vector(points_of(faces[face].corners)), sample.facing) >= 0.0F;
    };
    TriangleBvh::Hit hit = recent->nearest(query, looks_its_way);
    // The hint may be on the far side of the mesh, where every face is refused.
    if (hit.slot == no_index || hit.steps >= most_steps) {
        query.start = no_index;
        hit = std::ranges::min(hit, recent->nearest(query, looks_its_way), {}, &TriangleBvh::Hit::squared_distance);
    }
    hit = hit.slot != no_index ? hit : recent->nearest(query);
    return hit.slot != no_index ? hit.slot : hint;
}

std::vector<Corner> SampledMesh::corners() const {
    std::vector<Corner> all;
    for (const Face& face : faces) {
        all.insert(all.end(), face.corners.begin(), face.is_alive ? face.corners.end() : face.corners.begin());
    }
    return all;
}

float SampledMesh::largest_mismatch() const {
    float largest = 0.0F;
    for (const Face& face : faces) {
        float sum = 0.0F;
        for (std::uint32_t sample = face.is_alive ? face.first_sample : no_index; sample != no_index;
             sample = fits[sample].next) {
            sum += samples.points[sample].area * fits[sample].mismatch;
        }
        largest = std::max(largest, sum);
    }
    return std::sqrt(2.0F * largest);
}

void SampledMesh::remove(std::uint32_t face) {
    faces[face].is_alive = false;
    --face_count;
    for (const Corner& corner : faces[face].corners) {
        std::erase(fans[corner.place], face);
    }
}

void SampledMesh::compact() {
    std::erase_if(faces, [](const Face& face) { return !face.is_alive; });
    face_count = faces.size();
    recent.reset();
    if (faces.empty()) {
        return;
    }
    Indices indices;
    for (const Face& face : faces) {
        for (const Corner& corner : face.corners) {
            indices.push_back(corner.place);
            fans[corner.place].clear();
        }
    }
    recent.emplace(places, indices);
    const std::vector<Face> unordered = faces;
    for (std::uint32_t slot = 0; slot < faces.size(); ++slot) {
        faces[slot] = unordered[recent->number(slot)];
        for (const Corner& corner : faces[slot].corners) {
            fans[corner.place].push_back(slot);
        }
    }
    recent->number_by_slot();
}

void SampledMesh::thin_samples(std::size_t most) {
    std::vector<std::uint32_t> own;
    for (std::uint32_t face = 0; face < faces.size(); ++face) {
        own.clear();
        for (std::uint32_t sample = faces[face].first_sample; sample != no_index; sample = fits[sample].next) {
            own.push_back(sample);
        }
        if (own.size() <= most + most / 4) {
            continue;
        }
        faces[face].first_sample = no_index;
        const auto rank = [this](std::uint32_t sample) {
            const Fit& fit = fits[sample];
            const bool is_corner =
                samples.points[sample].area == 0.0F &&
                std::max({fit.weights.x, fit.weights.y, 1.0F - fit.weights.x - fit.weights.y}) > 0.999F;
            return std::pair(is_corner ? 1e30F * fit.squared_distance + 1e10F : fit.squared_distance, sample);
        };
        const std::size_t farthest = most * 2 / 5;
        std::ranges::partial_sort(own, own.begin() + static_cast<std::ptrdiff_t>(farthest), std::greater(), rank);
        // Samples with close numbers are close together, so an even choice by number is even in space.
        std::sort(own.begin() + static_cast<std::ptrdiff_t>(farthest), own.end());
        float area = 0.0F;
        std::for_each(own.begin() + static_cast<std::ptrdiff_t>(farthest), own.end(),
                      [&](std::uint32_t sample) { area += samples.points[sample].area; });
        const float share = area / static_cast<float>(most - farthest);
        float passed = share / 2;
        for (std::size_t index = 0; index < own.size(); ++index) {
            float& own_area = samples.points[own[index]].area;
            if (index >= farthest) {
                passed += own_area;
                own_area = share > 0.0F ? share * std::floor(passed / share) : 0.0F;
                passed -= own_area;
            }
            if (index < farthest || own_area > 0.0F) {
                attach(own[index], face, fits[own[index]]);
            }
        }
    }
}

void SampledMesh::choose_normals() {
    for (Face& face : faces) {
        // Samples count by how much of them is seen from in front of the face.
        const glm::vec3 facing = area_vector(points_of(face.corners));
        const float least_seen = 0.1F * glm::length(facing);
        const auto mismatch_with = [&](const std::array<Corner, 3>& corners, bool is_kept) {
            float sum = 0.0F;
            for (std::uint32_t index = face.first_sample; index != no_index; index = fits[index].next) {
                const Sample& sample = samples.points[index];
                const float mismatch = sample.area > 0.0F
                                           ? mismatch_of(sample.appearance, appearance_at(corners, fits[index].weights))
                                           : 0.0F;
                fits[index].mismatch = is_kept ? mismatch : fits[index].mismatch;
                sum += sample.area * mismatch * std::max(glm::dot(sample.facing, facing), least_seen);
            }
            return sum;
        };
        std::optional<float> least;
        bool has_changed = false;
        for (std::size_t corner = 0; corner < 3 && face.is_alive; ++corner) {
            for (const std::uint32_t wedge : wedges.natives(face.corners[corner].place)) {
                if (wedge == face.corners[corner].wedge || !wedges.are_twins(wedge, face.corners[corner].wedge)) {
                    continue;
                }
                least = least ? *least : mismatch_with(face.corners, false);
                std::array<Corner, 3> other = face.corners;
                other[corner].wedge = wedge;
                if (const float mismatch = *least > 0.0F ? mismatch_with(other, false) : 0.0F; mismatch < *least) {
                    least = mismatch;
                    face.corners = other;
                    has_changed = true;
                }
            }
        }
        if (has_changed) {
            mismatch_with(face.corners, true);
        }
    }
}

} // namespace kiln::pipeline
