#include "renderer.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <kiln/api_formats.hpp>

// The compiled shaders.
#include <mesh_frag.h>
#include <mesh_vert_0.h>
#include <mesh_vert_4.h>
#include <mesh_vert_8.h>

namespace sample {
namespace {

using kiln::Attribute;

constexpr VkFormat color_format = VK_FORMAT_R8G8B8A8_SRGB;
constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
constexpr VkShaderStageFlags both_stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

/// The push constants, as in draw.glsl.
struct Draw {
    glm::vec4 base_color;
    /// The decoding of each vertex's colour and UVs, with the material's UV transform.
    glm::vec4 color_scale, color_offset;
    glm::vec4 u_row, v_row;
    glm::vec2 normal_decoding;
    float alpha_cutoff;
    std::uint32_t uv_set;
};

VkDescriptorSetLayout make_set_layout(Gpu& gpu, VkDescriptorType type, std::uint32_t count) {
    std::vector<VkDescriptorSetLayoutBinding> bindings(count);
    for (std::uint32_t binding = 0; binding < count; ++binding) {
        bindings[binding] = {binding, type, 1, both_stages};
    }
    return gpu.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                    {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, count, bindings.data()});
}

VkPipelineShaderStageCreateInfo make_stage(Gpu& gpu, VkShaderStageFlagBits stage, std::span<const std::uint32_t> code) {
    return {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = stage,
        .module = gpu.make(vkCreateShaderModule, vkDestroyShaderModule,
                           {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size_bytes(), code.data()}),
        .pName = "main"};
}

VkResult create_pipeline(VkDevice device, const VkGraphicsPipelineCreateInfo* info,
                         const VkAllocationCallbacks* allocator, VkPipeline* pipeline) {
    return vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, info, allocator, pipeline);
}

VkSampler make_sampler(Gpu& gpu, const kiln::TextureSampling& sampling) {
    constexpr std::array wraps = {VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                  VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
    const auto filter = [](kiln::TextureFilter own) {
        return own == kiln::TextureFilter::Linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    };
    return gpu.make(vkCreateSampler, vkDestroySampler,
                    {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                     .magFilter = filter(sampling.mag_filter),
                     .minFilter = filter(sampling.min_filter),
                     .mipmapMode = sampling.mip_filter == kiln::MipFilter::Linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                                                  : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                     .addressModeU = wraps[static_cast<std::size_t>(sampling.wrap_u)],
                     .addressModeV = wraps[static_cast<std::size_t>(sampling.wrap_v)],
                     .maxLod = sampling.mip_filter == kiln::MipFilter::Off ? 0.25F : VK_LOD_CLAMP_NONE});
}

Draw constants_of(const kiln::Mesh& mesh, const kiln::Surface& surface) {
    const kiln::TextureSampling& sampling = surface.texture(kiln::TextureRole::BaseColor).sampling;
    const kiln::VertexStream uvs = *mesh.find_stream(sampling.uv_set == 0 ? Attribute::Uv0 : Attribute::Uv1);
    const kiln::VertexStream colors = *mesh.find_stream(Attribute::Color);
    const kiln::VertexStream normals = *mesh.find_stream(Attribute::Normal);
    const glm::vec2 origin = sampling.transform(uvs.offset);
    return {.base_color = surface.base_color,
            .color_scale = colors.scale,
            .color_offset = colors.offset,
            .u_row = {glm::vec2(sampling.u_row) * glm::vec2(uvs.scale), origin.x, 0.0F},
            .v_row = {glm::vec2(sampling.v_row) * glm::vec2(uvs.scale), origin.y, 0.0F},
            .normal_decoding = {normals.scale.x, normals.offset.x},
            .alpha_cutoff = surface.alpha_mode == kiln::AlphaMode::Cutout ? surface.alpha_cutoff : 0.0F,
            .uv_set = sampling.uv_set};
}

} // namespace

