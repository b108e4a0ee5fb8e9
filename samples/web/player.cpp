// Loads a pack from memory, plays a clip, and gives JavaScript the posed triangles.

#include <emscripten/emscripten.h>

#include <optional>
#include <string>
#include <vector>

#include <kiln/scene.hpp>

namespace {

struct Player {
    kiln::Mounts mounts;
    kiln::ResourceCache cache{mounts};
    kiln::Scene scene{cache};
    kiln::DrawList list;
    std::vector<glm::vec3> positions;
    /// Three for each triangle.
    std::vector<glm::vec3> corners;

    kiln::Result<void> open(std::vector<std::byte> bytes, const std::string& source, const char* clip) {
        return kiln::Pack::open(kiln::Blob::from_vector(std::move(bytes), "the pack"))
            .and_then([&](const kiln::Pack& pack) { return mounts.add(pack); })
            .and_then([&] { return cache.load<kiln::Model>(source + ".kmodel"); })
            .and_then([&](const kiln::Handle<kiln::Model>& model) {
                kiln::Animator& animator = scene.animator(scene.add(model));
                return cache.load<kiln::AnimationSet>(source + ".kanim")
                    .and_then([&](const auto& set) { return animator.bind(set); })
                    .and_then([&] { return animator.play(clip, {.loop = true}); });
            });
    }

    void add_triangles(const kiln::DrawBatch& batch, std::uint32_t copy) {
        const kiln::Mesh& mesh = *batch.mesh.resource;
        const kiln::MeshLod lod = mesh.lod(batch.lod);
        positions.resize(lod.vertex_count);
        kiln::deform_vertices(mesh, list.deformation(batch, copy), {.positions = positions});
        for (const kiln::IndexRange& range : lod.ranges) {
            for (std::uint32_t at = range.first; at < range.first + range.count; ++at) {
                corners.emplace_back(list.matrices()[batch.first + copy] * glm::vec4(positions[mesh.index(at)], 1.0F));
            }
        }
    }
};

std::vector<std::byte> download;
std::optional<Player> player;
std::string last_error;

} // namespace

extern "C" {

/// Returns where to put the bytes of a pack.
EMSCRIPTEN_KEEPALIVE std::byte* room_for_pack(std::size_t size) {
    download.resize(size);
    return download.data();
}

/// Returns why it failed, or empty text.
EMSCRIPTEN_KEEPALIVE const char* open_character(const char* source, const char* clip) {
    const kiln::Result<void> opened = player.emplace().open(std::move(download), source, clip);
    last_error = opened ? "" : opened.error().message();
    return last_error.c_str();
}

/// Moves the clip on, and returns the number of triangles.
EMSCRIPTEN_KEEPALIVE std::size_t advance(float seconds) {
    player->scene.update(seconds);
    player->scene.collect(kiln::View(), player->list);
    player->corners.clear();
    for (const kiln::DrawBatch& batch : player->list.batches()) {
        for (std::uint32_t copy = 0; copy < batch.count; ++copy) {
            player->add_triangles(batch, copy);
        }
    }
    return player->corners.size() / 3;
}

EMSCRIPTEN_KEEPALIVE const glm::vec3* corners() {
    return player->corners.data();
}
}
