#pragma once

#include <mutex>
#include <unordered_map>

#include "kiln/resource_cache.hpp"

namespace kiln::detail {

/// Loads a scene's meshes or textures, and remembers those that are still loading or have failed.
template <class Resource>
class ResourceLoader {
public:
    explicit ResourceLoader(ResourceCache& cache) : cache_(cache) {}

    /// Returns the resource, or an empty handle if it is not available now. With `streaming`, a missing one is
    /// requested; without, it is loaded at once. `round` is the number of the collection that wants it.
    Handle<Resource> get(Ref<Resource> ref, bool streaming, std::uint64_t round, std::vector<Error>& errors,
                         std::size_t& pending) {
        Handle<Resource> handle = cache_.find(ref);
        if (handle) {
            return handle;
        }
        const std::scoped_lock lock(mutex_);
        Want& want = wants_[ref.id];
        const bool is_counted = std::exchange(want.round, round) == round;
        if (want.failed) {
            return {};
        }
        if (streaming && !want.request) {
            want.request = cache_.request(ref);
        }
        const auto result = streaming ? want.request->result() : cache_.load(ref);
        if (result && !*result) {
            errors.push_back(result->error());
            want = {.failed = true};
        }
        pending += result || is_counted ? 0 : 1;
        return result ? result->value_or(Handle<Resource>()) : handle;
    }

    [[nodiscard]] bool has_failed(Ref<Resource> ref) const {
        const auto want = wants_.find(ref.id);
        return want != wants_.end() && want->second.failed;
    }

    /// Calls off what has not been wanted for some rounds; a frame may have one for each of its views.
    void end_round(std::uint64_t round) {
        const std::scoped_lock lock(mutex_);
        std::erase_if(wants_, [round](const auto& entry) {
            return !entry.second.failed && entry.second.round + patience <= round;
        });
    }

    void forget_failures() {
        std::erase_if(wants_, [](const auto& entry) { return entry.second.failed; });
    }

private:
    static constexpr std::uint64_t patience = 16;

    struct Want {
        std::optional<Request<Resource>> request;
        bool failed = false;
        std::uint64_t round = 0;
    };

    ResourceCache& cache_;
    std::unordered_map<std::uint32_t, Want> wants_;
    /// For the views that are collected side by side.
    std::mutex mutex_;
};

} // namespace kiln::detail
