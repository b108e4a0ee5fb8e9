#include "gpu.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

namespace sample {
namespace {

constexpr VkAccessFlags any_access = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

/// Returns the first device with Vulkan 1.3, and sets `family` to a queue family that draws.
VkPhysicalDevice choose_device(VkInstance instance, std::uint32_t& family) {
    std::array<VkPhysicalDevice, 16> devices{};
    std::uint32_t count = devices.size();
    if (vkEnumeratePhysicalDevices(instance, &count, devices.data()) < 0) {
        return VK_NULL_HANDLE;
    }
    for (VkPhysicalDevice device : std::span(devices).first(count)) {
        VkPhysicalDeviceProperties properties{};
        vkGetPhysicalDeviceProperties(device, &properties);
        std::array<VkQueueFamilyProperties, 16> families{};
        std::uint32_t family_count = families.size();
        vkGetPhysicalDeviceQueueFamilyProperties(device, &family_count, families.data());
        for (family = 0; family < family_count && properties.apiVersion >= VK_API_VERSION_1_3; ++family) {
            if ((families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0) {
                std::printf("device: %s\n", properties.deviceName);
                return device;
            }
        }
    }
    return VK_NULL_HANDLE;
}

} // namespace

void check(VkResult result, const char* what) {
    if (result != VK_SUCCESS) {
        std::fprintf(stderr, "Vulkan error %d while %s\n", result, what);
        std::exit(1);
    }
}

Gpu::Gpu() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instance{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                        .pApplicationInfo = &application};
    std::uint32_t family = 0;
    if (vkCreateInstance(&instance, nullptr, &instance_) == VK_SUCCESS) {
        physical_ = choose_device(instance_, family);
    }
    if (physical_ == VK_NULL_HANDLE) {
        std::fputs("there is no Vulkan 1.3 device\n", stderr);
        std::exit(no_device);
    }

    VkPhysicalDeviceFeatures offered{};
    vkGetPhysicalDeviceFeatures(physical_, &offered);
    const VkPhysicalDeviceFeatures features{.textureCompressionASTC_LDR = offered.textureCompressionASTC_LDR,
                                            .textureCompressionBC = offered.textureCompressionBC};
    const VkPhysicalDeviceVulkan13Features newer{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                 .dynamicRendering = VK_TRUE};
    const float priority = 1.0F;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = family,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    const VkDeviceCreateInfo device{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                    .pNext = &newer,
                                    .queueCreateInfoCount = 1,
                                    .pQueueCreateInfos = &queue,
                                    .pEnabledFeatures = &features};
    check(vkCreateDevice(physical_, &device, nullptr, &device_), "making the device");
    vkGetDeviceQueue(device_, family, 0, &queue_);

    const VkCommandBufferAllocateInfo commands{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = make(vkCreateCommandPool, vkDestroyCommandPool,
                            {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                             VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family}),
        .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(device_, &commands, &commands_), "making a command buffer");
}

Gpu::~Gpu() {
    for (; !destructors_.empty(); destructors_.pop_back()) {
        destructors_.back()();
    }
    vkDestroyDevice(device_, nullptr);
    vkDestroyInstance(instance_, nullptr);
}

bool Gpu::can_sample(VkFormat format) const {
    VkFormatProperties properties{};
    vkGetPhysicalDeviceFormatProperties(physical_, format, &properties);
    return (properties.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT) != 0;
}

VkDeviceMemory Gpu::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties) {
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
    std::uint32_t type = 0;
    while (type + 1 < memory.memoryTypeCount && ((needs.memoryTypeBits >> type & 1U) == 0 ||
                                                 (memory.memoryTypes[type].propertyFlags & properties) != properties)) {
        ++type;
    }
    return make(vkAllocateMemory, vkFreeMemory, {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type});
}

Buffer Gpu::make_buffer(VkDeviceSize size, VkBufferUsageFlags usage, bool mapped) {
    VkBuffer buffer = make(vkCreateBuffer, vkDestroyBuffer,
                           {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage});
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device_, buffer, &needs);
    VkDeviceMemory memory =
        allocate(needs, mapped ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                               : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check(vkBindBufferMemory(device_, buffer, memory, 0), "binding a buffer");
    void* bytes = nullptr;
    if (mapped) {
        check(vkMapMemory(device_, memory, 0, size, 0, &bytes), "mapping a buffer");
    }
    return {buffer, {static_cast<std::byte*>(bytes), mapped ? size : 0}};
}

Image Gpu::make_image(VkFormat format, VkExtent2D size, std::uint32_t mips, VkImageUsageFlags usage) {
    VkImage image = make(vkCreateImage, vkDestroyImage,
                         {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                          .imageType = VK_IMAGE_TYPE_2D,
                          .format = format,
                          .extent = {size.width, size.height, 1},
                          .mipLevels = mips,
                          .arrayLayers = 1,
                          .samples = VK_SAMPLE_COUNT_1_BIT,
                          .usage = usage});
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(device_, image, &needs);
    check(vkBindImageMemory(device_, image, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0),
          "binding an image");
    const VkImageAspectFlags aspect =
        format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    VkImageView view = make(vkCreateImageView, vkDestroyImageView,
                            {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                             .image = image,
                             .viewType = VK_IMAGE_VIEW_TYPE_2D,
                             .format = format,
                             .subresourceRange = {aspect, 0, mips, 0, 1}});
    return {image, view, aspect};
}

void Gpu::run(const std::function<void(VkCommandBuffer)>& record) {
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands_, &begin), "beginning commands");
    record(commands_);
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, any_access, any_access};
    vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, nullptr, 0,
                         nullptr);
    check(vkEndCommandBuffer(commands_), "ending commands");
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
    check(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE), "submitting commands");
    check(vkQueueWaitIdle(queue_), "waiting for commands");
}

void Gpu::upload(std::span<const std::byte> bytes, const std::function<void(VkCommandBuffer, VkBuffer)>& record) {
    const std::size_t kept = destructors_.size();
    const Buffer staging = make_buffer(bytes.size(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT, true);
    std::ranges::copy(bytes, staging.mapped.begin());
    run([&](VkCommandBuffer commands) { record(commands, staging.buffer); });
    for (; destructors_.size() > kept; destructors_.pop_back()) {
        destructors_.back()();
    }
}

void change_layout(VkCommandBuffer commands, const Image& image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       nullptr,
                                       any_access,
                                       any_access,
                                       from,
                                       to,
                                       VK_QUEUE_FAMILY_IGNORED,
                                       VK_QUEUE_FAMILY_IGNORED,
                                       image.image,
                                       {image.aspect, 0, VK_REMAINING_MIP_LEVELS, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &barrier);
}

} // namespace sample
