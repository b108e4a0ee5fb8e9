// Half-edge collapses in the order of their distance from samples of the full mesh, after Klein, Liebich and Straßer,
// "Mesh Reduction with Error Control", 1996. Separate parts are joined by pair contraction, as in Garland and Heckbert,
// "Surface Simplification Using Quadric Error Metrics", 1997.

#include "cook/lod/edge_collapser.hpp"

#include <algorithm>

namespace kiln::pipeline {
namespace {

/// The share of the largest error that samples may reach. The surface between them is a little farther.
constexpr float sampled_share = 0.9F;

} // namespace

EdgeCollapser::EdgeCollapser(const IndexedMesh& mesh, std::span<const MeshPose> poses,
                             std::span<const std::uint32_t> full, std::span<const std::uint32_t> start, float max_error)
    : mesh_(mesh, VertexPositions(mesh, poses), full, start),
      trial_(mesh_, sampled_share * max_error),
      moves_(mesh_.places.size()),
      first_sample_count_(mesh_.fits.size()),
      max_error_(max_error) {}

/// A round renews what goes out of date as faces move: the BVH, the partners and the number of samples.
void EdgeCollapser::begin_round(std::size_t new_vertices) {
    trial_.set_new_vertices(mesh_.wedges.new_vertex_count(mesh_.corners()), new_vertices);
    if (mesh_.face_count < mesh_.faces.size() || !queue_.empty()) {
        mesh_.compact();
    }
    constexpr std::size_t samples_a_face = 8;
    constexpr std::size_t fewest_samples = 2500;
    constexpr float round_discount = 0.7F;
    mesh_.thin_samples(std::max(samples_a_face, std::min(first_sample_count_, fewest_samples) / mesh_.face_count));
    double area = 0.0;
    for (const SampledMesh::Face& face : mesh_.faces) {
        area += glm::length(area_vector(mesh_.points_of(face.corners))) / 2;
    }
    trial_.set_face_area(
        std::max(static_cast<float>(area / static_cast<double>(mesh_.face_count)), std::numeric_limits<float>::min()));
    std::vector<Entry> entries;
    for (std::uint32_t place = 0; place < moves_.size(); ++place) {
        if (!mesh_.fans[place].empty()) {
            find_partner(place);
            Move& move = moves_[place];
            // The weight of the mean distance falls as faces grow, and a blocked place may have become free.
            move.cost = move.cost == no_distance ? 0.0F : round_discount * move.cost;
            move.is_stale = true;
            entries.emplace_back(move.cost, place);
        }
    }
    moves_left_in_round_ = entries.size() * 3 / 10 + 1;
    queue_ = decltype(queue_)({}, std::move(entries));
}

void EdgeCollapser::find_partner(std::uint32_t place) {
    constexpr std::uint32_t most_steps = 48;
    const glm::vec3& point = mesh_.places[place];
    const TrianglePoints own = mesh_.points_of(mesh_.faces[mesh_.fans[place].front()].corners);
    const float reach = 0.2F * (squared(own[0] - point) + squared(own[1] - point) + squared(own[2] - point));
    const TriangleBvh::Query query{
        .point = point, .within = reach, .start = mesh_.fans[place].front(), .most_steps = most_steps};
    const std::uint32_t found =
        mesh_.recent->nearest(query, [&](std::uint32_t face) { return !mesh_.faces[face].has(place); }).slot;
    const auto distance = [&](const Corner& corner) { return squared(mesh_.places[corner.place] - point); };
    const std::uint32_t partner =
        found == no_index ? no_index : std::ranges::min(mesh_.faces[found].corners, {}, distance).place;
    Move& move = moves_[place];
    const auto is_linked = [&](std::uint32_t face) { return mesh_.faces[face].has(partner); };
    move.partner = partner == no_index || std::ranges::any_of(mesh_.fans[place], is_linked) ? no_index : partner;
    if (move.partner != no_index) {
        move.cost = std::min(move.cost, squared(mesh_.places[partner] - point));
    }
}

/// Lists the neighbours, by how far each is from the planes of the place's faces and open edges.
void EdgeCollapser::list_candidates(std::uint32_t place) {
    const std::vector<std::uint32_t>& fan = mesh_.fans[place];
    const glm::vec3& point = mesh_.places[place];
    candidates_.clear();
    glm::mat3 quadric(0.0F);
    float total = 0.0F;
    const auto add_plane = [&](const glm::vec3& normal, float weight) {
        if (const float length = squared(normal); std::isnormal(length)) {
            quadric += glm::outerProduct(normal, normal * (weight / length));
            total += weight;
        }
    };
    for (const std::uint32_t number : fan) {
        const SampledMesh::Face& face = mesh_.faces[number];
        const glm::vec3 normal = area_vector(mesh_.points_of(face.corners));
        const float area = glm::length(normal);
        add_plane(normal, area);
        const std::size_t own = face.corner_at(place);
        for (const std::size_t step : {1U, 2U}) {
            const std::uint32_t other = face.corners[(own + step) % 3].place;
            if (std::ranges::count(candidates_, other, &Entry::second) == 0) {
                candidates_.emplace_back(0.0F, other);
            }
            // An edge is open, or a seam or a crease, unless a face that looks alike continues beyond it.
            const auto continues = [&](std::uint32_t next) {
                const SampledMesh::Face& beyond = mesh_.faces[next];
                return next != number && beyond.has(other) &&
                       beyond.corners[beyond.corner_at(place)].wedge == face.corners[own].wedge;
            };
            if (std::ranges::none_of(fan, continues)) {
                add_plane(glm::cross(mesh_.places[other] - point, normal), 0.3F * area);
            }
        }
    }
    if (const std::uint32_t partner = moves_[place].partner;
        partner != no_index && !mesh_.fans[partner].empty() &&
        std::ranges::count(candidates_, partner, &Entry::second) == 0) {
        candidates_.emplace_back(0.0F, partner);
    }
    for (auto& [estimate, other] : candidates_) {
        const glm::vec3 step = mesh_.places[other] - point;
        estimate = glm::dot(step, quadric * step) + 0.002F * total * squared(step);
    }
    std::ranges::sort(candidates_);
}

bool EdgeCollapser::evaluate(std::uint32_t place) {
    // The time for a place grows with the square of its fan, so a large fan waits until its neighbours have shrunk it.
    constexpr std::size_t most_faces = 64;
    constexpr std::size_t tried = 3;
    Move& move = moves_[place];
    move = {no_distance, no_index, false, move.partner};
    if (mesh_.fans[place].size() > most_faces) {
        return false;
    }
    list_candidates(place);
    trial_.start(place);
    bool is_held = false;
    for (std::size_t index = 0; index < candidates_.size() && index < (move.to == no_index ? 2 * tried : tried);
         ++index) {
        const float cost = trial_.cost(candidates_[index].second, move.cost);
        is_held = cost < move.cost;
        if (is_held) {
            move.cost = cost;
            move.to = candidates_[index].second;
        }
    }
    return is_held;
}

void EdgeCollapser::carry_out(std::uint32_t place) {
    const float cost = moves_[place].cost;
    const auto mark = [this](std::uint32_t other) {
        Move& move = moves_[other];
        if (!std::exchange(move.is_stale, true)) {
            move.cost =
                move.cost == no_distance ? moves_[queue_.empty() ? other : queue_.top().second].cost : move.cost;
            move.cost = move.cost == no_distance ? 0.0F : move.cost;
            queue_.emplace(move.cost, other);
        }
    };
    for (const std::uint32_t face : mesh_.fans[place]) {
        for (const Corner& corner : mesh_.faces[face].corners) {
            mark(corner.place);
        }
    }
    mark(moves_[place].to);
    dearest_ = std::max(dearest_, cost);
    trial_.commit();
    --moves_left_in_round_;
}

void EdgeCollapser::reduce(std::size_t triangles, std::size_t new_vertices) {
    trial_.set_new_vertices(mesh_.wedges.new_vertex_count(mesh_.corners()), new_vertices);
    // A round that runs out of moves before it has taken away a few faces in a hundred is the last.
    std::size_t faces_before_round = 2 * mesh_.face_count;
    while (mesh_.face_count > triangles) {
        const bool is_stuck = queue_.empty();
        if (is_stuck && 100 * mesh_.face_count >= 97 * faces_before_round) {
            break;
        }
        if (is_stuck || moves_left_in_round_ == 0) {
            begin_round(new_vertices);
            faces_before_round = mesh_.face_count;
            continue;
        }
        const auto [cost, place] = queue_.top();
        queue_.pop();
        Move& move = moves_[place];
        if (cost != move.cost || mesh_.fans[place].empty()) {
            continue;
        }
        bool is_held = false;
        if (move.is_stale || move.to == no_index || mesh_.fans[move.to].empty()) {
            is_held = evaluate(place);
            // A move that is nearly the cheapest is made at once, which saves measuring it again.
            constexpr float nearly = 1.4F;
            const float next = queue_.empty() ? no_distance : std::max(queue_.top().first, cost);
            if (move.to == no_index || move.cost > nearly * next) {
                if (move.to != no_index) {
                    queue_.emplace(move.cost, place);
                }
                continue;
            }
        } else {
            trial_.start(place);
        }
        // Faces beyond the fan may have changed without making the move stale.
        if (!is_held && trial_.cost(move.to, no_distance) > 2.0F * move.cost) {
            evaluate(place);
            if (move.to != no_index) {
                queue_.emplace(move.cost, place);
            }
            continue;
        }
        carry_out(place);
    }
    mesh_.choose_normals();
}

} // namespace kiln::pipeline