Renderer::Renderer(Gpu& gpu, VkExtent2D size)
    : gpu_(gpu),
      size_(size),
      color_(
          gpu.make_image(color_format, size, 1, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT)),
      depth_(gpu.make_image(depth_format, size, 1, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)),
      picture_(gpu.make_buffer(VkDeviceSize{4} * size.width * size.height, VK_BUFFER_USAGE_TRANSFER_DST_BIT, true)),
      frame_layout_(make_set_layout(gpu, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 4)),
      material_layout_(make_set_layout(gpu, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1)),
      frame_set_(allocate_set(frame_layout_)) {
    const std::array sets = {frame_layout_, material_layout_};
    const VkPushConstantRange constants{both_stages, 0, sizeof(Draw)};
    layout_ =
        gpu.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                 {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, sets.size(), sets.data(), 1, &constants});
    // A missing texture has a key of zero, and is drawn as white.
    const std::array<std::uint8_t, 4> white = {255, 255, 255, 255};
    textures_[{}] = upload(color_format, std::array{kiln::Mip{1, 1, std::as_bytes(std::span(white))}}).view;
}

VkDescriptorSet Renderer::allocate_set(VkDescriptorSetLayout layout) {
    const std::array<VkDescriptorPoolSize, 2> sizes = {
        {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 4}, {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1}}};
    VkDescriptorPool pool =
        gpu_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                  {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, sizes.size(), sizes.data()});
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1, &layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(vkAllocateDescriptorSets(gpu_.device(), &info, &set), "making a descriptor set");
    return set;
}

// A mesh is one buffer, with its vertices and the indices of all its LODs. The bytes come straight from the mapped
// pack.
VkBuffer Renderer::buffer_of(const kiln::Drawn<kiln::Mesh>& mesh) {
    VkBuffer& buffer = meshes_[mesh.id];
    if (buffer == VK_NULL_HANDLE) {
        const std::span<const std::byte> data = mesh.resource->data();
        buffer = gpu_.make_buffer(data.size(),
                                  VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                                      VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                  false)
                     .buffer;
        gpu_.upload(data, [&](VkCommandBuffer commands, VkBuffer staging) {
            const VkBufferCopy whole{0, 0, data.size()};
            vkCmdCopyBuffer(commands, staging, buffer, 1, &whole);
        });
        ++mesh_uploads;
    }
    return buffer;
}

