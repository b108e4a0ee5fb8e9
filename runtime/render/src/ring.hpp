#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "gl.hpp"

namespace kiln::render {

/// A mapped buffer that is written round and round, behind fences. What is written stays until `release`; if that does
/// not fit, the ring grows.
class Ring {
public:
    Ring(const char* label, std::size_t capacity);

    /// Calls `fill` with the bytes, which start at a multiple of 16 and are only to be written. The slice is empty if
    /// the driver has no memory.
    template <class Fill>
    Slice fill(std::size_t size, Fill fill) {
        const Slice slice = allocate(size);
        if (slice.size > 0) {
            fill(memory_ + slice.offset);
            glFlushMappedNamedBufferRange(slice.buffer, slice.offset, slice.size);
        }
        return slice;
    }

    Slice write(std::span<const std::byte> bytes);

    template <class Value>
    Slice write_value(const Value& value) {
        return write(std::as_bytes(std::span(&value, 1)));
    }

    /// All draws that read what was written have been called.
    void release();
    /// The same, and it makes room for three times as much, so that a frame like this one waits for no earlier one.
    void release_frame();

    /// Whether any memory was refused since this was last called.
    [[nodiscard]] bool take_failure() { return std::exchange(failed_, false); }

private:
    struct DeleteSync {
        void operator()(GLsync sync) const { glDeleteSync(sync); }
    };

    struct Fence {
        std::unique_ptr<std::remove_pointer_t<GLsync>, DeleteSync> sync;
        std::uint64_t end = 0;
    };

    Slice allocate(std::size_t size);
    void replace(std::size_t capacity);
    void add_fence();

    const char* label_;
    std::size_t alignment_ = 16;
    std::size_t capacity_;
    Buffer buffer_;
    std::byte* memory_ = nullptr;
    /// Earlier, smaller buffers with bytes that are not released.
    std::vector<Buffer> retired_;
    /// Oldest first.
    std::vector<Fence> fences_;
    /// Counts of bytes, which do not wrap: read by the GPU, behind a fence, released, and written.
    std::uint64_t read_ = 0;
    std::uint64_t fenced_ = 0;
    std::uint64_t released_ = 0;
    std::uint64_t written_ = 0;
    bool failed_ = false;
};

} // namespace kiln::render
