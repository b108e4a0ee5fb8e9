#pragma once

#include <map>
#include <memory>

#include "kiln/binding.hpp"
#include "kiln/resource_cache.hpp"

namespace kiln {

/// Computes the binding of each model and animation set once, and shares it for as long as anything uses it. A scene
/// has one for all its animators. Not thread-safe.
class BindingCache {
public:
    /// Makes an empty one for handles from `cache`, which must outlive it.
    explicit BindingCache(ResourceCache& cache) : cache_(cache) {}

    /// Returns the resource cache that it was made with.
    [[nodiscard]] ResourceCache& cache() const { return cache_; }
    /// Returns the shared binding of `set` to `model`, and computes it if there is none. Fails as `bind` does.
    [[nodiscard]] Result<std::shared_ptr<const Binding>> get(const Handle<Model>& model,
                                                             const Handle<AnimationSet>& set,
                                                             Retarget retarget = Retarget::Auto,
                                                             std::span<const JointPair> joint_map = {});

private:
    ResourceCache& cache_;
    std::map<std::tuple<const Model*, const AnimationSet*, Retarget, Hash>, std::weak_ptr<const Binding>> known_;
    /// The size of `known_` at which its expired entries are next removed.
    std::size_t next_sweep_ = 0;
};

} // namespace kiln
