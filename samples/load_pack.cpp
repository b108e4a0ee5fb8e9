// Loads a model from a pack, places twenty of it, and prints what a renderer would draw.
//     load_pack game.kpack props/crate.obj.kmodel

#include <cstdio>

#include <kiln/scene.hpp>

int main(int count, char** arguments) {
    if (count != 3) {
        std::fputs("usage: load_pack PACK MODEL\n", stderr);
        return 2;
    }
    kiln::Mounts mounts;
    kiln::ResourceCache cache(mounts, {.budget = 64 << 20});
    const auto model = mounts.add(arguments[1]).and_then([&] { return cache.load<kiln::Model>(arguments[2]); });
    if (!model) {
        std::fprintf(stderr, "%s\n", model.error().message().c_str());
        return 1;
    }

    kiln::Scene scene(cache);
    for (int index = 0; index < 20; ++index) {
        scene.add(*model, {.translation = {0, 0, -10 * (index + 1)}});
    }
    kiln::DrawList list;
    scene.collect(kiln::Camera{.position = {0, 1, 0}}, list);

    for (const kiln::DrawBatch& batch : list.batches()) {
        const std::size_t triangles = batch.mesh.resource->lod(batch.lod).triangle_count();
        std::printf("%u x LOD %u, %zu triangles each\n", batch.count, batch.lod, triangles);
    }
    std::printf("%zu resources in memory\n", cache.stats().resident_count);
}
