#include "support/allocations.hpp"

#include <cstdlib>
#include <new>

#ifdef __SANITIZE_ADDRESS__

std::optional<std::size_t> kiln::test::allocations() {
    return std::nullopt;
}

#else

// Inlined, they look to GCC like a free of what `new` gave.
#ifdef __GNUC__
#define KILN_NOT_INLINED __attribute__((noinline))
#else
#define KILN_NOT_INLINED
#endif

namespace {
thread_local std::size_t count = 0;
}

void* operator new(std::size_t size) {
    ++count;
    void* memory = std::malloc(size + (size == 0 ? 1 : 0));
    if (memory == nullptr) {
        throw std::bad_alloc();
    }
    return memory;
}

KILN_NOT_INLINED void operator delete(void* memory) noexcept {
    std::free(memory);
}

KILN_NOT_INLINED void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

std::optional<std::size_t> kiln::test::allocations() {
    return count;
}

#endif
