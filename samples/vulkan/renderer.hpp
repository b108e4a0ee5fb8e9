#pragma once

#include <map>
#include <tuple>

#include <kiln/draw_list.hpp>

#include "gpu.hpp"

namespace sample {

/// Draws kiln's draw lists with Vulkan: base colours, cut-outs and linear skinning, for meshes that were cooked with
/// `layout = "interleaved"`. It keeps all that it uploads; an engine would drop what it has not drawn for a while.
class Renderer {
public:
    Renderer(Gpu& gpu, VkExtent2D size);

    /// Returns the picture, as rows of sRGB texels from the top. Without a direction for the sun, it is unlit.
    std::span<const std::byte> draw(const kiln::DrawList& list, const glm::mat4& to_clip, const glm::vec3& sun);

    std::size_t mesh_uploads = 0;
    std::size_t texture_uploads = 0;
    std::size_t draw_calls = 0;
    [[nodiscard]] std::size_t pipeline_count() const { return pipelines_.size(); }

private:
    VkBuffer buffer_of(const kiln::Drawn<kiln::Mesh>& mesh);
    Image upload(VkFormat format, std::span<const kiln::Mip> mips);
    VkImageView image_of(const kiln::Drawn<kiln::Texture>& texture);
    VkDescriptorSet descriptors_of(const kiln::DrawMaterial& material);
    VkPipeline pipeline_of(const kiln::Mesh& mesh);
    VkDescriptorSet allocate_set(VkDescriptorSetLayout layout);
    void set_storage(std::uint32_t binding, std::span<const std::byte> bytes);
    void draw_batch(VkCommandBuffer commands, const kiln::DrawList& list, const kiln::DrawBatch& batch);

    Gpu& gpu_;
    VkExtent2D size_;
    Image color_;
    Image depth_;
    Buffer picture_;
    VkDescriptorSetLayout frame_layout_;
    VkDescriptorSetLayout material_layout_;
    VkPipelineLayout layout_;
    VkDescriptorSet frame_set_;
    /// The camera, the matrices, the first bones and the bones.
    std::array<Buffer, 4> storage_;

    /// The keys stay the same from frame to frame, even if the cache evicts a resource and loads it again.
    std::map<kiln::Hash, VkBuffer> meshes_;
    std::map<kiln::Hash, VkImageView> textures_;
    std::map<std::tuple<std::uint64_t, kiln::Hash>, VkDescriptorSet> materials_;
    /// By the number of skin influences, which decides the layout.
    std::map<std::size_t, VkPipeline> pipelines_;
};

} // namespace sample
