#include "base/memory.hpp"

#include <algorithm>
#include <atomic>

#include "io/os.hpp"
#include "kiln/allocator.hpp"

namespace kiln {
namespace {

std::atomic<const Allocator*> current_allocator = nullptr;

} // namespace

void set_allocator(const Allocator* allocator) {
    current_allocator = allocator;
}

const Allocator* allocator() {
    return current_allocator;
}

std::shared_ptr<std::byte> allocate_bytes(std::size_t size) {
    if (size >= PTRDIFF_MAX) {
        return nullptr;
    }
    const Allocator* own = allocator();
    if (own == nullptr) {
        return os::allocate(size);
    }
    size = std::max<std::size_t>(size, 1);
    auto* memory = static_cast<std::byte*>(own->allocate(own->user, size));
    if (memory == nullptr) {
        return nullptr;
    }
    return {memory, [own, size](std::byte* bytes) { own->free(own->user, bytes, size); }};
}

} // namespace kiln
