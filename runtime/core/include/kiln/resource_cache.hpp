#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kiln/animation_set.hpp"
#include "kiln/handle.hpp"
#include "kiln/heightmap.hpp"
#include "kiln/model.hpp"
#include "kiln/mounts.hpp"
#include "kiln/resource_type.hpp"
#include "kiln/texture.hpp"

namespace kiln {

/// Settings for a `ResourceCache`.
struct CacheSettings {
    /// The number of bytes that loaded resources may use together. Only resources that are held by handles can exceed
    /// it.
    std::uint64_t budget = 256 << 20;
};

/// The counters of a `ResourceCache`.
struct CacheStats {
    /// Uses of a resource that was already in memory.
    std::uint64_t hits = 0;
    /// Uses that had to open a file, including those that failed.
    std::uint64_t misses = 0;
    /// Loads that failed.
    std::uint64_t failures = 0;
    /// Misses whose content was already in memory under another name.
    std::uint64_t shared = 0;
    /// Resources that were dropped to stay within the budget.
    std::uint64_t evictions = 0;
    /// The total size of all resources that have been loaded.
    std::uint64_t bytes_loaded = 0;
    /// The current budget in bytes.
    std::uint64_t budget = 0;
    /// The size of the resources that are in memory now.
    std::uint64_t resident_bytes = 0;
    /// The part of that which handles hold, and which cannot be evicted.
    std::uint64_t held_bytes = 0;
    /// The number of resources that are in memory now.
    std::size_t resident_count = 0;
    /// The number of loads that wait for `ResourceCache::pump`.
    std::size_t queued = 0;
};

/// The result of `ResourceCache::reload`.
struct Reloaded {
    /// The names whose files have changed or gone since they were loaded, or since their load failed.
    std::vector<std::string> changed;
    /// An error for each new file that is invalid, reported once. The version in memory stays in use.
    std::vector<Error> errors;
};

namespace detail {

struct RequestState;
[[nodiscard]] std::optional<Result<Pin>> result_of(const RequestState& state);

template <class Resource>
Result<Handle<Resource>> to_handle(Result<Pin> pin) {
    return pin ? Result<Handle<Resource>>(Handle<Resource>(*std::move(pin))) : tl::unexpected(std::move(pin.error()));
}

} // namespace detail

/// An asynchronous load, which `ResourceCache::pump` carries out. The resource stays in memory while a copy of the
/// request exists. Destroying all copies cancels the load.
template <class Resource>
class Request {
public:
    /// Used by `ResourceCache::request`.
    explicit Request(std::shared_ptr<detail::RequestState> state) : state_(std::move(state)) {}

    /// Returns the resource or the error, or nothing while the load is still waiting.
    [[nodiscard]] std::optional<Result<Handle<Resource>>> result() const {
        auto pin = detail::result_of(*state_);
        return pin ? std::optional(detail::to_handle<Resource>(*std::move(pin))) : std::nullopt;
    }

private:
    std::shared_ptr<detail::RequestState> state_;
};

/// Loads resources from mounts on first use, and shares them. Within a memory budget, it keeps those that are used most
/// often for their size.
///
/// A resource is a Model, Mesh, Texture, Heightmap, AnimationSet, Level or Terrain, or a type of the game's own as
/// `resource_type.hpp` describes. Models and levels are shared by name, and kiln's other types by content.
///
/// Thread-safe. It starts no threads.
class ResourceCache {
public:
    /// Makes an empty cache. `mounts` must outlive it.
    explicit ResourceCache(Mounts& mounts, CacheSettings settings = {});
    /// A cache cannot be copied or moved.
    ResourceCache(const ResourceCache&) = delete;
    ResourceCache& operator=(const ResourceCache&) = delete;
    /// Handles that still exist keep their resources.
    ~ResourceCache();

    /// Returns the Ref for a name, without loading anything. A wrong name fails only when it is loaded.
    template <class Resource>
    [[nodiscard]] Ref<Resource> ref(std::string_view name) {
        return {intern(name, detail::resource_type<Resource>)};
    }

