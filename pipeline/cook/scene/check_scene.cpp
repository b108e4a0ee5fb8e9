#include <algorithm>
#include <cmath>

#include "cook/scene/prepare.hpp"
#include "format/morphs.hpp"

namespace kiln::pipeline {
namespace {

/// Products of three such numbers, as in a determinant, still fit a float.
constexpr double largest_number = 1e12;

template <int Size>
bool in_range(const glm::vec<Size, double>& vector) {
    return glm::all(glm::lessThanEqual(glm::abs(vector), glm::vec<Size, double>(largest_number)));
}

bool in_range(const glm::dmat4& matrix) {
    return in_range(matrix[0]) && in_range(matrix[1]) && in_range(matrix[2]) && in_range(matrix[3]);
}

bool in_range(const SourceTransform& transform) {
    return in_range(transform.translation) && in_range(transform.scale) &&
           std::abs(glm::length(transform.rotation) - 1.0) < 0.01;
}

bool in_range(const Aim& aim) {
    return in_range(glm::dvec3(aim.position)) && in_range(glm::dvec3(aim.forward)) && in_range(glm::dvec3(aim.up));
}

bool in_range(const ModelLight& light) {
    return in_range(light.aim) && in_range(glm::dvec4(light.color, light.intensity)) &&
           in_range(glm::dvec3(light.range, light.inner_angle, light.outer_angle));
}

/// A far plane may be any distance away.
bool in_range(const ModelCamera& camera) {
    return in_range(camera.aim) && std::isfinite(camera.far_distance) &&
           in_range(glm::dvec4(camera.field_of_view, camera.parallel_height, camera.aspect, camera.near_distance));
}

bool in_range(const SourceDelta& delta) {
    return in_range(delta.move);
}

bool in_range(const CurveKey& key) {
    return std::abs(key.value) <= largest_number;
}

template <class Values>
void require_in_range(const Values& values, std::string_view what, std::string_view name) {
    if (!std::all_of(values.begin(), values.end(), [](const auto& value) { return in_range(value); })) {
        fail(Code::NotANumber, "{} '{}' is not a number, or is beyond {:g}; repair it and export again", what, name,
             largest_number);
    }
}

} // namespace

void check_scene(const SourceScene& scene, const Limits& limits) {
    for (const SourceMesh& mesh : scene.meshes) {
        limits.triangles.check(mesh.triangle_count(), fmt::format("triangles in mesh '{}'", mesh.name));
        require_in_range(mesh.positions, "a position in mesh", mesh.name);
        std::size_t targets = 0;
        for (const SourceBlendShape& shape : mesh.shapes) {
            for (std::size_t target = 0; target < shape.targets.size(); ++target) {
                require_in_range(shape.targets[target].deltas, "a position in blend shape", shape.name);
                require_in_range(std::array{glm::dvec2(shape.weight, shape.share_of(target, shape.weight))},
                                 "the weight of blend shape", shape.name);
            }
            targets += shape.targets.size();
            constexpr std::uint64_t most_in_betweens = 256;
            Limit{"targets of a blend shape", most_in_betweens}.check(shape.targets.size(), "targets");
        }
        Limit{"morph targets in a mesh", format::max_morph_targets}.check(targets, "morph targets");
    }
    const std::vector<glm::dmat4> matrices = rest_matrices(scene);
    std::vector<std::size_t> depths;
    for (const SourceNode& node : scene.nodes) {
        require_in_range(std::array{node.transform}, "the transform of node", node.name);
        require_in_range(std::array{matrices[depths.size()]}, "the transform of node", node.name);
        require_in_range(node.lights, "a value of light", node.name);
        require_in_range(node.cameras, "a value of camera", node.name);
        require_in_range(node.skin.inverse_binds, "a bind matrix of node", node.name);
        if (node.skin.joints.size() > limits.joints.value) {
            limits.joints.check(node.skin.joints.size(), fmt::format("joints in the skin of '{}'", node.name));
        }
        // A node may have a helper above it, which the file does not have.
        depths.push_back((node.parent == no_index ? 0 : depths[node.parent]) +
                         (node.name.ends_with(helper_name("")) ? 0 : 1));
        limits.nesting.check(depths.back(), "nodes one inside another");
    }
    for (const SourceClip& clip : scene.clips) {
        for (const SourceTrack& track : clip.tracks) {
            require_in_range(track.frames, "a key of node", scene.nodes[track.node].name);
        }
        for (const SourceCurve& curve : clip.curves) {
            require_in_range(curve.keys, "a key of curve", curve.name);
        }
    }
}

} // namespace kiln::pipeline
