#pragma once

#include <cstddef>

namespace kiln {

/// A game's own source of memory. Its functions may be called from any thread that calls kiln.
struct Allocator {
    /// Returns `size` bytes that are aligned to 16, or null if there is not enough memory.
    void* (*allocate)(void* user, std::size_t size) = nullptr;
    /// Frees what `allocate` returned, which had that size.
    void (*free)(void* user, void* memory, std::size_t size) = nullptr;
    /// Is passed to both.
    void* user = nullptr;
};

/// Sets where the runtime gets the memory for the files that it reads or unpacks, and for zstd. Null restores the
/// operating system's. Memory goes back to the allocator that it came from, so that must outlive it. Thread-safe.
///
/// Files that are mapped or used in place take no such memory. All else is in standard containers, which use the
/// program's `operator new`.
void set_allocator(const Allocator* allocator);

/// Returns what `set_allocator` last set.
[[nodiscard]] const Allocator* allocator();

} // namespace kiln