Image Renderer::upload(VkFormat format, std::span<const kiln::Mip> mips) {
    const Image image =
        gpu_.make_image(format, {mips[0].width, mips[0].height}, static_cast<std::uint32_t>(mips.size()),
                        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    gpu_.run([&](VkCommandBuffer commands) {
        change_layout(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    });
    for (std::uint32_t level = 0; level < mips.size(); ++level) {
        gpu_.upload(mips[level].data, [&](VkCommandBuffer commands, VkBuffer staging) {
            const VkBufferImageCopy copy{.imageSubresource = {image.aspect, level, 0, 1},
                                         .imageExtent = {mips[level].width, mips[level].height, 1}};
            vkCmdCopyBufferToImage(commands, staging, image.image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
        });
    }
    gpu_.run([&](VkCommandBuffer commands) {
        change_layout(commands, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    });
    return image;
}

VkImageView Renderer::image_of(const kiln::Drawn<kiln::Texture>& texture) {
    VkImageView& view = textures_[texture.id];
    if (view == VK_NULL_HANDLE) {
        const auto format =
            static_cast<VkFormat>(kiln::vulkan_format(texture.resource->format(), texture.resource->srgb()));
        if (!gpu_.can_sample(format)) {
            std::fprintf(stderr, "%s: the device lacks its format\n", texture.resource->file().name().c_str());
            std::exit(1);
        }
        std::vector<kiln::Mip> mips(texture.resource->mip_count());
        for (std::size_t level = 0; level < mips.size(); ++level) {
            mips[level] = texture.resource->mip(level);
        }
        view = upload(format, mips).view;
        ++texture_uploads;
    }
    return view;
}

// The texture is part of the key, since it may arrive later than its material, or be reloaded.
VkDescriptorSet Renderer::descriptors_of(const kiln::DrawMaterial& material) {
    const kiln::Drawn<kiln::Texture>& texture = material.texture(kiln::TextureRole::BaseColor);
    VkDescriptorSet& set = materials_[{material.id, texture.id}];
    if (set == VK_NULL_HANDLE) {
        set = allocate_set(material_layout_);
        const VkDescriptorImageInfo image{
            make_sampler(gpu_, material.surface->texture(kiln::TextureRole::BaseColor).sampling), image_of(texture),
            VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
        const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,    nullptr, set, 0, 0, 1,
                                         VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, &image};
        vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
    }
    return set;
}

VkPipeline Renderer::pipeline_of(const kiln::Mesh& mesh) {
    if (mesh.find_stream(Attribute::Color).value_or(kiln::VertexStream()).offset_in_vertex == 0) {
        std::fprintf(stderr, "%s: cook it with layout = \"interleaved\"\n", mesh.file().name().c_str());
        std::exit(1);
    }
    const std::size_t influences = mesh.find_stream(Attribute::Joints1) ? 8 : mesh.joint_count() > 0 ? 4 : 0;
    VkPipeline& pipeline = pipelines_[influences];
    if (pipeline != VK_NULL_HANDLE) {
        return pipeline;
    }
    // Each attribute's number is its location in the shader.
    std::vector<VkVertexInputBindingDescription> buffers;
    std::vector<VkVertexInputAttributeDescription> attributes;
    for (std::size_t index = 0; index < mesh.stream_count(); ++index) {
        const kiln::VertexStream stream = mesh.stream(index);
        if (stream.offset_in_vertex == 0) {
            buffers.push_back({static_cast<std::uint32_t>(buffers.size()), stream.stride, VK_VERTEX_INPUT_RATE_VERTEX});
        }
        if (stream.attribute != Attribute::Tangent && stream.attribute != Attribute::DualQuaternion) {
            attributes.push_back({static_cast<std::uint32_t>(stream.attribute), buffers.back().binding,
                                  static_cast<VkFormat>(kiln::vulkan_format(stream.format)), stream.offset_in_vertex});
        }
    }
    const std::array<std::span<const std::uint32_t>, 3> vertex_shaders = {mesh_vert_0, mesh_vert_4, mesh_vert_8};
    const std::array stages = {make_stage(gpu_, VK_SHADER_STAGE_VERTEX_BIT, vertex_shaders[influences / 4]),
                               make_stage(gpu_, VK_SHADER_STAGE_FRAGMENT_BIT, mesh_frag)};
    const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                     nullptr,
                                                     0,
                                                     static_cast<std::uint32_t>(buffers.size()),
                                                     buffers.data(),
                                                     static_cast<std::uint32_t>(attributes.size()),
                                                     attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkViewport viewport{0.0F, 0.0F, static_cast<float>(size_.width), static_cast<float>(size_.height),
                              0.0F, 1.0F};
    const VkRect2D scissor{{}, size_};
    const VkPipelineViewportStateCreateInfo viewports{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &scissor};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1.0F};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_LESS};
    const VkPipelineColorBlendAttachmentState opaque{.colorWriteMask = 0xF};
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount = 1,
                                                    .pAttachments = &opaque};
    const std::array changing = {VK_DYNAMIC_STATE_CULL_MODE, VK_DYNAMIC_STATE_FRONT_FACE};
    const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0,
                                                   changing.size(), changing.data()};
    const VkPipelineRenderingCreateInfo targets{
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, 1, &color_format, depth_format};
    pipeline =
        gpu_.make(create_pipeline, vkDestroyPipeline,
                  {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, &targets, 0, stages.size(), stages.data(), &input,
                   &assembly, nullptr, &viewports, &raster, &samples, &depth, &blend, &dynamic, layout_});
    return pipeline;
}

