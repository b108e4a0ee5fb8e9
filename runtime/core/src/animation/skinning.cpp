#include "kiln/skinning.hpp"

#include <algorithm>

#include "base/preconditions.hpp"
#include "format/dual_quaternions.hpp"
#include "format/morphs.hpp"
#include "kernels.hpp"

namespace kiln {
namespace {

void morph(const SkinStreams& streams, const MorphTargets& targets, std::span<const float> weights,
           const SkinnedVertices& output) {
    const bool has_tangents = !streams.tangents.data.empty() && !output.tangents.empty();
    for (std::size_t vertex = 0; vertex < output.positions.size(); ++vertex) {
        glm::vec3 move(0.0F);
        glm::vec3 change(0.0F);
        for (std::uint32_t at = weights.empty() ? 0 : targets.starts[vertex];
             !weights.empty() && at < targets.starts[vertex + 1]; ++at) {
            if (const MorphDelta& delta = targets.deltas[at]; weights[delta.target] != 0.0F) {
                move += delta.move() * weights[delta.target];
                change += delta.normal() * weights[delta.target];
            }
        }
        output.positions[vertex] = glm::vec3(streams.positions[vertex]) + move * targets.step;
        if (output.normals.empty() && !has_tangents) {
            continue;
        }
        const glm::vec3 stored(streams.normals[vertex]);
        const float squared = glm::dot(stored + change, stored + change);
        const glm::vec3 normal = std::isnormal(squared) ? (stored + change) / std::sqrt(squared) : stored;
        if (!output.normals.empty()) {
            output.normals[vertex] = normal;
        }
        if (has_tangents) {
            const glm::vec4 tangent = streams.tangents[vertex];
            const glm::vec3 across = glm::vec3(tangent) - normal * glm::dot(normal, glm::vec3(tangent));
            const bool turns = change != glm::vec3(0.0F) && std::isnormal(glm::dot(across, across));
            output.tangents[vertex] = turns ? glm::vec4(glm::normalize(across), tangent.w) : tangent;
        }
    }
}

/// Makes the streams read what has been written to `output`.
void read_back(const SkinnedVertices& output, SkinStreams& streams) {
    const auto stream_of = [](auto values, VertexFormat format) {
        return VertexStream{.format = format, .stride = size_of(format), .data = std::as_bytes(values)};
    };
    streams.positions = stream_of(output.positions, VertexFormat::Float32x3);
    streams.normals = stream_of(output.normals, VertexFormat::Float32x3);
    if (!streams.tangents.data.empty()) {
        streams.tangents = stream_of(output.tangents, VertexFormat::Float32x4);
    }
}

void skin_with_dual_quaternions(const SkinStreams& streams, std::span<const glm::mat4> bones,
                                const SkinnedVertices& output) {
    // Bones past these are converted each time that they are used.
    std::array<format::DualQuaternionBone, 256> converted;
    for (std::size_t joint = 0; joint < std::min(bones.size(), converted.size()); ++joint) {
        converted[joint] = format::to_dual_quaternion(bones[joint]);
    }
    for (std::size_t vertex = 0; vertex < output.positions.size(); ++vertex) {
        const float share = streams.dual_quaternion[vertex].x;
        glm::mat4x3 linear(0.0F);
        format::DualQuaternionBlend blend;
        for (std::size_t half = 0; half < streams.halves; ++half) {
            const glm::uvec4 joints(streams.joints[half][vertex]);
            const glm::vec4 weights = streams.weights[half][vertex];
            for (int place = 0; place < 4 && weights[place] > 0.0F; ++place) {
                const std::size_t joint = joints[place];
                linear += glm::mat4x3(bones[joint]) * weights[place];
                if (share > 0.0F) {
                    blend.add(joint < converted.size() ? converted[joint] : format::to_dual_quaternion(bones[joint]),
                              weights[place]);
                }
            }
        }
        move_vertex(streams, glm::mat4(blend.mixed_with(linear, share)), vertex, output);
    }
}

} // namespace

void morph_weights(std::span<const ShapeTarget> targets, std::span<const float> shape_weights,
                   std::span<float> weights) {
    const auto has_weight = [&](const ShapeTarget& target) { return target.shape < shape_weights.size(); };
    if (!KILN_EXPECTS(weights.size() >= targets.size()) || !KILN_EXPECTS(std::ranges::all_of(targets, has_weight))) {
        return;
    }
    for (std::size_t first = 0, end = 0; first < targets.size(); first = end) {
        while (end < targets.size() && targets[end].shape == targets[first].shape) {
            ++end;
        }
        const auto full_weight_of = [&](std::size_t index) { return targets[first + index].full_weight; };
        for (std::size_t own = first; own < end; ++own) {
            weights[own] =
                format::target_share(full_weight_of, end - first, own - first, shape_weights[targets[own].shape]) -
                targets[own].baked;
        }
    }
}

void bone_matrices(const Skin& skin, std::span<const glm::mat4> node_matrices, std::span<glm::mat4> bones) {
    std::size_t nodes_needed = 0;
    for (const std::size_t node : skin.joints) {
        nodes_needed = std::max(nodes_needed, node + 1);
    }
    if (!KILN_EXPECTS(bones.size() >= skin.joints.size()) || !KILN_EXPECTS(node_matrices.size() >= nodes_needed) ||
        !KILN_EXPECTS(skin.inverse_binds.size() >= skin.joints.size())) {
        return;
    }
    for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
        bones[joint] = node_matrices[skin.joints[joint]] * skin.inverse_binds[joint];
    }
}

