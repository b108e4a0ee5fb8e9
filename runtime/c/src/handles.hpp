#pragma once

// The objects behind the C API's opaque pointers. A view, such as a `kiln_mesh`, is the C++ object itself.

#include <variant>

#include "boundary.hpp"
#include "kiln/scene.hpp"

namespace kiln::c {

/// A cache with the mounts that it reads.
struct SharedCache {
    SharedCache(std::shared_ptr<Mounts> files, std::uint64_t budget)
        : mounts(std::move(files)), cache(*mounts, {budget}) {}

    std::shared_ptr<Mounts> mounts;
    ResourceCache cache;
};

} // namespace kiln::c

struct kiln_mounts {
    std::shared_ptr<kiln::Mounts> mounts;
};

struct kiln_cache {
    std::shared_ptr<kiln::c::SharedCache> shared;
};

struct kiln_resource {
    std::shared_ptr<kiln::c::SharedCache> shared;
    std::variant<kiln::Handle<kiln::Model>, kiln::Handle<kiln::Mesh>, kiln::Handle<kiln::AnimationSet>,
                 kiln::Handle<kiln::Texture>>
        handle;
};

struct kiln_scene {
    std::shared_ptr<kiln::c::SharedCache> shared;
    kiln::Scene scene;
    /// Room for the argument of `play_mix`, which a game may call every frame.
    std::vector<kiln::MixedClip> mix;
};

namespace kiln::c {

inline const Model& viewed(const kiln_model* model) {
    return *reinterpret_cast<const Model*>(given(model));
}

inline const Mesh& viewed(const kiln_mesh* mesh) {
    return *reinterpret_cast<const Mesh*>(given(mesh));
}

inline const Texture& viewed(const kiln_texture* texture) {
    return *reinterpret_cast<const Texture*>(given(texture));
}

inline const AnimationSet& viewed(const kiln_set* set) {
    return *reinterpret_cast<const AnimationSet*>(given(set));
}

/// Returns the handle of a resource that must be of that type.
template <class Resource>
const Handle<Resource>& handle_of(const kiln_resource* resource) {
    const auto* handle = std::get_if<Handle<Resource>>(&given(resource)->handle);
    if (handle == nullptr) {
        fail(KILN_WRONG_KIND, {}, "the resource is of another kind");
    }
    return *handle;
}

/// The same, for a resource that must be from a scene's cache.
template <class Resource>
const Handle<Resource>& handle_of(const kiln_resource* resource, const kiln_scene* scene) {
    if (given(resource)->shared != given(scene)->shared) {
        fail(KILN_MISMATCH, {}, "the resource is from another cache than the scene's");
    }
    return handle_of<Resource>(resource);
}

/// Returns an instance that must be in the scene.
inline InstanceId id_of(const kiln_scene* scene, kiln_instance instance) {
    const InstanceId id{instance.index, instance.generation};
    if (!given(scene)->scene.contains(id)) {
        fail(KILN_STALE, {}, "the instance has been removed, or belongs to another scene");
    }
    return id;
}

} // namespace kiln::c
