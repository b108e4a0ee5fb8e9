#pragma once

#include <span>
#include <vector>

#include "cook/lod/posed_mesh.hpp"
#include "source/source_scene.hpp"

namespace kiln::pipeline {

/// Poses in which a model will be seen, for making and measuring its LODs.
class ModelPoses {
public:
    /// Has only the rest pose.
    explicit ModelPoses(const SourceScene& scene)
        : scene_(scene), rest_(rest_matrices(scene)), moved_(scene.nodes.size()) {}
    /// Samples the scene's own clips and those of `others`, whose joints it finds by name. If no clip turns a skin's
    /// joints, it bends them instead.
    ModelPoses(const SourceScene& scene, std::span<const SourceScene> others);

    /// Returns the poses of a node's skin, the rest pose first. It is empty if the node has no skin.
    [[nodiscard]] std::vector<MeshPose> skin_poses(std::size_t node) const;
    /// Returns those of several nodes that share a mesh. Of very many nodes, it takes an even choice.
    [[nodiscard]] std::vector<MeshPose> skin_poses(std::span<const std::size_t> nodes) const;
    /// Returns each node's matrix in the model's space. Poses are numbered as by `skin_poses`, but 0 is not allowed.
    [[nodiscard]] std::vector<glm::dmat4> node_matrices(std::size_t pose) const {
        return {matrices_[pose - 1].begin(), matrices_[pose - 1].end()};
    }
    /// Returns a sample of the weights that the scene's clips give the blend shapes of a node's mesh.
    [[nodiscard]] std::vector<std::vector<float>> shape_mixes(std::uint32_t node) const;
    /// Returns the most that a node's mesh is enlarged in any pose, against the unit of its own errors.
    [[nodiscard]] double largest_scale_of(std::size_t node) const;

private:
    void add(std::span<const SourceTransform> transforms);
    void sample_clips(const SourceScene& source, std::span<const std::uint32_t> nodes, double samples_a_clip);
    [[nodiscard]] std::vector<bool> joints_of_unbent_skins() const;
    void bend_joints(const std::vector<bool>& joints);

    const SourceScene& scene_;
    std::vector<glm::dmat4> rest_;
    /// For each pose, each node's matrix in the model's space.
    std::vector<std::vector<glm::mat4x3>> matrices_;
    /// For each node, whether some clip turns it well away from its rest.
    std::vector<bool> moved_;
};

/// Returns for each node of `other` the node of `scene` that has its name, or else its bare name; or `no_index`.
[[nodiscard]] std::vector<std::uint32_t> pair_nodes(const SourceScene& other, const SourceScene& scene);

} // namespace kiln::pipeline
