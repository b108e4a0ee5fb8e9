// A world's rays, sweeps and overlaps: instances by the quadtree, their triangles by each mesh's BVH.

#include "kiln/skinning.hpp"
#include "world_state.hpp"

namespace kiln {
namespace {

using State = World::State;
using detail::Probe;
using detail::Triangle;

bool passes(const State& state, std::uint32_t index, const Filter& filter) {
    for (InstanceId id = filter.ignored ? state.id_of(index) : InstanceId(); id; id = state.scene.parent(id)) {
        if (id == filter.ignored) {
            return false;
        }
    }
    return (state.members[index].layers & filter.layers) != 0;
}

glm::mat4 from_origin(glm::mat4 matrix, const Probe& probe) {
    matrix[3] -= glm::vec4(probe.origin, 0.0F);
    return matrix;
}

/// Calls `visit` with each of the triangles that the probe may touch. Those are counted from the probe's origin, so
/// that they keep their precision far from the world's.
template <class Visit>
void search_rigid(const detail::MeshSearch& search, const glm::mat4& to_world, const Probe& probe, const Visit& visit) {
    const glm::mat4 matrix = from_origin(to_world, probe);
    const auto placed = [&matrix](const glm::vec3& point) { return glm::vec3(matrix * glm::vec4(point, 1.0F)); };
    const std::optional<glm::dmat4> inverse = detail::inverse_of(matrix);
    Probe local{.most = probe.most};
    const auto visit_placed = [&](std::size_t place) {
        const Triangle triangle = search.triangle(place);
        visit(Triangle{placed(triangle[0]), placed(triangle[1]), placed(triangle[2])});
        local.most = probe.most;
    };
    if (!inverse) {
        search.each(visit_placed);
        return;
    }
    const glm::mat4 back(*inverse);
    local = {back[3], glm::mat3(back) * probe.step, transformed({-probe.half, probe.half}, glm::mat3(back)).max,
             probe.most};
    search.each_near(local, visit_placed);
}

/// The same for a part, which may be deformed.
template <class Visit>
void search_part(State& state, const Geometry::Part& part, const Probe& probe, const Visit& visit) {
    const detail::MeshSearch search(*part.mesh);
    if (part.bones.empty() && std::ranges::all_of(part.morph_weights, [](float weight) { return weight == 0.0F; })) {
        search_rigid(search, part.matrix, probe, visit);
        return;
    }
    const glm::mat4 matrix = from_origin(part.matrix, probe);
    state.posed.resize(part.mesh->lod(0).vertex_count);
    deform_vertices(*part.mesh, {part.bones, part.morph_weights}, {.positions = state.posed});
    std::ranges::for_each(state.posed, [&matrix](glm::vec3& point) { point = matrix * glm::vec4(point, 1.0F); });
    search.each([&](std::size_t place) {
        const auto [first, second, third] = search.vertices(place);
        visit(Triangle{state.posed[first], state.posed[second], state.posed[third]});
    });
}

/// Calls `visit` with the twelve triangles of a box, counted from `origin`.
template <class Visit>
void each_triangle_of(const Box& box, const glm::vec3& origin, const Visit& visit) {
    for (unsigned axis = 0; axis < 3; ++axis) {
        const unsigned along = 1U << (axis + 1) % 3;
        const unsigned across = 1U << (axis + 2) % 3;
        for (const unsigned side : {0U, 1U << axis}) {
            for (const unsigned middle : {along, across}) {
                visit(Triangle{box.corner(side) - origin, box.corner(side | middle) - origin,
                               box.corner(side | along | across) - origin});
            }
        }
    }
}

void note_collision_error(State& state, const Error& error) {
    std::vector<Error>& errors = state.collision_errors;
    if (std::none_of(errors.begin(), errors.end(), [&error](const Error& known) { return known.file == error.file; })) {
        errors.push_back(error);
    }
}

/// Calls `visit` with an instance, or none for the terrain, and each of its triangles that the probe may touch, counted
/// from the probe's origin. `begin` is called before each instance's.
template <class Begin, class Visit>
void search(State& state, Probe& probe, const Filter& filter, const Begin& begin, const Visit& visit) {
    if (!detail::is_finite(probe.origin) || !detail::is_finite(probe.step) || !detail::is_finite(probe.half)) {
        return;
    }
    state.catch_up();
    if (const std::uint64_t now = state.cache.revision(); std::exchange(state.collision_revision, now) != now) {
        state.collision_errors.clear();
    }
    if (state.terrain && (filter.layers & layers::terrain) != 0) {
        detail::each_triangle_near(*state.terrain, probe, [&](const Triangle& triangle) {
            visit(InstanceId(),
                  Triangle{triangle[0] - probe.origin, triangle[1] - probe.origin, triangle[2] - probe.origin});
        });
    }
    begin();
    state.quadtree.find({probe.origin, probe.step, probe.most}, state.crossings,
                        probe.half + 1e-4F + 1e-6F * glm::length(probe.origin));
    for (const Quadtree::Crossing& crossing : state.crossings) {
        begin();
        const InstanceId id = state.id_of(crossing.id);
        if (crossing.distance > probe.most || !passes(state, crossing.id, filter)) {
            continue;
        }
        if (state.scene.colliders(id, state.colliders)) {
            for (std::size_t index = 0; index < state.colliders.size() && probe.most >= 0.0F; ++index) {
                search_rigid(detail::MeshSearch(state.colliders[index].shape), state.colliders[index].matrix, probe,
                             [&](const Triangle& triangle) { visit(id, triangle); });
            }
            continue;
        }
        if (const Result<void> loaded = state.scene.geometry(id, state.geometry); !loaded) {
            note_collision_error(state, loaded.error());
            state.visits_bounding_box = true;
            each_triangle_of(state.quadtree.box(crossing.id), probe.origin,
                             [&](const Triangle& triangle) { visit(id, triangle); });
            state.visits_bounding_box = false;
        }
        for (const Geometry::Part& part : state.geometry.parts) {
            if (probe.most >= 0.0F) {
                search_part(state, part, probe, [&](const Triangle& triangle) { visit(id, triangle); });
            }
        }
    }
    state.geometry.meshes.clear();
}

Triangle turned(const Triangle& triangle, const glm::mat3& turn) {
    return {turn * triangle[0], turn * triangle[1], turn * triangle[2]};
}

glm::vec3 reach_of(const Cuboid& cuboid) {
    return transformed({-cuboid.half, cuboid.half}, glm::mat4_cast(cuboid.rotation)).max;
}

/// For as long as `visit` returns true.
template <class Visit>
void each_touched(State& state, const Cuboid& cuboid, const Filter& filter, const Visit& visit) {
    const glm::mat3 into = glm::transpose(glm::mat3_cast(cuboid.rotation));
    Probe probe{cuboid.centre, {}, reach_of(cuboid)};
    bool goes_on = true;
    search(
        state, probe, filter, [&] { probe.most = goes_on ? 0.0F : -1.0F; },
        [&](InstanceId id, const Triangle& triangle) {
            if (probe.most >= 0.0F && detail::touch_triangle(cuboid.half, {}, 0.0F, turned(triangle, into))) {
                goes_on = visit(id);
                probe.most = -1.0F;
            }
        });
}

} // namespace

Cuboid::Cuboid(const Box& box, const glm::mat4& matrix) : centre(matrix * glm::vec4(Cuboid(box).centre, 1.0F)) {
    const glm::vec3 scale(glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2]));
    half = box.size() / 2.0F * scale;
    if (scale.x > 0.0F && scale.y > 0.0F) {
        const glm::vec3 x = glm::vec3(matrix[0]) / scale.x;
        const glm::vec3 y = glm::vec3(matrix[1]) / scale.y;
        rotation = glm::normalize(glm::quat_cast(glm::mat3(x, y, glm::cross(x, y))));
    }
}

