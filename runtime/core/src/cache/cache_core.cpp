#include "cache/cache_core.hpp"

#include "base/memory.hpp"
#include "base/serial_numbers.hpp"
#include "kiln/names.hpp"

namespace kiln::detail {
namespace {

/// A resource's part of a last page, its view and its records, roughly.
std::uint64_t with_overhead(std::uint64_t size) {
    constexpr std::uint64_t records = 256;
    constexpr std::uint64_t page = 4096;
    return size + (size < 4 * page ? records : page);
}

/// A cooked file states its hash, so that it need not be read to be recognised.
Hash content_hash(const Blob& file) {
    const Result<FileInfo> info = identify(file);
    return info ? info->hash : hash_bytes(file.bytes());
}

void bring_in_pages(const Blob& file) {
    constexpr std::size_t page = 4096;
    const volatile std::byte* bytes = file.bytes().data();
    for (std::size_t offset = 0; offset < file.bytes().size(); offset += page) {
        [[maybe_unused]] const std::byte touched = bytes[offset];
    }
}

} // namespace

/// Marks a name as being loaded, and gives up the lock meanwhile. A game's `open` may throw.
class CacheCore::Loading {
public:
    Loading(CacheCore& core, Name& name, Lock& lock) : core_(core), name_(name), lock_(lock) {
        name_.loader = std::this_thread::get_id();
        lock_.unlock();
    }
    Loading(const Loading&) = delete;
    Loading& operator=(const Loading&) = delete;
    ~Loading() {
        lock_.lock();
        name_.loader = {};
        core_.loaded_.notify_all();
    }

private:
    CacheCore& core_;
    Name& name_;
    Lock& lock_;
};

CacheCore::CacheCore(ResourceCache& owner, Mounts& mounts, std::uint64_t budget)
    : owner_(owner), mounts_(mounts), names_{{0, Name()}}, residency_(budget) {}

std::uint32_t CacheCore::intern(std::string_view name, const ResourceType& type) {
    const std::string plain = is_plain_name(name) ? "" : plain_name(name).value_or("");
    name = plain.empty() ? name : plain;
    const Lock lock(mutex_);
    for (auto [entry, end] = ids_.equal_range(name); entry != end; ++entry) {
        if (names_[entry->second].type == &type) {
            return entry->second;
        }
    }
    std::uint32_t id = 0;
    while (names_.contains(id)) {
        id = next_serial_number<Name>();
    }
    ids_.emplace((names_[id] = Name{std::string(name), &type}).text, id);
    order_.push_back(id);
    return id;
}

const std::string& CacheCore::name_of(std::uint32_t id) {
    const Lock lock(mutex_);
    return names_[names_.contains(id) ? id : 0].text;
}

std::uint32_t CacheCore::checked(std::uint32_t id, const ResourceType& type) {
    const Lock lock(mutex_);
    const auto found = names_.find(id);
    return found != names_.end() && found->second.type == &type ? id : 0;
}

Pin CacheCore::pin(Content& content, std::uint32_t id) {
    if (content.pins++ == 0) {
        content.core = shared_from_this();
        residency_.hold(content.item, content.size);
    }
    Pin result;
    result.object_ = content.object.get();
    result.content_ = &content;
    result.ref_ = id;
    return result;
}

Pin CacheCore::hit(Name& name, std::uint32_t id, Purpose purpose) {
    if (name.content == nullptr || !name.content->object) {
        return {};
    }
    Pin result = pin(*name.content, id);
    if (purpose == Purpose::Use) {
        ++stats_.hits;
        residency_.use(name.content->item, true);
    }
    return result;
}

Pin CacheCore::find(std::uint32_t id) {
    const Lock lock(mutex_);
    return hit(names_[id], id, Purpose::Use);
}

Result<CacheCore::Loaded> CacheCore::open(const Name& name, Purpose purpose) {
    const Result<MountedFile> file = mounts_.open(name.text);
    if (!file) {
        return tl::unexpected(file.error());
    }
    Loaded loaded{file->version};
    if (name.type->shared_by_content) {
        loaded.hash = content_hash(file->blob);
        const Lock lock(mutex_);
        const auto same = by_hash_.find({loaded.hash, name.type});
        if (same != by_hash_.end() && same->second->object) {
            return Loaded{file->version, loaded.hash, {same->second->object, to_size(same->second->size)}, true};
        }
    }
    return name.type->open(file->blob, file->trust, {owner_, name.text}).map([&](Opened opened) {
        if (purpose == Purpose::Prefetch) {
            bring_in_pages(file->blob);
        }
        loaded.opened = {std::move(opened.object), to_size(with_overhead(opened.size))};
        return std::move(loaded);
    });
}

bool CacheCore::waits_for_itself(const Name& name) const {
    for (std::thread::id loader = name.loader; loader != std::this_thread::get_id();) {
        const auto next = awaited_.find(loader);
        if (next == awaited_.end()) {
            return false;
        }
        loader = next->second->loader;
    }
    return true;
}

Content& CacheCore::content_for(Name& name, const Loaded& loaded) {
    if (name.type->shared_by_content) {
        if (const auto same = by_hash_.find({loaded.hash, name.type}); same != by_hash_.end()) {
            return *same->second;
        }
    } else if (name.content != nullptr && name.version == loaded.version) {
        return *name.content;
    }
    const Residency::Item item = residency_.add();
    Content& content = item < contents_.size() ? contents_[item] : contents_.emplace_back();
    content.type = name.type;
    content.hash = loaded.hash;
    content.item = item;
    if (name.type->shared_by_content) {
        by_hash_.emplace(std::pair(loaded.hash, name.type), &content);
    }
    return content;
}

std::shared_ptr<const void> CacheCore::discard_if_unused(Content& content) {
    if (content.names > 0 || content.pins > 0) {
        return nullptr;
    }
    by_hash_.erase({content.hash, content.type});
    residency_.forget(content.item);
    return std::move(content.object);
}

std::shared_ptr<const void> CacheCore::unbind(Name& name) {
    Content* content = std::exchange(name.content, nullptr);
    if (content == nullptr) {
        return nullptr;
    }
    ++revision_;
    --content->names;
    return discard_if_unused(*content);
}

Result<Pin> CacheCore::load(std::uint32_t id, Purpose purpose) {
    // Before the lock, so that they go after it.
    std::optional<Result<Loaded>> loaded;
    std::shared_ptr<const void> replaced;
    Pin result;
    Lock lock(mutex_);
    if (id == 0) {
        return tl::unexpected(Error{ErrorCode::WrongName, "", "the Ref is empty, or another cache's"});
    }
    Name& name = names_[id];
    while (true) {
        result = purpose == Purpose::Reload ? Pin() : hit(name, id, purpose);
        if (result.object() != nullptr) {
            return result;
        }
        if (name.loader == std::thread::id()) {
            break;
        }
        if (waits_for_itself(name)) {
            return tl::unexpected(Error{ErrorCode::Mismatch, name.text, "opening it loads it again"});
        }
        awaited_[std::this_thread::get_id()] = &name;
        loaded_.wait(lock);
        awaited_.erase(std::this_thread::get_id());
    }
    ++stats_.misses;
    std::uint64_t failed_version = 0;
    {
        const Loading loading(*this, name, lock);
        loaded = open(name, purpose);
        // A file that could not be read may be readable later as it is, so the next reload takes it as changed.
        failed_version =
            *loaded ? 0 : mounts_.version(name.text) + (loaded->error().code == ErrorCode::Unreadable ? 1 : 0);
    }
    if (!*loaded) {
        ++stats_.failures;
        // What is in memory stays as it is, under its own version.
        name.version = name.content != nullptr && name.content->object ? name.version : failed_version;
        return tl::unexpected(loaded->error());
    }
    const Loaded& fresh = **loaded;
    Content& content = content_for(name, fresh);
    if (name.content != &content) {
        replaced = unbind(name);
        name.content = &content;
        ++content.names;
    }
    name.version = fresh.version;
    const bool was_resident = content.object != nullptr;
    stats_.shared += was_resident || fresh.shared ? 1 : 0;
    if (!was_resident) {
        content.object = fresh.opened.object;
        content.size = fresh.opened.size;
        stats_.bytes_loaded += content.size;
    }
    result = pin(content, id);
    if (purpose == Purpose::Use) {
        residency_.use(content.item, was_resident);
    }
    trim(lock);
    return result;
}

void CacheCore::trim(Lock& lock) {
    while (const std::optional<Residency::Item> item = residency_.evict()) {
        ++stats_.evictions;
        std::shared_ptr<const void> object = std::move(contents_[*item].object);
        lock.unlock();
        object.reset();
        lock.lock();
    }
}

void CacheCore::release(Content& content) {
    std::shared_ptr<CacheCore> self;
    std::shared_ptr<const void> discarded;
    Lock lock(mutex_);
    if (--content.pins == 0) {
        self = std::move(content.core);
        residency_.release(content.item);
        discarded = discard_if_unused(content);
        trim(lock);
    }
}

std::shared_ptr<RequestState> CacheCore::enqueue(std::uint32_t id, bool as_request) {
    std::shared_ptr<RequestState> state = as_request ? std::make_shared<RequestState>() : nullptr;
    const Lock lock(mutex_);
    Name& name = names_[id];
    if (as_request) {
        if (Pin found = hit(name, id, Purpose::Prefetch); found.object() != nullptr) {
            state->result = std::move(found);
        } else {
            requests_.emplace_back(id, state);
        }
    } else if (name.type != nullptr && (name.content == nullptr || !name.content->object) &&
               !std::exchange(name.queued, true)) {
        prefetches_.push_back(id);
    }
    return state;
}

bool CacheCore::pump_one() {
    std::shared_ptr<RequestState> request;
    std::uint32_t id = 0;
    {
        const Lock lock(mutex_);
        for (; !request && !requests_.empty(); requests_.pop_front()) {
            id = requests_.front().first;
            request = requests_.front().second.lock();
        }
        if (!request) {
            if (prefetches_.empty()) {
                return false;
            }
            id = prefetches_.front();
            prefetches_.pop_front();
            names_[id].queued = false;
        }
    }
    Result<Pin> result = load(id, Purpose::Prefetch);
    if (request) {
        const std::scoped_lock lock(request->mutex);
        request->result = std::move(result);
    }
    return true;
}

void CacheCore::reload(std::uint32_t id, Name& name, std::uint64_t version, Reloaded& reloaded) {
    std::shared_ptr<const void> replaced;
    Lock lock(mutex_);
    if (name.content != nullptr && name.content->object) {
        const Hash before = name.content->hash;
        lock.unlock();
        const Result<Pin> fresh = load(id, Purpose::Reload);
        if (fresh && (!name.type->shared_by_content || fresh->hash() != before)) {
            reloaded.changed.push_back(name.text);
        }
        if (fresh) {
            return;
        }
        lock.lock();
        if (fresh.error().code != ErrorCode::NotFound) {
            reloaded.errors.push_back(fresh.error());
            name.refused_version = fresh.error().code == ErrorCode::Unreadable ? std::nullopt : std::optional(version);
            return;
        }
    }
    replaced = unbind(name);
    name.version = version;
    ++revision_;
    reloaded.changed.push_back(name.text);
}

Reloaded CacheCore::reload() {
    Reloaded reloaded{.errors = mounts_.refresh()};
    for (std::size_t place = 0;; ++place) {
        Lock lock(mutex_);
        if (place >= order_.size()) {
            return reloaded;
        }
        const std::uint32_t id = order_[place];
        Name& name = names_[id];
        const std::array known = {name.version, name.refused_version};
        lock.unlock();
        if (known[0] && is_plain_name(name.text)) {
            if (const std::uint64_t version = mounts_.version(name.text); version != known[0] && version != known[1]) {
                reload(id, name, version, reloaded);
            }
        }
    }
}

void CacheCore::set_budget(std::uint64_t budget) {
    Lock lock(mutex_);
    residency_.set_budget(budget);
    trim(lock);
}

CacheStats CacheCore::stats() {
    const Lock lock(mutex_);
    CacheStats stats = stats_;
    stats.budget = residency_.budget();
    stats.resident_bytes = residency_.resident_bytes();
    stats.held_bytes = residency_.held_bytes();
    stats.resident_count = residency_.resident_count();
    stats.queued = requests_.size() + prefetches_.size();
    return stats;
}

} // namespace kiln::detail
