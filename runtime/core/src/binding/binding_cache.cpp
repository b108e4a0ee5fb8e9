#include "kiln/binding_cache.hpp"

namespace kiln {

Result<std::shared_ptr<const Binding>> BindingCache::get(const Handle<Model>& model, const Handle<AnimationSet>& set,
                                                         Retarget retarget, std::span<const JointPair> joint_map) {
    /// With the handles, no other pair can come to have the key's addresses.
    struct Held {
        Handle<Model> model;
        Handle<AnimationSet> set;
        Binding binding;
    };
    if (known_.size() >= next_sweep_) {
        std::erase_if(known_, [](const auto& entry) { return entry.second.expired(); });
        next_sweep_ = 2 * known_.size() + 1;
    }
    std::string names;
    for (const JointPair& pair : joint_map) {
        names.append(pair.joint).append(1, '\0').append(pair.node).append(1, '\0');
    }
    std::weak_ptr<const Binding>& known =
        known_[{model.get(), set.get(), retarget, hash_bytes(std::as_bytes(std::span(names)))}];
    if (std::shared_ptr<const Binding> binding = known.lock()) {
        return binding;
    }
    return kiln::bind(*model, *set, retarget, joint_map).map([&](Binding binding) {
        const auto held = std::make_shared<const Held>(Held{model, set, std::move(binding)});
        std::shared_ptr<const Binding> shared(held, &held->binding);
        known = shared;
        return shared;
    });
}

} // namespace kiln
