// A LOD's error changes only where a joint is scaled, or two joints of the same triangles move against each other. The
// poses are a farthest-point sample of those motions (Gonzalez, "Clustering to Minimize the Maximum Intercluster
// Distance", 1985).

#include "cook/lod/pose_choice.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "cook/lod/closest_point.hpp"

namespace kiln::pipeline {
namespace {

/// Two joints by the source's numbers, and a box around the triangles where they meet. A joint also pairs with itself.
using JointPair = std::pair<std::pair<std::uint32_t, std::uint32_t>, Box>;

std::vector<JointPair> joint_pairs(const IndexedMesh& mesh, std::span<const std::uint32_t> indices) {
    constexpr std::size_t most_pairs = 256;
    constexpr int least_weight = whole_weight / 8;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Box> boxes;
    for (std::size_t corner = 0; corner < indices.size(); ++corner) {
        const std::uint32_t vertex = indices[corner];
        const std::uint32_t own = mesh.source_joints[mesh.skins[vertex].joints[0]];
        const VertexSkin& next = mesh.skins[indices[corner % 3 == 2 ? corner - 2 : corner + 1]];
        for (std::size_t place = 0; place < 3 && (place == 0 || next.weights[place] >= least_weight); ++place) {
            boxes[std::minmax(own, mesh.source_joints[next.joints[place]])].add(mesh.positions[vertex]);
        }
    }
    std::vector<JointPair> pairs(boxes.begin(), boxes.end());
    std::ranges::stable_sort(pairs, std::greater(), [](const JointPair& pair) { return longest_side(pair.second); });
    pairs.resize(std::min(pairs.size(), most_pairs));
    return pairs;
}

/// Returns where a tetrahedron in the pair's box is, as the second joint moves it and the first one sees it. For a
/// single joint, it returns the tetrahedron's size.
FourPoints relative_motion(const JointPair& pair, const MeshPose& pose) {
    const glm::mat4x3& one = pose.bones[pair.first.first];
    const glm::mat4x3& other = pose.bones[pair.first.second];
    const glm::mat3 back = glm::transpose(glm::mat3(one)) / std::max(glm::length(one[0]), 1e-6F);
    FourPoints points;
    std::size_t lane = 0;
    for (const unsigned corner : {0U, 3U, 5U, 6U}) {
        const glm::vec4 point(pair.second.corner(corner), 1.0F);
        const glm::vec3 radius = glm::vec3(point) - (pair.second.min + pair.second.max) / 2.0F;
        points.set(lane++, &one == &other ? glm::vec3(glm::length(glm::mat3(one) * radius))
                                          : back * (other * point - one * point));
    }
    return points;
}

} // namespace

std::vector<std::size_t> choose_poses(const IndexedMesh& mesh, std::span<const std::uint32_t> indices,
                                      std::span<const MeshPose> candidates) {
    constexpr std::size_t most_posed_triangles = 1'500'000;
    const std::size_t wanted = std::clamp<std::size_t>(most_posed_triangles / (indices.size() / 3), 6, 32);
    const std::vector<JointPair> pairs = joint_pairs(mesh, indices);
    std::vector<FourPoints> motions;
    for (const MeshPose& pose : candidates) {
        for (const JointPair& pair : pairs) {
            motions.push_back(relative_motion(pair, pose));
        }
    }
    const float negligible = 1e-4F * longest_side(bounds_of(mesh.positions));
    // For each candidate and pair, the squared distance to the nearest chosen pose.
    std::vector<float> gaps(motions.size(), no_distance);
    std::vector<std::size_t> chosen;
    for (std::size_t next = 0; chosen.size() < wanted;) {
        chosen.push_back(next);
        const std::size_t last = next;
        float widest = negligible * negligible;
        for (std::size_t candidate = 0; candidate < candidates.size(); ++candidate) {
            float sum = 0.0F;
            for (std::size_t pair = 0, index = candidate * pairs.size(); pair < pairs.size(); ++pair, ++index) {
                const FourPoints apart = motions[index] - motions[last * pairs.size() + pair];
                gaps[index] = std::min(gaps[index], sum_of(dot(apart, apart)));
                sum += gaps[index];
            }
            next = sum > widest ? candidate : next;
            widest = std::max(widest, sum);
        }
        if (next == last) {
            break;
        }
    }
    return chosen;
}

} // namespace kiln::pipeline