void deform_vertices(const Mesh& mesh, const Deformation& deformation, const SkinnedVertices& output) {
    const auto& [bones, all_weights] = deformation;
    const MorphTargets targets = mesh.morph_targets();
    if (!KILN_EXPECTS(bones.empty() || (mesh.joint_count() > 0 && bones.size() >= mesh.joint_count())) ||
        !KILN_EXPECTS(all_weights.empty() || all_weights.size() >= targets.count) ||
        !KILN_EXPECTS(output.positions.size() <= mesh.vertex_count()) ||
        !KILN_EXPECTS(output.normals.empty() || output.normals.size() >= output.positions.size()) ||
        !KILN_EXPECTS(output.tangents.empty() || output.tangents.size() >= output.positions.size()) ||
        output.positions.empty()) {
        return;
    }
    const std::span<const float> weights = all_weights.first(all_weights.empty() ? 0 : targets.count);
    const bool morphs = std::ranges::any_of(weights, [](float weight) { return weight != 0.0F; });
    SkinStreams streams(mesh);
    if (morphs || bones.empty()) {
        morph(streams, targets, weights.first(morphs ? weights.size() : 0), output);
        read_back(output, streams);
    }
    if (bones.empty()) {
        return;
    }
    if (!streams.dual_quaternion.data.empty()) {
        skin_with_dual_quaternions(streams, bones, output);
        return;
    }
    // The fast kernel reads a float past each position, which a mesh file has and the caller's span may not.
    const std::size_t fast = output.positions.size() - (morphs ? 1 : 0);
    best_kernels().skin(streams, bones, {output.positions.first(fast), output.normals, output.tangents}, 0);
    portable_kernels.skin(streams, bones, output, fast);
}

Result<void> deform_vertices(const Mesh& mesh, const Deformation& deformation, DynamicMesh& output) {
    // Its counts are read from the spans, since `mesh()` would find its bounds for nothing.
    const SkinnedVertices vertices{output.edit_positions(), output.edit_normals(), output.edit_tangents()};
    const auto& [bones, weights] = deformation;
    if ((!bones.empty() && (mesh.joint_count() == 0 || bones.size() < mesh.joint_count())) ||
        (!weights.empty() && weights.size() < mesh.morph_targets().count) ||
        vertices.positions.size() > mesh.vertex_count()) {
        return tl::unexpected(Error{ErrorCode::Mismatch, mesh.file().name(),
                                    "the bones or the weights do not fit it, or the dynamic mesh is no copy of it"});
    }
    deform_vertices(mesh, deformation, vertices);
    return {};
}

void skin_vertices(const Mesh& mesh, std::span<const glm::mat4> bones, const SkinnedVertices& output) {
    if (KILN_EXPECTS(mesh.joint_count() > 0) && KILN_EXPECTS(bones.size() >= mesh.joint_count())) {
        deform_vertices(mesh, {bones}, output);
    }
}

Result<void> skin_vertices(const Mesh& mesh, std::span<const glm::mat4> bones, DynamicMesh& output) {
    return bones.empty() ? tl::unexpected(Error{ErrorCode::Mismatch, mesh.file().name(), "there are no bones for it"})
                         : deform_vertices(mesh, {bones}, output);
}

} // namespace kiln
