#pragma once

#include <map>
#include <memory>

#include "kiln/binding.hpp"
#include "kiln/resource_cache.hpp"

namespace kiln {

/// Works out each binding once, and shares it for as long as anything uses it. A scene has one for all its animators.
/// One thread uses it at a time.
class BindingCache {
public:
    explicit BindingCache(ResourceCache& cache) : cache_(cache) {}

    [[nodiscard]] ResourceCache& cache() const { return cache_; }
    [[nodiscard]] Result<std::shared_ptr<const Binding>> get(const Handle<Model>& model,
                                                             const Handle<AnimationSet>& set, Retarget retarget);

private:
    ResourceCache& cache_;
    std::map<std::tuple<const Model*, const AnimationSet*, Retarget>, std::weak_ptr<const Binding>> known_;
    /// The size at which those that have gone are next cleared out.
    std::size_t next_sweep_ = 0;
};

} // namespace kiln
