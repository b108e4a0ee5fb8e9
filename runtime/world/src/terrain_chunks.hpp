#pragma once

#include <vector>

#include "height_field.hpp"
#include "kiln/scene.hpp"

namespace kiln::detail {

/// A terrain as instances of a scene. A chunk's mesh is made when it is first seen, and used for another when it has
/// not been for a while, so memory follows the view and not the terrain's size.
class TerrainChunks {
public:
    TerrainChunks(Scene& scene, const Terrain& terrain, std::shared_ptr<const Surface> surface);

    /// The parent of them all.
    [[nodiscard]] InstanceId group() const { return group_; }

    /// Covers the terrain with chunks that are each within the scene's error in pixels. Neighbours are at most a tier
    /// apart.
    void choose(Scene& scene, const Terrain& terrain, const View& view);
    [[nodiscard]] std::span<const ChunkId> chosen() const { return chosen_; }

    /// Of one of those. Its edges leave out the vertices that a coarser neighbour lacks, so that there is no crack.
    [[nodiscard]] InstanceId instance(Scene& scene, const Terrain& terrain, ChunkId id);

    void forget(const Terrain& terrain, const Region& changed);

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Slot {
        DynamicMesh mesh;
        InstanceId instance;
        ChunkId chunk;
        bool has_vertices = false;
        /// A bit for each edge with a coarser neighbour, as the indices have it.
        std::uint32_t seams = none;
        std::uint64_t round = 0;
    };

    struct Note {
        std::uint32_t slot = none;
        /// The last round in which it gave way to its children.
        std::uint64_t split = 0;
    };

    void refine(const Terrain& terrain, const View& view, const SceneSettings& settings, ChunkId id);
    void split(const HeightField& field, ChunkId id);
    void gather(const HeightField& field, ChunkId id);
    [[nodiscard]] std::uint32_t seams_of(const HeightField& field, ChunkId id) const;
    [[nodiscard]] std::uint32_t free_slot(Scene& scene, const HeightField& field);
    void write_indices(const HeightField& field, Slot& slot);

    std::shared_ptr<const Surface> surface_;
    InstanceId group_;
    /// By a chunk's number.
    std::vector<Note> notes_;
    std::vector<Slot> slots_;
    std::vector<ChunkId> chosen_;
    std::vector<std::uint32_t> indices_;
    std::uint64_t round_ = 1;
    /// The last round in which no slot could be used again.
    std::uint64_t exhausted_ = 0;
};

} // namespace kiln::detail
