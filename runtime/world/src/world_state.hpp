#pragma once

#include <string>

#include "kiln/quadtree.hpp"
#include "kiln/world.hpp"
#include "portal_culler.hpp"
#include "terrain_chunks.hpp"

namespace kiln {

struct World::State {
    /// What is known of an instance, by its index.
    struct Member {
        std::uint32_t generation = 0;
        std::uint32_t layers = layers::solid;
        std::optional<std::uint32_t> placement;
        bool outdoors = true;
        /// The last collection that took it.
        std::uint64_t collection = 0;
        std::unique_ptr<Emitter> emitter;
    };

    struct Source {
        InstanceId id;
        bool goes_when_finished = false;
    };

    State(ResourceCache& own_cache, SceneSettings settings) : cache(own_cache), scene(own_cache, settings) {}

    /// A new one, if the index last had another instance.
    Member& member(InstanceId id);
    [[nodiscard]] InstanceId id_of(std::uint32_t index) const { return {index, members[index].generation}; }
    /// Brings the quadtree up to date with the scene.
    void catch_up();
    /// Fills `drawn_emitters`, after the list has been collected.
    void find_emitters(const View& view, bool through_portals, DrawList& list);

    ResourceCache& cache;
    Scene scene;
    Environment environment;

    std::optional<Level> level;
    std::string level_name;
    /// So that the cache counts them.
    Handle<Level> level_handle;
    Handle<Terrain> terrain_handle;
    std::vector<InstanceId> placements;

    std::optional<Terrain> terrain;
    std::shared_ptr<const Surface> ground = std::make_shared<const Surface>();
    std::optional<detail::TerrainChunks> chunks;

    std::vector<Member> members;
    Quadtree quadtree;
    detail::PortalCuller portal_culler;
    bool portal_culling = true;
    std::vector<Source> sources;
    std::vector<DrawnEmitter> drawn_emitters;
    std::uint64_t collection = 0;
    std::uint32_t effects = 0;

    std::vector<Error> collision_errors;
    /// The cache's revision when those were found.
    std::uint64_t collision_revision = 0;
    /// Whether the triangles that a query is visiting are those of a bounding box.
    bool visits_bounding_box = false;

    /// Room to work in.
    std::vector<std::uint32_t> found;
    std::vector<Quadtree::Crossing> crossings;
    std::vector<InstanceId> seen;
    std::vector<InstanceId> touched;
    Geometry geometry;
    std::vector<Collider> colliders;
    std::vector<glm::vec3> posed;
};

} // namespace kiln
