#pragma once

#include "scene/instances.hpp"

namespace kiln {

/// A vector that only ever grows, so that a frame neither allocates nor clears it.
template <class Value>
class Scratch {
public:
    std::span<Value> resize(std::size_t size) {
        if (size > values_.size()) {
            values_.resize(size + size / 4);
        }
        size_ = size;
        return values();
    }
    [[nodiscard]] std::span<Value> values() { return {values_.data(), size_}; }

private:
    std::vector<Value> values_;
    std::size_t size_ = 0;
};

struct DrawList::Storage {
    /// What keeps all that the list names in memory.
    struct Pins {
        std::vector<Handle<Mesh>> meshes;
        std::vector<Handle<Texture>> textures;
        std::vector<DynamicMesh> dynamic_meshes;
        std::vector<DynamicTexture> dynamic_textures;
        Scene::Surfaces surfaces;
    };

    /// The visible instances of one look, LOD and kind.
    struct Bucket {
        const detail::Look* look = nullptr;
        std::uint32_t lod = 0;
        detail::Instances::Kind kind{};
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        /// If it has skinned parts, where its bones start; a posed instance has a run of its own.
        std::optional<std::uint32_t> first_bone;
    };

    /// One part, for those of a bucket's instances in which it is mirrored, or is not.
    struct Piece {
        Drawn<Mesh> mesh;
        const detail::LookPart* part = nullptr;
        std::uint32_t bucket = 0;
        std::uint32_t count = 0;
        bool mirrored = false;
        bool morphed = false;
    };

    std::vector<DrawBatch> batches;
    std::vector<DrawMaterial> materials;
    std::vector<Drawn<Texture>> extension_textures;
    std::vector<std::uint32_t> slot_materials;
    Scratch<glm::mat4> matrices;
    Scratch<InstanceId> instances;
    Scratch<std::uint32_t> first_bones;
    Scratch<glm::mat4> bones;
    Scratch<std::uint32_t> first_weights;
    Scratch<float> morph_weights;
    Scratch<glm::mat4> previous_matrices;
    Scratch<glm::mat4> previous_bones;
    Scratch<float> previous_morph_weights;
    std::vector<Error> errors;
    /// The number of the scene's collection that last filled it.
    std::uint64_t round = 0;
    std::size_t visible = 0;
    std::size_t pending = 0;
    std::uint64_t triangles = 0;
    Pins pins;
    /// The last collection's, which go only once this one has its own.
    Pins earlier_pins;

    Scratch<std::uint32_t> in_view;
    Scratch<std::uint32_t> bucket_of;
    Scratch<std::uint32_t> by_bucket;
    std::vector<Bucket> buckets;
    /// By the number of a look: where its buckets start, if the bucket there has that look.
    Scratch<std::uint32_t> first_buckets;
    std::vector<Piece> pieces;
    std::vector<Drawn<Mesh>> shape_meshes;
};

} // namespace kiln