    /// Returns whether this cache made the Ref. For a handle, pass `handle.ref()`.
    template <class Resource>
    [[nodiscard]] bool owns(Ref<Resource> ref) const {
        return owns_id(ref.id, detail::resource_type<Resource>);
    }

    /// Returns the Ref for a path that is stored in another resource, such as a texture path in a model. The Ref is
    /// empty if `holder` is not from this cache.
    template <class Resource, class Holder>
    [[nodiscard]] Ref<Resource> ref(const Handle<Holder>& holder, std::string_view reference) {
        return owns(holder.ref()) ? ref<Resource>(resolve_reference(name(holder.ref()), reference)) : Ref<Resource>();
    }

    /// Returns the name that a Ref stands for.
    template <class Resource>
    [[nodiscard]] const std::string& name(Ref<Resource> ref) const {
        return name_of(ref.id);
    }

    /// Returns a handle to the resource, and loads it if it is not in memory. This counts as a use. If several threads
    /// want it at once, one loads it and the others wait.
    template <class Resource>
    [[nodiscard]] Result<Handle<Resource>> load(Ref<Resource> ref) {
        return detail::to_handle<Resource>(load_any(ref.id, detail::resource_type<Resource>));
    }

    /// Loads a resource by name. Keep a Ref instead to avoid looking the name up each time.
    template <class Resource>
    [[nodiscard]] Result<Handle<Resource>> load(std::string_view name) {
        return load(ref<Resource>(name));
    }

    /// Loads one of a model's meshes, and checks that it fits the model.
    [[nodiscard]] Result<Handle<Mesh>> load_mesh(const Handle<Model>& model, std::size_t index);

    /// Returns a handle if the resource is in memory, and else an empty one. It never waits for a file.
    template <class Resource>
    [[nodiscard]] Handle<Resource> find(Ref<Resource> ref) {
        return Handle<Resource>(find_any(ref.id, detail::resource_type<Resource>));
    }

    /// Queues a resource for `pump`. Once loaded, it is protected from eviction for a while. Any error is reported by a
    /// later `load`.
    template <class Resource>
    void prefetch(Ref<Resource> ref) {
        enqueue(ref.id, detail::resource_type<Resource>, false);
    }

    /// Queues a resource for `pump`, by name.
    template <class Resource>
    void prefetch(std::string_view name) {
        prefetch(ref<Resource>(name));
    }

    /// Queues a resource for `pump` ahead of all prefetches, and returns a request that will hold the result.
    template <class Resource>
    [[nodiscard]] Request<Resource> request(Ref<Resource> ref) {
        return Request<Resource>(enqueue(ref.id, detail::resource_type<Resource>, true));
    }

    /// Loads up to `most` queued resources on the calling thread, and returns how many it loaded. It also reads their
    /// pages in, so that a frame does not wait for the disk.
    std::size_t pump(std::size_t most = SIZE_MAX);

    /// Hot reloading: picks up changed files, changed packs and new mounts. Later loads return the new content,
    /// existing handles keep the old, and scenes switch at their next update. It checks every name that was ever
    /// loaded, so call it a few times a second at most.
    Reloaded reload();
    /// Returns a counter that rises whenever a name comes to mean other content.
    [[nodiscard]] std::uint64_t revision() const;

    /// Changes the budget, and evicts what no longer fits.
    void set_budget(std::uint64_t bytes);
    /// Returns a snapshot of the counters.
    [[nodiscard]] CacheStats stats() const;

private:
    std::uint32_t intern(std::string_view name, const detail::ResourceType& type);
    [[nodiscard]] const std::string& name_of(std::uint32_t id) const;
    [[nodiscard]] bool owns_id(std::uint32_t id, const detail::ResourceType& type) const;
    Result<detail::Pin> load_any(std::uint32_t id, const detail::ResourceType& type);
    detail::Pin find_any(std::uint32_t id, const detail::ResourceType& type);
    std::shared_ptr<detail::RequestState> enqueue(std::uint32_t id, const detail::ResourceType& type, bool as_request);

    std::shared_ptr<detail::CacheCore> core_;
};

} // namespace kiln
