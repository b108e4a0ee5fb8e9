#include <cstdio>

#include <kiln/resource_cache.hpp>

int main() {
    kiln::Mounts mounts;
    kiln::ResourceCache cache(mounts);
    const auto mesh = mounts.add("game.kpack")
                          .and_then([&] { return cache.load<kiln::Model>("roof.obj.kmodel"); })
                          .and_then([&](const kiln::Handle<kiln::Model>& model) { return cache.load_mesh(model, 0); });
    if (!mesh) {
        std::puts(mesh.error().message().c_str());
        return 1;
    }
    std::printf("%zu triangles\n", (*mesh)->lod(0).triangle_count());
    return 0;
}
