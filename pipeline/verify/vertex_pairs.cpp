#include "verify/vertex_pairs.hpp"

#include <algorithm>
#include <numeric>

#include "cook/mesh/mesh_file.hpp"
#include "cook/model/artist_lods.hpp"
#include "format/dual_quaternions.hpp"
#include "kiln/pose.hpp"

namespace kiln::pipeline {
namespace {

constexpr double unmatched = std::numeric_limits<double>::infinity();

/// Points, split in halves along their longest side again and again.
class PointTree {
public:
    explicit PointTree(const std::vector<glm::dvec3>& points)
        : points_(points), order_(points.size()), axes_(points.size()) {
        std::iota(order_.begin(), order_.end(), 0);
        split(0, order_.size());
    }

    /// Calls `visit(point, distance)` for those within `reach`, which it may shorten meanwhile.
    template <class Visit>
    void search(const glm::dvec3& centre, double& reach, Visit& visit, std::size_t first = 0,
                std::size_t end = SIZE_MAX) const {
        end = std::min(end, order_.size());
        if (first >= end) {
            return;
        }
        const std::size_t middle = (first + end) / 2;
        const glm::dvec3& point = points_[order_[middle]];
        if (const double distance = glm::distance(point, centre); distance <= reach) {
            visit(order_[middle], distance);
        }
        const double beyond = centre[axes_[middle]] - point[axes_[middle]];
        for (const bool upper : {beyond > 0.0, beyond <= 0.0}) {
            if (upper == (beyond > 0.0) || std::abs(beyond) < reach) {
                search(centre, reach, visit, upper ? middle + 1 : first, upper ? end : middle);
            }
        }
    }

    [[nodiscard]] double distance_to(const glm::dvec3& centre) const {
        double reach = unmatched;
        auto shorten = [&reach](std::uint32_t /*point*/, double distance) { reach = distance; };
        search(centre, reach, shorten);
        return reach;
    }

private:
    void split(std::size_t first, std::size_t end) {
        if (end - first < 2) {
            return;
        }
        const std::span<std::uint32_t> part = std::span(order_).subspan(first, end - first);
        glm::dvec3 low = points_[part.front()];
        glm::dvec3 high = low;
        for (const std::uint32_t point : part) {
            low = glm::min(low, points_[point]);
            high = glm::max(high, points_[point]);
        }
        const int axis = longest_axis({glm::vec3(0.0F), high - low});
        const std::size_t middle = (first + end) / 2;
        std::nth_element(
            part.begin(), part.begin() + static_cast<std::ptrdiff_t>(middle - first), part.end(),
            [&](std::uint32_t left, std::uint32_t right) { return points_[left][axis] < points_[right][axis]; });
        axes_[middle] = static_cast<std::uint8_t>(axis);
        split(first, middle);
        split(middle + 1, end);
    }

