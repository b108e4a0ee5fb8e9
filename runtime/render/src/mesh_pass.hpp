#pragma once

#include "layout.hpp"
#include "prepared_view.hpp"

namespace kiln::render {

/// Draws views mesh by mesh, so that each mesh that is not resident is sent once for them all.
class MeshPass {
public:
    explicit MeshPass(Device& device);

    /// Draws all that is not blended.
    void draw_solid(std::span<const PreparedView> views);
    /// Then, of a pass with one view, the rest from far to near.
    void draw_blended(const Camera& camera);

private:
    /// One slot of some copies of a batch.
    struct Draw {
        const PreparedView* view = nullptr;
        const DrawBatch* batch = nullptr;
        const PreparedMaterial* material = nullptr;
        IndexRange range;
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        /// Its place as it was gathered, which settles ties whatever is resident.
        std::uint32_t number = 0;
        /// Of the bones and morph weights, if it is deformed on the CPU.
        Hash pose;
        /// Whether any of its mesh is blended in this pass.
        bool mesh_blends = false;
        std::uint32_t layout = 0;
        Slice indices;
    };

    struct BlendedCopy {
        float distance = 0.0F;
        std::uint32_t copy = 0;
        const Draw* draw = nullptr;
    };

    struct Copies {
        Slice matrices;
        Slice firsts;
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    /// What the last draw left bound.
    struct Bound {
        const PreparedView* view = nullptr;
        const PreparedMaterial* material = nullptr;
        std::optional<std::uint32_t> layout;
        std::optional<Variant> variant;
        Slice matrices;
    };

    void gather(const PreparedView& view);
    [[nodiscard]] std::span<Draw> draws_of_next_mesh(std::size_t start);
    [[nodiscard]] bool is_deformed_here(const DrawBatch& batch) const;
    void place_geometry(std::span<Draw> draws);
    void place_poses(std::span<Draw> draws, Attributes wanted);
    void bind(const Draw& draw, const Copies& copies);
    void submit(const Draw& draw, const Copies& copies);
    void call(const Draw& draw, const Variant& variant, std::uint32_t first, std::uint32_t count);

    Device& device_;
    VertexArray vertex_array_ = make_vertex_array();
    std::vector<Draw> draws_;
    std::vector<Layout> layouts_;
    std::vector<BlendedCopy> blended_;
    Bound bound_;
};

} // namespace kiln::render
