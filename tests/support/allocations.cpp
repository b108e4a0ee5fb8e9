#include "support/allocations.hpp"

#include <cstdlib>
#include <new>

#ifdef __SANITIZE_ADDRESS__

std::optional<std::size_t> kiln::test::allocations() {
    return std::nullopt;
}

#else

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

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

std::optional<std::size_t> kiln::test::allocations() {
    return count;
}

#endif
