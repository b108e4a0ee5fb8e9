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

struct CacheSettings {
    /// Bytes that resources may take together. Only what handles hold can take it past that.
    std::uint64_t budget = 256 << 20;
};

struct CacheStats {
    /// Uses of what was in memory, and files that had to be opened. Those include the ones that failed.
    std::uint64_t hits = 0;
    std::uint64_t misses = 0;
    std::uint64_t failures = 0;
    /// Misses whose content was in memory under another name.
    std::uint64_t shared = 0;
    std::uint64_t evictions = 0;
    std::uint64_t bytes_loaded = 0;
    /// As it is now.
    std::uint64_t budget = 0;
    std::uint64_t resident_bytes = 0;
    std::uint64_t held_bytes = 0;
    std::size_t resident_count = 0;
    std::size_t queued = 0;
};

struct Reloaded {
    /// The names whose files have changed or gone since they were loaded, or since they failed to.
    std::vector<std::string> changed;
    /// Of new files that are not sound, once each. What was in memory of those stays.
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

/// A load that waits for `pump`. What it loads stays in memory while a copy of it lives; with none left it is called
/// off.
template <class Resource>
class Request {
public:
    explicit Request(std::shared_ptr<detail::RequestState> state) : state_(std::move(state)) {}

    /// Nothing while it waits.
    [[nodiscard]] std::optional<Result<Handle<Resource>>> result() const {
        auto pin = detail::result_of(*state_);
        return pin ? std::optional(detail::to_handle<Resource>(*std::move(pin))) : std::nullopt;
    }

private:
    std::shared_ptr<detail::RequestState> state_;
};

/// Loads resources from mounts when they are first used, shares them, and within a budget keeps those that are used
/// most often for their size. It holds a Model, Mesh, Texture, Heightmap, AnimationSet, Level, Terrain, or a type of
/// the game's own, as `resource_type.hpp` describes. Models and levels go by their names, and the others by their
/// content.
///
/// Thread-safe. It starts no thread of its own. The mounts must outlive it.
class ResourceCache {
public:
    explicit ResourceCache(Mounts& mounts, CacheSettings settings = {});
    ResourceCache(const ResourceCache&) = delete;
    ResourceCache& operator=(const ResourceCache&) = delete;
    ~ResourceCache();

    /// Loads nothing, so a name that is wrong fails only when it is loaded.
    template <class Resource>
    [[nodiscard]] Ref<Resource> ref(std::string_view name) {
        return {intern(name, detail::resource_type<Resource>)};
    }

    /// Whether this cache made the Ref. Use `handle.ref()` to ask the same of a handle.
    template <class Resource>
    [[nodiscard]] bool owns(Ref<Resource> ref) const {
        return owns_id(ref.id, detail::resource_type<Resource>);
    }

    /// What a reference in a model, or in another resource, leads to. It is empty if `holder` is not from this cache.
    template <class Resource, class Holder>
    [[nodiscard]] Ref<Resource> ref(const Handle<Holder>& holder, std::string_view reference) {
        return owns(holder.ref()) ? ref<Resource>(resolve_reference(name(holder.ref()), reference)) : Ref<Resource>();
    }

    template <class Resource>
    [[nodiscard]] const std::string& name(Ref<Resource> ref) const {
        return name_of(ref.id);
    }

    /// Counts as a use. If other threads want it at the same time, one loads and the others wait.
    template <class Resource>
    [[nodiscard]] Result<Handle<Resource>> load(Ref<Resource> ref) {
        return detail::to_handle<Resource>(load_any(ref.id, detail::resource_type<Resource>));
    }

    template <class Resource>
    [[nodiscard]] Result<Handle<Resource>> load(std::string_view name) {
        return load(ref<Resource>(name));
    }

    /// One of a model's meshes, checked against the model.
    [[nodiscard]] Result<Handle<Mesh>> load_mesh(const Handle<Model>& model, std::size_t index);

    /// As `load` if it is in memory; else empty. It never waits for a file.
    template <class Resource>
    [[nodiscard]] Handle<Resource> find(Ref<Resource> ref) {
        return Handle<Resource>(find_any(ref.id, detail::resource_type<Resource>));
    }

    /// Queues it for `pump`, after which it is for a while the last to be evicted. An error shows when it is loaded.
    template <class Resource>
    void prefetch(Ref<Resource> ref) {
        enqueue(ref.id, detail::resource_type<Resource>, false);
    }

    template <class Resource>
    void prefetch(std::string_view name) {
        prefetch(ref<Resource>(name));
    }

    /// As `prefetch`, but ahead of those, and with the result held.
    template <class Resource>
    [[nodiscard]] Request<Resource> request(Ref<Resource> ref) {
        return Request<Resource>(enqueue(ref.id, detail::resource_type<Resource>, true));
    }

    /// Loads up to `most` of what is queued, on the calling thread, and returns how many. It also brings their pages
    /// in, so that the frame does not wait for the disk.
    std::size_t pump(std::size_t most = SIZE_MAX);

    /// Takes up the files and packs that have changed, and later mounts. Later loads give the new content, handles keep
    /// the old, and scenes change over at their next update. It asks the mounts about each name that was ever loaded.
    Reloaded reload();
    /// Rises whenever a name has come to mean other content.
    [[nodiscard]] std::uint64_t revision() const;

    void set_budget(std::uint64_t bytes);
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