    const std::vector<glm::dvec3>& points_;
    std::vector<std::uint32_t> order_;
    std::vector<std::uint8_t> axes_;
};

/// For each position: 0 if no face uses it, 2 if it is a true corner of a face with an area, else 1.
std::vector<std::uint8_t> position_uses(const SourceMesh& mesh) {
    constexpr double least_sine = 1e-3;
    std::vector<std::uint8_t> uses(mesh.positions.size());
    for (std::size_t face = 0; face < mesh.face_count(); ++face) {
        const auto corners = std::span(mesh.corners)
                                 .subspan(mesh.face_starts[face], mesh.face_starts[face + 1] - mesh.face_starts[face]);
        for (std::size_t corner = 0; corner < corners.size(); ++corner) {
            const glm::dvec3& own = mesh.positions[corners[corner]];
            const glm::dvec3 before = mesh.positions[corners[(corner + corners.size() - 1) % corners.size()]] - own;
            const glm::dvec3 after = mesh.positions[corners[(corner + 1) % corners.size()]] - own;
            const bool bends = glm::length(glm::cross(before, after)) >
                               least_sine * std::max(glm::dot(before, before), glm::dot(after, after));
            uses[corners[corner]] = std::max<std::uint8_t>(uses[corners[corner]], bends ? 2 : 1);
        }
    }
    return uses;
}

std::vector<glm::dvec3> morphed_positions(const SourceMesh& mesh, std::uint32_t node, const SourceState& state) {
    std::vector<glm::dvec3> positions = mesh.positions;
    for (const SourceBlendShape& shape : mesh.shapes) {
        const auto given = state.weights.find({node, shape.name});
        const float weight = given == state.weights.end() ? shape.weight : static_cast<float>(given->second);
        for (std::size_t target = 0; target < shape.targets.size(); ++target) {
            const double share = shape.share_of(target, weight);
            for (const SourceDelta& delta : std::span(shape.targets[target].deltas)
                                                .first(share == 0.0 ? 0 : shape.targets[target].deltas.size())) {
                positions[delta.position] += delta.move * share;
            }
        }
    }
    return positions;
}

/// Returns where dual quaternions take each position, or nothing if the mesh is skinned linearly.
std::vector<glm::dvec3> by_dual_quaternions(const SourceMesh& mesh, std::vector<glm::dvec3> positions,
                                            std::span<const glm::dmat4> bones, std::span<const glm::dvec4> sums) {
    std::vector<Influence> influences = mesh.influences;
    std::ranges::stable_sort(influences, std::greater(), &Influence::weight);
    std::vector<format::DualQuaternionBlend> blends(positions.size());
    for (const Influence& one : influences) {
        if (one.weight > 0.0F) {
            blends[one.position].add(format::to_dual_quaternion(glm::mat4(bones[one.joint])),
                                     static_cast<float>(one.weight / sums[one.position].w));
        }
    }
    for (std::size_t position = 0; position < positions.size(); ++position) {
        positions[position] = transform_point(glm::mat4(blends[position].mixed_with({}, 1.0F)), positions[position]);
    }
    return positions;
}

} // namespace

bool has_surface(const SourceScene& scene) {
    return std::any_of(scene.nodes.begin(), scene.nodes.end(), [&scene](const SourceNode& node) {
        const std::vector<std::uint8_t> uses =
            node.mesh == no_index ? std::vector<std::uint8_t>() : position_uses(scene.meshes[node.mesh]);
        return std::find(uses.begin(), uses.end(), 2) != uses.end();
    });
}

VertexPairs::VertexPairs(const SourceScene& scene, const Model& model, std::span<const Mesh> meshes, double precision)
    : scene_(scene), model_(model), meshes_(meshes) {
    std::vector<bool> coarser(scene.nodes.size());
    for (const LodGroup& group : find_artist_lods(scene)) {
        for (const std::vector<std::uint32_t>& nodes : std::span(group.lods).subspan(1)) {
            std::for_each(nodes.begin(), nodes.end(), [&](std::uint32_t node) { coarser[node] = true; });
        }
    }
    for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
        if (scene.nodes[node].mesh != no_index && !coarser[node]) {
            Drawn& drawn = drawn_.emplace_back(Drawn{node});
            const std::vector<std::uint8_t> uses = position_uses(scene.meshes[scene.nodes[node].mesh]);
            for (std::uint32_t position = 0; position < uses.size(); ++position) {
                if (uses[position] > 0) {
                    drawn.positions.push_back(position);
                    needed_.push_back(uses[position] > 1);
                }
            }
        }
    }
    used_.reserve(model.lod(0).parts.size());
    for (const Part& part : model.lod(0).parts) {
        used_.push_back(used_vertices(meshes[part.mesh], part.mesh_lod));
    }
    constexpr double float_rounding = 1e-6;
    allowed_ =
        precision + float_rounding * glm::length(glm::max(glm::abs(model.bounds().min), glm::abs(model.bounds().max)));

    const std::vector<glm::dvec3> source = source_points({rest_matrices(scene)});
    const std::vector<glm::dvec3> cooked = cooked_points(ModelState(model));
    const PointTree source_tree(source);
    const PointTree cooked_tree(cooked);
    for (std::size_t point = 0; point < source.size(); ++point) {
        error_at_rest_ = std::max(error_at_rest_, needed_[point] ? cooked_tree.distance_to(source[point]) : 0.0);
    }
    for (const glm::dvec3& point : cooked) {
        error_at_rest_ = std::max(error_at_rest_, source_tree.distance_to(point));
        if (!scene.clips.empty() || model.blend_shape_count() > 0) {
            double reach = allowed_;
            auto add = [this](std::uint32_t partner, double /*distance*/) { partners_.push_back(partner); };
            source_tree.search(point, reach, add);
            starts_.push_back(partners_.size());
        }
    }
}

