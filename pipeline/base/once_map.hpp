#pragma once

#include <map>
#include <mutex>
#include <optional>

namespace kiln::pipeline {

/// Computes each key's value once, however many threads ask for it. Those that come meanwhile wait, so the
/// computation must not itself wait for the thread pool.
template <class Key, class Value>
class OnceMap {
public:
    template <class Compute>
    const Value& get(const Key& key, Compute compute) {
        std::unique_lock map_lock(mutex_);
        Entry& entry = entries_[key];
        map_lock.unlock();
        const std::scoped_lock entry_lock(entry.mutex);
        if (!entry.value) {
            entry.value.emplace(compute());
        }
        return *entry.value;
    }

private:
    struct Entry {
        std::mutex mutex;
        std::optional<Value> value;
    };

    std::mutex mutex_;
    std::map<Key, Entry> entries_;
};

} // namespace kiln::pipeline
