#include "ring.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace kiln::render {
namespace {

std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
    return (value + step - 1) / step * step;
}

} // namespace

Ring::Ring(const char* label, std::size_t capacity) : label_(label), capacity_(capacity) {
    for (const GLenum name : {GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT, GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT}) {
        GLint alignment = 0;
        glGetIntegerv(name, &alignment);
        alignment_ = std::max(alignment_, static_cast<std::size_t>(alignment));
    }
}

void Ring::replace(std::size_t capacity) {
    constexpr GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT;
    retired_.push_back(std::move(buffer_));
    buffer_ = make_buffer(label_, capacity, nullptr, access);
    memory_ = buffer_ == 0 ? nullptr
                           : static_cast<std::byte*>(glMapNamedBufferRange(
                                 buffer_, 0, static_cast<GLsizeiptr>(capacity), access | GL_MAP_FLUSH_EXPLICIT_BIT));
    capacity_ = memory_ != nullptr ? capacity : capacity_;
    fences_.clear();
    read_ = fenced_ = released_ = written_ = 0;
}

void Ring::add_fence() {
    fences_.push_back({{glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), {}}, released_});
    fenced_ = released_;
}

Slice Ring::allocate(std::size_t size) {
    if (size == 0) {
        return {};
    }
    std::uint64_t start = round_up(written_, alignment_);
    start = start % capacity_ + size > capacity_ ? round_up(start, capacity_) : start;
    released_ = released_ == written_ ? start : released_;
    if (memory_ == nullptr || start + size > released_ + capacity_) {
        replace(std::max(memory_ == nullptr ? capacity_ : 2 * capacity_, std::bit_ceil(size)));
        start = 0;
    }
    if (memory_ == nullptr) {
        failed_ = true;
        return {};
    }
    while (start + size > read_ + capacity_) {
        if (fences_.empty()) {
            add_fence();
        }
        constexpr GLuint64 second = 1'000'000'000;
        while (glClientWaitSync(fences_.front().sync.get(), GL_SYNC_FLUSH_COMMANDS_BIT, second) == GL_TIMEOUT_EXPIRED) {
        }
        read_ = fences_.front().end;
        fences_.erase(fences_.begin());
    }
    written_ = start + size;
    return {buffer_, static_cast<GLintptr>(start % capacity_), static_cast<GLsizeiptr>(size)};
}

Slice Ring::write(std::span<const std::byte> bytes) {
    return fill(bytes.size(), [bytes](std::byte* place) { std::memcpy(place, bytes.data(), bytes.size()); });
}

void Ring::release() {
    released_ = written_;
    retired_.clear();
    if (released_ - fenced_ >= capacity_ / 8) {
        add_fence();
    }
}

void Ring::release_frame() {
    if (3 * (written_ - released_) > capacity_) {
        replace(std::bit_ceil(3 * (written_ - released_)));
    }
    release();
}

} // namespace kiln::render
