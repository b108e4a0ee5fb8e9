#pragma once

// The plain Vulkan that the sample stands on. An engine has its own, and none of it knows about kiln.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <vulkan/vulkan.h>

namespace sample {

/// Ends the program unless the call succeeded.
void check(VkResult result, const char* what);

struct Buffer {
    VkBuffer buffer = VK_NULL_HANDLE;
    /// Empty unless the CPU can reach it.
    std::span<std::byte> mapped;
};

struct Image {
    VkImage image = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;
    VkImageAspectFlags aspect = 0;
};

/// A Vulkan 1.3 device with one queue and no window. All that it makes lives as long as it does.
class Gpu {
public:
    /// The exit status of the program if the machine has no such device.
    static constexpr int no_device = 77;

    Gpu();
    Gpu(const Gpu&) = delete;
    Gpu& operator=(const Gpu&) = delete;
    ~Gpu();

    [[nodiscard]] VkDevice device() const { return device_; }
    [[nodiscard]] bool can_sample(VkFormat format) const;

    [[nodiscard]] Buffer make_buffer(VkDeviceSize size, VkBufferUsageFlags usage, bool mapped);
    [[nodiscard]] Image make_image(VkFormat format, VkExtent2D size, std::uint32_t mips, VkImageUsageFlags usage);

    /// Makes an object with its `vkCreate` function, and later destroys it with the matching one.
    template <class Object, class Info>
    Object make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Object*),
                void (*destroy)(VkDevice, Object, const VkAllocationCallbacks*),
                const std::type_identity_t<Info>& info) {
        Object object{};
        check(create(device_, &info, nullptr, &object), "making an object");
        destructors_.emplace_back([this, destroy, object] { destroy(device_, object, nullptr); });
        return object;
    }

    /// Records commands, runs them, and waits for their end.
    void run(const std::function<void(VkCommandBuffer)>& record);
    /// The same, for commands that copy from a staging buffer with these bytes.
    void upload(std::span<const std::byte> bytes, const std::function<void(VkCommandBuffer, VkBuffer)>& record);

private:
    VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties);

    VkInstance instance_ = VK_NULL_HANDLE;
    VkPhysicalDevice physical_ = VK_NULL_HANDLE;
    VkDevice device_ = VK_NULL_HANDLE;
    VkQueue queue_ = VK_NULL_HANDLE;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    std::vector<std::function<void()>> destructors_;
};

/// Waits for all earlier commands, and changes the layout of a whole image.
void change_layout(VkCommandBuffer commands, const Image& image, VkImageLayout from, VkImageLayout to);

} // namespace sample
