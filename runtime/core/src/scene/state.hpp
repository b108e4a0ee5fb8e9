#pragma once

#include "scene/instances.hpp"
#include "scene/resource_loader.hpp"

namespace kiln {

struct Scene::State {
    State(ResourceCache& own_cache, SceneSettings own_settings)
        : cache(own_cache),
          settings(own_settings),
          looks(cache),
          bindings(cache),
          meshes(cache),
          textures(cache),
          revision(cache.revision()) {}

    void take_up_reloads();
    /// With reloads, with dynamic meshes, and with all that has moved.
    void catch_up();

    ResourceCache& cache;
    SceneSettings settings;
    detail::Looks looks;
    BindingCache bindings;
    detail::Instances instances;
    detail::ResourceLoader<Mesh> meshes;
    detail::ResourceLoader<Texture> textures;
    /// Meshes that do not fit their model, and have been reported.
    std::set<std::pair<const detail::Shape*, std::uint32_t>> mismatches;
    /// The meshes that `geometry` could not load, by the ids of their refs.
    std::unordered_map<std::uint32_t, Error> unloadable;
    Animator stale_animator{bindings, {}};
    std::vector<InstanceId> changes;
    std::uint64_t revision;
    /// Views may be collected side by side. It guards the two counts, `mismatches`, and catching up.
    std::mutex mutex;
    std::uint64_t collection = 0;
    std::size_t collecting = 0;
};

} // namespace kiln
