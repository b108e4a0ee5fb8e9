#pragma once

#include "kiln/world.hpp"

namespace kiln::render {

/// What is drawn: a scene, which may be a world's.
struct Stage {
    Scene& scene;
    World* world = nullptr;

    void collect(const View& view, DrawList& list) const {
        world != nullptr ? world->collect(view, list) : scene.collect(view, list);
    }
    void collect_casters(const View& view, DrawList& list) const {
        world != nullptr ? world->collect_all(view, list) : scene.collect(view, list);
    }
    [[nodiscard]] std::span<const DrawnEmitter> emitters() const {
        return world != nullptr ? world->drawn_emitters() : std::span<const DrawnEmitter>();
    }
};

} // namespace kiln::render