std::vector<glm::dvec3> VertexPairs::source_points(const SourceState& state) const {
    const std::vector<glm::dmat4>& matrices = state.matrices;
    std::vector<glm::dvec3> points;
    points.reserve(needed_.size());
    for (const Drawn& drawn : drawn_) {
        const SourceNode& node = scene_.nodes[drawn.node];
        const SourceMesh& mesh = scene_.meshes[node.mesh];
        const std::vector<glm::dmat4> bones = mesh_matrices(scene_, drawn.node, matrices);
        const std::vector<glm::dvec3> positions = morphed_positions(mesh, drawn.node, state);
        // The weighted sum, and the sum of the weights.
        std::vector<glm::dvec4> sums(mesh.influences.empty() ? 0 : mesh.positions.size(), glm::dvec4(0.0));
        for (const Influence& influence : mesh.influences) {
            sums[influence.position] += bones[influence.joint] * glm::dvec4(positions[influence.position], 1.0) *
                                        std::max<double>(influence.weight, 0.0);
        }
        const std::vector<glm::dvec3> swung = sums.empty() || mesh.dual_quaternion_shares.empty()
                                                  ? std::vector<glm::dvec3>()
                                                  : by_dual_quaternions(mesh, positions, bones, sums);
        for (const std::uint32_t position : drawn.positions) {
            const bool skinned = !sums.empty() && sums[position].w > 0.0;
            points.push_back(skinned ? glm::dvec3(sums[position]) / sums[position].w
                                     : transform_point(matrices[drawn.node], positions[position]));
            if (skinned && !swung.empty()) {
                points.back() = glm::mix(points.back(), swung[position], double{mesh.dual_quaternion_shares[position]});
            }
        }
    }
    return points;
}

std::vector<glm::dvec3> VertexPairs::cooked_points(const ModelState& state) const {
    std::vector<glm::mat4> matrices(state.pose.size());
    model_matrices(model_.parents(), state.pose, matrices);
    std::vector<glm::dvec3> points;
    const std::span<const Part> parts = model_.lod(0).parts;
    for (std::size_t number = 0; number < parts.size(); ++number) {
        const Part& part = parts[number];
        const Mesh& mesh = meshes_[part.mesh];
        std::vector<glm::vec3> positions(mesh.lod(part.mesh_lod).vertex_count);
        deform_part(model_, part, mesh, matrices, state.shape_weights, {positions});
        const glm::mat4 matrix = part.skin >= 0 ? glm::mat4(1.0F) : matrices[part.node];
        for (const std::uint32_t vertex : used_[number]) {
            points.push_back(model_.origin() + glm::dvec3(matrix * glm::vec4(positions[vertex], 1.0F)));
        }
    }
    return points;
}

double VertexPairs::error_under_shapes() const {
    // Shapes of one name are moved together, since cooking may have renamed their nodes.
    std::set<std::pair<std::string_view, float>> stops;
    const ModelState saved(model_);
    std::multimap<std::string_view, std::size_t> cooked;
    for (std::size_t shape = 0; shape < saved.shape_weights.size(); ++shape) {
        cooked.emplace(model_.blend_shape(shape).name, shape);
    }
    for (const Drawn& drawn : drawn_) {
        for (const SourceBlendShape& shape : scene_.meshes[scene_.nodes[drawn.node].mesh].shapes) {
            if (!drawn.positions.empty() && !cooked.contains(shape.name)) {
                fail(Code::SourceMismatch, "{} lacks the blend shape '{}'; build it again", model_.file().name(),
                     shape.name);
            }
            stops.emplace(shape.name, shape.weight == 0.0F ? shape.targets[0].full_weight : 0.0F);
            for (const SourceMorphTarget& target : shape.targets) {
                stops.emplace(shape.name, target.full_weight);
            }
        }
    }
    double worst = 0.0;
    for (const auto& [name, weight] : stops) {
        SourceState source{rest_matrices(scene_)};
        ModelState state = saved;
        for (const Drawn& drawn : drawn_) {
            source.weights[{drawn.node, name}] = weight;
        }
        for (auto [entry, end] = cooked.equal_range(name); entry != end; ++entry) {
            state.shape_weights[entry->second] = weight;
        }
        worst = std::max(worst, error(source, state));
    }
    return worst;
}

double VertexPairs::error(const SourceState& source_state, const ModelState& state) const {
    const std::vector<glm::dvec3> source = source_points(source_state);
    const std::vector<glm::dvec3> cooked = cooked_points(state);
    std::vector<double> nearest(source.size(), unmatched);
    double worst = 0.0;
    for (std::size_t point = 0; point < cooked.size(); ++point) {
        double least = unmatched;
        for (const std::uint32_t partner :
             std::span(partners_).subspan(starts_[point], starts_[point + 1] - starts_[point])) {
            const double distance = glm::distance(cooked[point], source[partner]);
            least = std::min(least, distance);
            nearest[partner] = std::min(nearest[partner], distance);
        }
        worst = std::max(worst, least);
    }
    for (std::size_t point = 0; point < source.size(); ++point) {
        worst = std::max(worst, needed_[point] ? nearest[point] : 0.0);
    }
    return worst;
}

} // namespace kiln::pipeline
