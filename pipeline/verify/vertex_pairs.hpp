#pragma once

#include <map>
#include <span>
#include <vector>

#include "export/posing.hpp"
#include "source/source_scene.hpp"

namespace kiln::pipeline {

/// Whether any face has an area.
[[nodiscard]] bool has_surface(const SourceScene& scene);

/// A source scene at one time.
struct SourceState {
    /// For each node.
    std::vector<glm::dmat4> matrices;
    /// By node and name, the weights of the blend shapes that do not have their saved ones.
    std::map<std::pair<std::uint32_t, std::string_view>, double> weights;
};

/// Pairs the vertices of a source with those of its cooked model's finest LOD by where they are at rest, so that
/// nothing of how they were welded, merged, ordered or recentred is taken on trust. All that it is given must outlive
/// it.
class VertexPairs {
public:
    /// `precision` is the setting that the meshes were cooked with.
    VertexPairs(const SourceScene& scene, const Model& model, std::span<const Mesh> meshes, double precision);

    /// Metres: the precision, and the rounding of floats at the model's size.
    [[nodiscard]] double allowed() const { return allowed_; }
    /// The farthest that a vertex of either is from all of the other's; infinite if that is far.
    [[nodiscard]] double error_at_rest() const { return error_at_rest_; }
    /// The same at one time of a clip. Thread-safe.
    [[nodiscard]] double error(const SourceState& source_state, const ModelState& state) const;
    /// The same with each blend shape in turn at 0 and at each of its targets. Fails if the model lacks one.
    [[nodiscard]] double error_under_shapes() const;

private:
    /// The positions that a node's faces use.
    struct Drawn {
        std::uint32_t node = 0;
        std::vector<std::uint32_t> positions;
    };

    [[nodiscard]] std::vector<glm::dvec3> source_points(const SourceState& state) const;
    [[nodiscard]] std::vector<glm::dvec3> cooked_points(const ModelState& state) const;

    const SourceScene& scene_;
    const Model& model_;
    std::span<const Mesh> meshes_;
    std::vector<Drawn> drawn_;
    /// For each part of the finest LOD, the vertices that its triangles use.
    std::vector<std::vector<std::uint32_t>> used_;
    /// Whether each source point is a corner of a face that cooking must keep.
    std::vector<bool> needed_;
    /// Source points that are with a cooked one at rest. Points that meet there may part in a pose, so there can be
    /// several; `starts_` has where each cooked one's begin.
    std::vector<std::uint32_t> partners_;
    std::vector<std::size_t> starts_ = {0};
    double allowed_ = 0.0;
    double error_at_rest_ = 0.0;
};

} // namespace kiln::pipeline
