// The shared library has its own copy of the C++ library and exports none of it, so these take all of its allocations
// and none of the program's.

#include <cstdlib>
#include <new>

#include "kiln/allocator.hpp"

namespace {

/// It lies before each allocation.
struct alignas(16) Origin {
    const kiln::Allocator* allocator;
    std::size_t size;
};

} // namespace

void* operator new(std::size_t size) {
    const Origin origin{kiln::allocator(), size + sizeof(Origin)};
    void* memory = origin.size < size            ? nullptr
                   : origin.allocator != nullptr ? origin.allocator->allocate(origin.allocator->user, origin.size)
                                                 : std::malloc(origin.size);
    if (memory == nullptr) {
        throw std::bad_alloc();
    }
    return new (memory) Origin(origin) + 1;
}

void operator delete(void* memory) noexcept {
    if (memory == nullptr) {
        return;
    }
    Origin* origin = static_cast<Origin*>(memory) - 1;
    if (origin->allocator != nullptr) {
        origin->allocator->free(origin->allocator->user, origin, origin->size);
    } else {
        std::free(origin);
    }
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    operator delete(memory);
}
