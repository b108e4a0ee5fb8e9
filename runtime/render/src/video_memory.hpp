#pragma once

#include <unordered_map>
#include <vector>

#include "residency.hpp"
#include "video_mesh.hpp"
#include "video_texture.hpp"

namespace kiln::render {

/// The meshes and textures that stay on the GPU. A frame names all that it wants, and only then is it settled what
/// stays, so nothing is sent just to be dropped.
///
/// To the policy a mesh is one item. A texture is one for its smallest mips and one for each larger mip, which is worth
/// a quarter of the next for its size, and so goes first.
class VideoMemory {
public:
    void begin_frame(const RenderSettings& settings);
    /// What these name must stay in memory until `settle` has returned.
    void want(const Drawn<Mesh>& mesh);
    void want(const Drawn<Texture>& texture);
    /// Drops what no longer fits, and sends what is wanted and does.
    void settle(FrameStats& stats, std::vector<Error>& errors);

    /// Whether, since this was last called, the driver has had no room for even a texture's smallest mip.
    [[nodiscard]] bool take_failure() { return std::exchange(failed_, false); }

    /// Of what was wanted. A mesh that has no buffer is to be streamed.
    [[nodiscard]] GLuint buffer_of(const Hash& mesh) const { return entries_.find(mesh)->second.mesh.buffer(); }
    [[nodiscard]] GLuint name_of(const Hash& texture) const { return entries_.find(texture)->second.texture.name(); }

private:
    struct Piece {
        Residency::Item item = 0;
        std::uint64_t size = 0;
        bool resident = false;
    };

    struct Entry {
        /// Each is of use only with those before it.
        std::vector<Piece> pieces;
        /// One of the two, while it is wanted.
        Drawn<Mesh> wanted_mesh;
        Drawn<Texture> wanted_texture;
        VideoMesh mesh;
        VideoTexture texture;
        std::uint64_t last_frame = 0;
        /// Whether its first piece cannot be evicted.
        bool held = false;

        [[nodiscard]] std::size_t usable_pieces() const;
    };

    struct HashOfHash {
        std::size_t operator()(const Hash& hash) const { return hash.low ^ hash.high; }
    };

    /// Null if this frame has wanted it already.
    Entry* newly_wanted(const Hash& id, const ChangeLog* changes);
    void add_piece(Entry& entry, std::uint64_t size);
    void use(Entry& entry);
    void evict();
    void forget(const Entry& entry);
    void forget_the_unused();
    void forget_the_destroyed();

    Residency policy_{0};
    std::unordered_map<Hash, Entry, HashOfHash> entries_;
    /// By item.
    std::vector<Entry*> owners_;
    std::vector<Entry*> wanted_;
    std::vector<Entry*> held_;
    std::vector<Entry*> evicted_;
    std::vector<Region> regions_;
    /// The dynamic ones, each with a pointer that expires with it.
    std::unordered_map<Hash, std::weak_ptr<const void>, HashOfHash> lives_;
    std::uint64_t frame_ = 0;
    RenderSettings settings_;
    bool failed_ = false;
};

} // namespace kiln::render
