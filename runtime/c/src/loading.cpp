// Mounts, the cache and its resources.

#include "handles.hpp"

using namespace kiln;
using namespace kiln::c;

namespace {

Trust trust_of(bool trusted) {
    return trusted ? Trust::Trusted : Trust::Checked;
}

/// Calls `action` with the Ref for a name, of the type that `kind` stands for.
template <class Action>
void with_ref(kiln_cache* cache, std::uint32_t kind, const char* name, Action action) {
    ResourceCache& own = given(cache)->shared->cache;
    switch (below(kind, KILN_TEXTURE + 1, "the kind")) {
        case KILN_MODEL:
            return action(own, own.ref<Model>(given(name)));
        case KILN_MESH:
            return action(own, own.ref<Mesh>(given(name)));
        case KILN_ANIMATION_SET:
            return action(own, own.ref<AnimationSet>(given(name)));
        default:
            return action(own, own.ref<Texture>(given(name)));
    }
}

template <class Resource>
void hand_over(const std::shared_ptr<SharedCache>& shared, Result<Handle<Resource>> loaded, kiln_resource** resource) {
    kiln_resource*& result = *given(resource);
    result = new kiln_resource{shared, checked(std::move(loaded))};
}

template <class Plain, class Resource>
const Plain* view_of(const kiln_resource* resource) {
    const auto* handle = resource == nullptr ? nullptr : std::get_if<Handle<Resource>>(&resource->handle);
    return handle == nullptr ? nullptr : reinterpret_cast<const Plain*>(handle->get());
}

} // namespace

kiln_status kiln_mounts_create(kiln_mounts** mounts) {
    return guarded(__func__, [&] {
        kiln_mounts*& result = *given(mounts);
        result = new kiln_mounts{std::make_shared<Mounts>()};
    });
}

void kiln_mounts_destroy(kiln_mounts* mounts) {
    delete mounts;
}

kiln_status kiln_mounts_add(kiln_mounts* mounts, const char* path, bool trusted) {
    return guarded(__func__, [&] { checked(given(mounts)->mounts->add(std::string(given(path)), trust_of(trusted))); });
}

kiln_status kiln_mounts_add_memory(kiln_mounts* mounts, const void* bytes, size_t size, const char* name,
                                   bool trusted) {
    return guarded(__func__, [&] {
        const Blob blob = Blob::from_memory({static_cast<const std::byte*>(given(bytes)), size}, given(name));
        checked(given(mounts)->mounts->add(checked(Pack::open(blob, trust_of(trusted)))));
    });
}

kiln_status kiln_mounts_add_reader(kiln_mounts* mounts, const kiln_reader* reader, const char* name, bool trusted) {
    return guarded(__func__, [&] {
        const kiln_reader own = *given(reader);
        const std::shared_ptr<void> user(own.user, own.close != nullptr ? own.close : +[](void*) {});
        const auto read = [user, function = given(own.read)](std::uint64_t offset, std::span<std::byte> bytes) {
            return function(user.get(), offset, bytes.data(), bytes.size());
        };
        checked(given(mounts)->mounts->add(
            checked(Pack::open(PackReader{own.size, read}, given(name), trust_of(trusted)))));
    });
}

kiln_status kiln_mounts_remove(kiln_mounts* mounts, const char* name) {
    return guarded(__func__, [&] {
        if (!given(mounts)->mounts->remove(std::string(given(name)))) {
            fail(KILN_NOT_FOUND, name, "it is not mounted");
        }
    });
}

kiln_status kiln_mounts_list(const kiln_mounts* mounts, void (*visit)(void* user, const char* name), void* user) {
    return guarded(__func__, [&] {
        given(visit);
        for (const std::string& name : checked(given(mounts)->mounts->names())) {
            visit(user, name.c_str());
        }
    });
}

kiln_status kiln_cache_create(kiln_mounts* mounts, uint64_t budget, kiln_cache** cache) {
    return guarded(__func__, [&] {
        kiln_cache*& result = *given(cache);
        result = new kiln_cache{std::make_shared<SharedCache>(given(mounts)->mounts, budget)};
    });
}

void kiln_cache_destroy(kiln_cache* cache) {
    delete cache;
}

kiln_status kiln_cache_load(kiln_cache* cache, uint32_t kind, const char* name, kiln_resource** resource) {
    return guarded(__func__, [&] {
        with_ref(cache, kind, name,
                 [&](ResourceCache& own, auto ref) { hand_over(cache->shared, own.load(ref), resource); });
    });
}

kiln_status kiln_cache_prefetch(kiln_cache* cache, uint32_t kind, const char* name) {
    return guarded(__func__,
                   [&] { with_ref(cache, kind, name, [](ResourceCache& own, auto ref) { own.prefetch(ref); }); });
}

kiln_status kiln_cache_pump(kiln_cache* cache, size_t most, size_t* loaded) {
    return guarded(__func__, [&] {
        const std::size_t count = given(cache)->shared->cache.pump(most);
        if (loaded != nullptr) {
            *loaded = count;
        }
    });
}

kiln_status kiln_cache_reload(kiln_cache* cache, size_t* changed) {
    return guarded(__func__, [&] {
        const Reloaded reloaded = given(cache)->shared->cache.reload();
        if (!reloaded.errors.empty()) {
            fail(reloaded.errors.front());
        }
        if (changed != nullptr) {
            *changed = reloaded.changed.size();
        }
    });
}

kiln_status kiln_cache_set_budget(kiln_cache* cache, uint64_t budget) {
    return guarded(__func__, [&] { given(cache)->shared->cache.set_budget(budget); });
}

kiln_status kiln_cache_get_stats(const kiln_cache* cache, kiln_cache_stats* stats) {
    return guarded(__func__, [&] {
        const CacheStats own = given(cache)->shared->cache.stats();
        *given(stats) = {own.hits,           own.misses,     own.failures,       own.evictions, own.budget,
                         own.resident_bytes, own.held_bytes, own.resident_count, own.queued};
    });
}

void kiln_resource_destroy(kiln_resource* resource) {
    delete resource;
}

kiln_status kiln_resource_load_mesh(const kiln_resource* model, uint32_t index, kiln_resource** mesh) {
    return guarded(__func__, [&] {
        const Handle<Model>& own = handle_of<Model>(model);
        hand_over(model->shared, model->shared->cache.load_mesh(own, below(index, own->mesh_count(), "the mesh")),
                  mesh);
    });
}

kiln_status kiln_resource_load_texture(const kiln_resource* model, const char* path, kiln_resource** texture) {
    return guarded(__func__, [&] {
        const Handle<Model>& own = handle_of<Model>(model);
        ResourceCache& cache = model->shared->cache;
        hand_over(model->shared, cache.load(cache.ref<Texture>(own, given(path))), texture);
    });
}

const kiln_model* kiln_resource_model(const kiln_resource* resource) {
    return view_of<kiln_model, Model>(resource);
}

const kiln_mesh* kiln_resource_mesh(const kiln_resource* resource) {
    return view_of<kiln_mesh, Mesh>(resource);
}

const kiln_texture* kiln_resource_texture(const kiln_resource* resource) {
    return view_of<kiln_texture, Texture>(resource);
}

const kiln_set* kiln_resource_set(const kiln_resource* resource) {
    return view_of<kiln_set, AnimationSet>(resource);
}