Box Cuboid::bounds() const {
    return Box{centre, centre}.grown(reach_of(*this));
}

std::optional<Hit> World::raycast(const Ray& ray, const Filter& filter) {
    std::optional<Hit> hit;
    Probe probe{ray.origin, ray.direction, {}, std::min(ray.length, Ray().length)};
    search(
        *state_, probe, filter, [] {},
        [&](InstanceId id, const Triangle& triangle) {
            if (const auto along = detail::cross_triangle({}, ray.direction, probe.most, triangle)) {
                probe.most = *along;
                hit = {id, *along, ray.at(*along), detail::normal_against(triangle, ray.direction),
                       state_->visits_bounding_box};
            }
        });
    return hit;
}

std::optional<Hit> World::sweep(const Cuboid& cuboid, const glm::vec3& motion, const Filter& filter) {
    // A motion this near to along a face does not lead into it.
    constexpr float grazing = 1e-4F;
    std::optional<Hit> hit;
    const float length = glm::length(motion);
    const glm::mat3 into = glm::transpose(glm::mat3_cast(cuboid.rotation));
    Probe probe{cuboid.centre, motion / length, reach_of(cuboid), length};
    const glm::vec3 step = into * probe.step;
    search(
        *state_, probe, filter, [] {},
        [&](InstanceId id, const Triangle& triangle) {
            const auto contact = detail::touch_triangle(cuboid.half, step, probe.most, turned(triangle, into));
            if (contact && (contact->along > 0.0F || glm::dot(contact->normal, step) < -grazing)) {
                probe.most = contact->along;
                hit = {id, contact->along, cuboid.centre + probe.step * contact->along,
                       cuboid.rotation * contact->normal, state_->visits_bounding_box};
            }
        });
    return hit;
}

std::span<const InstanceId> World::overlaps(const Cuboid& cuboid, const Filter& filter) {
    std::vector<InstanceId>& touched = state_->touched;
    touched.clear();
    each_touched(*state_, cuboid, filter, [&touched](InstanceId id) {
        touched.push_back(id);
        return true;
    });
    return touched;
}

std::span<const Error> World::collision_errors() const {
    return state_->collision_errors;
}

bool World::touches(const Cuboid& cuboid, const Filter& filter) {
    bool any = false;
    each_touched(*state_, cuboid, filter, [&any](InstanceId /*id*/) {
        any = true;
        return false;
    });
    return any;
}

} // namespace kiln
