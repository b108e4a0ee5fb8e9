#pragma once

#include <cstdint>
#include <utility>

#include "kiln/hash.hpp"

namespace kiln {

/// Where a resource comes from, in one cache. It keeps nothing in memory, and lasts as long as the cache.
/// Any other cache treats it as empty.
template <class Resource>
struct Ref {
    /// 0 for none.
    std::uint32_t id = 0;

    explicit operator bool() const { return id != 0; }
    friend bool operator==(const Ref&, const Ref&) = default;
};

namespace detail {

struct Content;
class CacheCore;

/// A Handle of any type.
class Pin {
public:
    Pin() = default;
    Pin(const Pin& other);
    Pin(Pin&& other) noexcept { swap(other); }
    Pin& operator=(Pin other) noexcept {
        swap(other);
        return *this;
    }
    ~Pin();

    [[nodiscard]] const void* object() const { return object_; }
    [[nodiscard]] std::uint32_t ref() const { return ref_; }
    [[nodiscard]] Hash hash() const;

private:
    friend class CacheCore;

    void swap(Pin& other) noexcept {
        std::swap(object_, other.object_);
        std::swap(content_, other.content_);
        std::swap(ref_, other.ref_);
    }

    const void* object_ = nullptr;
    Content* content_ = nullptr;
    std::uint32_t ref_ = 0;
};

} // namespace detail

/// Keeps a resource in memory, and as it is: through a reload, and after the cache itself has gone.
/// Copying one allocates nothing. Handles are equal if they hold the same object.
template <class Resource>
class Handle {
public:
    Handle() = default;
    explicit Handle(detail::Pin pin) : pin_(std::move(pin)) {}

    [[nodiscard]] const Resource* get() const { return static_cast<const Resource*>(pin_.object()); }
    const Resource& operator*() const { return *get(); }
    const Resource* operator->() const { return get(); }
    explicit operator bool() const { return get() != nullptr; }

    /// What it was loaded by.
    [[nodiscard]] Ref<Resource> ref() const { return {pin_.ref()}; }
    /// Of its content, for a type that is shared by that; else zero.
    [[nodiscard]] Hash hash() const { return pin_.hash(); }

    friend bool operator==(const Handle& left, const Handle& right) { return left.get() == right.get(); }

private:
    detail::Pin pin_;
};

} // namespace kiln