void Renderer::set_storage(std::uint32_t binding, std::span<const std::byte> bytes) {
    Buffer& buffer = storage_[binding];
    if (buffer.mapped.size() <= bytes.size()) {
        buffer = gpu_.make_buffer(2 * bytes.size() + sizeof(glm::mat4), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, true);
        const VkDescriptorBufferInfo whole{buffer.buffer, 0, VK_WHOLE_SIZE};
        const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, frame_set_, binding, 0, 1,
                                         VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,      nullptr, &whole};
        vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
    }
    std::ranges::copy(bytes, buffer.mapped.begin());
}

// One instanced call for each material slot. The first instance is the batch's place in the list's matrices.
void Renderer::draw_batch(VkCommandBuffer commands, const kiln::DrawList& list, const kiln::DrawBatch& batch) {
    const kiln::Mesh& mesh = *batch.mesh.resource;
    const std::array buffers = {buffer_of(batch.mesh), buffer_of(batch.mesh)};
    const std::array<VkDeviceSize, 2> starts = {mesh.find_stream(Attribute::Position)->buffer_start,
                                                mesh.find_stream(Attribute::Normal)->buffer_start};
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_of(mesh));
    vkCmdBindVertexBuffers(commands, 0, buffers.size(), buffers.data(), starts.data());
    vkCmdBindIndexBuffer(commands, buffers[0], mesh.index_start(),
                         mesh.index_size() == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
    vkCmdSetFrontFace(commands, batch.mirrored ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE);
    const std::span<const kiln::IndexRange> ranges = mesh.lod(batch.lod).ranges;
    for (std::size_t slot = 0; slot < ranges.size(); ++slot) {
        const kiln::DrawMaterial& material = list.materials()[batch.materials[slot]];
        const Draw constants = constants_of(mesh, *material.surface);
        VkDescriptorSet set = descriptors_of(material);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 1, 1, &set, 0, nullptr);
        vkCmdPushConstants(commands, layout_, both_stages, 0, sizeof constants, &constants);
        vkCmdSetCullMode(commands, material.surface->two_sided ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT);
        vkCmdDrawIndexed(commands, ranges[slot].count, batch.count, ranges[slot].first, 0, batch.first);
        ++draw_calls;
    }
}

std::span<const std::byte> Renderer::draw(const kiln::DrawList& list, const glm::mat4& to_clip, const glm::vec3& sun) {
    // Uploads come first, as they have commands of their own.
    for (const kiln::DrawBatch& batch : list.batches()) {
        buffer_of(batch.mesh);
    }
    for (const kiln::DrawMaterial& material : list.materials()) {
        descriptors_of(material);
    }
    const std::array camera = {to_clip[0], to_clip[1], to_clip[2], to_clip[3], glm::vec4(sun, 0.0F)};
    set_storage(0, std::as_bytes(std::span(camera)));
    set_storage(1, std::as_bytes(list.matrices()));
    set_storage(2, std::as_bytes(list.first_bones()));
    set_storage(3, std::as_bytes(list.bones()));

    draw_calls = 0;
    gpu_.run([&](VkCommandBuffer commands) {
        const auto cleared = [commands](const Image& image, VkImageLayout layout, VkClearValue value) {
            change_layout(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, layout);
            return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView = image.view,
                                             .imageLayout = layout,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                             .clearValue = value};
        };
        const auto color = cleared(color_, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, {});
        const auto depth = cleared(depth_, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL, {.depthStencil = {1.0F}});
        const VkRenderingInfo pass{VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, {{}, size_}, 1, 0, 1, &color, &depth};
        vkCmdBeginRendering(commands, &pass);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &frame_set_, 0, nullptr);
        for (const kiln::DrawBatch& batch : list.batches()) {
            draw_batch(commands, list, batch);
        }
        vkCmdEndRendering(commands);
        change_layout(commands, color_, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        const VkBufferImageCopy whole{.imageSubresource = {color_.aspect, 0, 0, 1},
                                      .imageExtent = {size_.width, size_.height, 1}};
        vkCmdCopyImageToBuffer(commands, color_.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, picture_.buffer, 1,
                               &whole);
    });
    return picture_.mapped;
}

} // namespace sample
