#include "verify/vertex_pairs.hpp"

#include <algorithm>
#include <numeric>

#include "cook/mesh/mesh_file.hpp"
#include "cook/model/artist_lods.hpp"
#include "kiln/pose.hpp"
#include "kiln/skinning.hpp"

#include "cook/mesh/indexed_mesh.hpp"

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

    const std::vector<glm::dvec3> source = source_points(rest_matrices(scene));
    const std::vector<glm::dvec3> cooked = cooked_points(model.rest_pose());
    const PointTree source_tree(source);
    const PointTree cooked_tree(cooked);
    for (std::size_t point = 0; point < source.size(); ++point) {
        error_at_rest_ = std::max(error_at_rest_, needed_[point] ? cooked_tree.distance_to(source[point]) : 0.0);
    }
    for (const glm::dvec3& point : cooked) {
        error_at_rest_ = std::max(error_at_rest_, source_tree.distance_to(point));
        if (!scene.clips.empty()) {
            double reach = allowed_;
            auto add = [this](std::uint32_t partner, double /*distance*/) { partners_.push_back(partner); };
            source_tree.search(point, reach, add);
            starts_.push_back(partners_.size());
        }
    }
}

std::vector<glm::dvec3> VertexPairs::source_points(const std::vector<glm::dmat4>& matrices) const {
    std::vector<glm::dvec3> points;
    points.reserve(needed_.size());
    for (const Drawn& drawn : drawn_) {
        const SourceNode& node = scene_.nodes[drawn.node];
        const SourceMesh& mesh = scene_.meshes[node.mesh];
        const std::vector<glm::dmat4> bones = mesh_matrices(scene_, drawn.node, matrices);
        // The weighted sum, and the sum of the weights.
        std::vector<glm::dvec4> sums(mesh.influences.empty() ? 0 : mesh.positions.size(), glm::dvec4(0.0));
        for (const Influence& influence : mesh.influences) {
            sums[influence.position] += bones[influence.joint] * glm::dvec4(mesh.positions[influence.position], 1.0) *
                                        std::max<double>(influence.weight, 0.0);
        }
        for (const std::uint32_t position : drawn.positions) {
            const bool skinned = !sums.empty() && sums[position].w > 0.0;
            points.push_back(skinned ? glm::dvec3(sums[position]) / sums[position].w
                                     : transform_point(matrices[drawn.node], mesh.positions[position]));
        }
    }
    return points;
}

std::vector<glm::dvec3> VertexPairs::cooked_points(std::span<const Transform> pose) const {
    std::vector<glm::mat4> matrices(pose.size());
    model_matrices(model_.parents(), pose, matrices);
    std::vector<glm::dvec3> points;
    const std::span<const Part> parts = model_.lod(0).parts;
    for (std::size_t number = 0; number < parts.size(); ++number) {
        const Part& part = parts[number];
        const Mesh& mesh = meshes_[part.mesh];
        std::vector<glm::vec3> positions(mesh.lod(part.mesh_lod).vertex_count);
        if (part.skin >= 0) {
            std::vector<glm::mat4> bones(mesh.joint_count());
            bone_matrices(model_.skin(static_cast<std::size_t>(part.skin)), matrices, bones);
            skin_vertices(mesh, bones, {positions});
        } else {
            const VertexStream stream = *mesh.find_stream(Attribute::Position);
            for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
                positions[vertex] = matrices[part.node] * glm::vec4(glm::vec3(stream[vertex]), 1.0F);
            }
        }
        for (const std::uint32_t vertex : used_[number]) {
            points.push_back(model_.origin() + glm::dvec3(positions[vertex]));
        }
    }
    return points;
}

double VertexPairs::error(const std::vector<glm::dmat4>& source_matrices, std::span<const Transform> pose) const {
    const std::vector<glm::dvec3> source = source_points(source_matrices);
    const std::vector<glm::dvec3> cooked = cooked_points(pose);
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
