#pragma once

#include "kiln/scene.hpp"
#include "support/small_project.hpp"

namespace kiln::test {

/// A small project whose `out/` is mounted, with a cache and a scene over it.
class Game : public SmallProject {
protected:
    Game() {
        std::filesystem::create_directory(path("out"));
        EXPECT_TRUE(mounts.add(path("out").string()));
    }

    template <class Resource>
    Handle<Resource> load(const std::string& name) {
        Result<Handle<Resource>> handle = cache.load<Resource>(name);
        if (!handle) {
            throw std::runtime_error(handle.error().message());
        }
        return *handle;
    }

    InstanceId add(const std::string& source, const Transform& transform = {}) {
        return scene.add(load<Model>(source + ".kmodel"), transform);
    }

    /// From 10 metres along +Z, unless the camera has been moved.
    std::span<const DrawBatch> collect() {
        scene.collect(camera, list);
        return list.batches();
    }

    Mounts mounts;
    ResourceCache cache{mounts};
    Scene scene{cache};
    Camera camera{.position = {0, 0, 10}};
    DrawList list;
};

} // namespace kiln::test
