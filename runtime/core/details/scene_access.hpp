#pragma once

#include "kiln/scene.hpp"

namespace kiln::detail {

/// What a world needs of its scene, and a game does not.
struct SceneAccess {
    /// The ids of those that have come, moved, been posed, shown or hidden since the last call. One that has gone has a
    /// stale id with its index. They last until the next call.
    [[nodiscard]] static std::span<const InstanceId> take_changes(Scene& scene);

    /// Gets a texture as `collect` did those of the list, which then has its error or counts it as pending. Empty if it
    /// has failed, and nothing while it waits.
    [[nodiscard]] static std::optional<Handle<Texture>> texture(Scene& scene, Ref<Texture> ref, DrawList& list);
};

} // namespace kiln::detail
