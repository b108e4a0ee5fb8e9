#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>
#include <unordered_map>

#include "kiln/resource_cache.hpp"
#include "residency.hpp"

namespace kiln::detail {

/// What one or more names lead to. It stays when its object is evicted, so that its past uses still count.
struct Content {
    const ResourceType* type = nullptr;
    Hash hash;
    Residency::Item item = 0;
    /// Null while it is not in memory.
    std::shared_ptr<const void> object;
    std::uint64_t size = 0;
    std::uint32_t names = 0;
    /// It goes from 0 or to 0 only under the lock.
    std::atomic<std::uint32_t> pins = 0;
    /// Set while there are pins, which may outlive the cache.
    std::shared_ptr<CacheCore> core;
};

struct RequestState {
    mutable std::mutex mutex;
    std::optional<Result<Pin>> result;
};

/// All of a ResourceCache. Files are opened, and objects destroyed, with its lock not held.
class CacheCore : public std::enable_shared_from_this<CacheCore> {
public:
    enum class Purpose { Use, Prefetch, Reload };

    CacheCore(ResourceCache& owner, Mounts& mounts, std::uint64_t budget);

    std::uint32_t intern(std::string_view name, const ResourceType& type);
    const std::string& name_of(std::uint32_t id);

    /// The id, or 0 unless it is this cache's and of that type.
    std::uint32_t checked(std::uint32_t id, const ResourceType& type);
    Result<Pin> load(std::uint32_t id, Purpose purpose);
    Pin find(std::uint32_t id);
    void release(Content& content);

    std::shared_ptr<RequestState> enqueue(std::uint32_t id, bool as_request);
    /// Returns false if nothing was queued.
    bool pump_one();
    Reloaded reload();
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

    void set_budget(std::uint64_t budget);
    CacheStats stats();

private:
    using Lock = std::unique_lock<std::mutex>;

    struct Name {
        std::string text;
        const ResourceType* type = nullptr;
        Content* content = nullptr;
        /// Of the file when it was last opened, or failed to be.
        std::optional<std::uint64_t> version;
        /// Of the last file that a reload found not to be sound.
        std::optional<std::uint64_t> refused_version;
        /// The thread that is loading it.
        std::thread::id loader;
        bool queued = false;
    };

    struct Loaded {
        std::uint64_t version = 0;
        Hash hash;
        Opened opened;
        bool shared = false;
    };

    class Loading;

    [[nodiscard]] Result<Loaded> open(const Name& name, Purpose purpose);
    [[nodiscard]] bool waits_for_itself(const Name& name) const;
    Content& content_for(Name& name, const Loaded& loaded);
    [[nodiscard]] std::shared_ptr<const void> unbind(Name& name);
    [[nodiscard]] std::shared_ptr<const void> discard_if_unused(Content& content);
    Pin pin(Content& content, std::uint32_t id);
    Pin hit(Name& name, std::uint32_t id, Purpose purpose);
    void trim(Lock& lock);
    void reload(std::uint32_t id, Name& name, std::uint64_t version, Reloaded& reloaded);

    ResourceCache& owner_;
    Mounts& mounts_;
    std::mutex mutex_;
    std::condition_variable loaded_;
    /// By id, which is unique among all caches; 0 is none. Neither these nor the contents ever move.
    std::unordered_map<std::uint32_t, Name> names_;
    /// The ids other than 0, oldest first.
    std::vector<std::uint32_t> order_;
    std::unordered_multimap<std::string_view, std::uint32_t> ids_;
    /// By their items.
    std::deque<Content> contents_;
    std::map<std::pair<Hash, const ResourceType*>, Content*> by_hash_;
    Residency residency_;
    std::deque<std::pair<std::uint32_t, std::weak_ptr<RequestState>>> requests_;
    std::deque<std::uint32_t> prefetches_;
    /// What each waiting thread waits for.
    std::map<std::thread::id, const Name*> awaited_;
    CacheStats stats_;
    std::atomic<std::uint64_t> revision_ = 0;
};

} // namespace kiln::detail
