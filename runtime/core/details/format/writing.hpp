#pragma once

// Writes the files that both the pipeline and a running game make. The caller keeps them under 2 GiB.

#include <span>
#include <vector>

#include "format/versions.hpp"
#include "kiln/mesh.hpp"
#include "kiln/texture.hpp"

namespace kiln::format {

/// Returns a finished FlatBuffer with its trailer. `version` is the lowest of its kind that can read the content.
[[nodiscard]] std::vector<std::byte> seal(std::span<const std::byte> content, std::uint32_t version = first_version);

struct MeshContent {
    std::uint32_t vertex_count = 0;
    /// Their data is tightly packed, whatever their stride and offset in the file will be. Where it is empty, it is
    /// zeros.
    std::vector<VertexStream> streams;
    std::uint32_t index_size = 4;
    std::span<const std::byte> indices;
    std::vector<MeshLod> lods;
    std::uint32_t joint_count = 0;
    Box bounds;
    std::span<const TreeNode> bvh;
    /// None, or one for each LOD.
    std::vector<Meshlets> meshlets;
    MorphTargets morph_targets;
};

/// Returns the bytes that a LOD's meshlets take.
[[nodiscard]] inline std::size_t size_of(const Meshlets& lists) {
    return lists.meshlets.size_bytes() + lists.vertices.size_bytes() + lists.triangles.size_bytes();
}

[[nodiscard]] std::vector<std::byte> write_mesh(const MeshContent& mesh);

struct TextureContent {
    TextureFormat format = TextureFormat::Rgba8;
    bool srgb = false;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint8_t faces = 1;
    /// Largest first; each has all the faces.
    std::vector<std::span<const std::byte>> mips;
    /// Negative if it was not measured.
    float rms_error = -1.0F;
    bool has_y_in_alpha = false;
    bool is_prefiltered = false;
    std::span<const glm::vec3> irradiance;
};

[[nodiscard]] std::vector<std::byte> write_texture(const TextureContent& texture);

} // namespace kiln::format
