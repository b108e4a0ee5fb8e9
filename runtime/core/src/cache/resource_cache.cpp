#include "kiln/resource_cache.hpp"

#include "cache/cache_core.hpp"

namespace kiln {

namespace detail {

Pin::Pin(const Pin& other) : object_(other.object_), content_(other.content_), ref_(other.ref_) {
    if (content_ != nullptr) {
        ++content_->pins;
    }
}

Pin::~Pin() {
    if (content_ == nullptr) {
        return;
    }
    for (std::uint32_t pins = content_->pins; pins > 1;) {
        if (content_->pins.compare_exchange_weak(pins, pins - 1)) {
            return;
        }
    }
    content_->core->release(*content_);
}

Hash Pin::hash() const {
    return content_ != nullptr ? content_->hash : Hash();
}

std::optional<Result<Pin>> result_of(const RequestState& state) {
    const std::scoped_lock lock(state.mutex);
    return state.result;
}

} // namespace detail

ResourceCache::ResourceCache(Mounts& mounts, CacheSettings settings)
    : core_(std::make_shared<detail::CacheCore>(*this, mounts, settings.budget)) {}

ResourceCache::~ResourceCache() {
    // What handles still hold goes with the last of them.
    core_->set_budget(0);
}

Result<Handle<Mesh>> ResourceCache::load_mesh(const Handle<Model>& model, std::size_t index) {
    if (!owns(model.ref())) {
        return tl::unexpected(Error{ErrorCode::WrongName, "", "the model's handle is empty, or from another cache"});
    }
    if (index >= model->mesh_count()) {
        return tl::unexpected(Error{ErrorCode::OutOfRange, name(model.ref()), "it has no mesh of that number"});
    }
    return load(ref<Mesh>(model, model->mesh(index).path)).and_then([&](const Handle<Mesh>& mesh) {
        return model->check_mesh(index, *mesh).map([&] { return mesh; });
    });
}

std::size_t ResourceCache::pump(std::size_t most) {
    std::size_t count = 0;
    while (count < most && core_->pump_one()) {
        ++count;
    }
    return count;
}

Reloaded ResourceCache::reload() {
    return core_->reload();
}

std::uint64_t ResourceCache::revision() const {
    return core_->revision();
}

void ResourceCache::set_budget(std::uint64_t bytes) {
    core_->set_budget(bytes);
}

CacheStats ResourceCache::stats() const {
    return core_->stats();
}

std::uint32_t ResourceCache::intern(std::string_view name, const detail::ResourceType& type) {
    return core_->intern(name, type);
}

const std::string& ResourceCache::name_of(std::uint32_t id) const {
    return core_->name_of(id);
}

bool ResourceCache::owns_id(std::uint32_t id, const detail::ResourceType& type) const {
    return core_->checked(id, type) != 0;
}

Result<detail::Pin> ResourceCache::load_any(std::uint32_t id, const detail::ResourceType& type) {
    return core_->load(core_->checked(id, type), detail::CacheCore::Purpose::Use);
}

detail::Pin ResourceCache::find_any(std::uint32_t id, const detail::ResourceType& type) {
    return core_->find(core_->checked(id, type));
}

std::shared_ptr<detail::RequestState> ResourceCache::enqueue(std::uint32_t id, const detail::ResourceType& type,
                                                             bool as_request) {
    return core_->enqueue(core_->checked(id, type), as_request);
}

} // namespace kiln
