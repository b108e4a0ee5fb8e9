#pragma once

#include <cstdint>
#include <utility>

#include "kiln/hash.hpp"

namespace kiln {

/// Identifies a resource by name in one cache, without keeping it in memory. It stays valid for as long as that cache
/// exists. Any other cache treats it as empty.
template <class Resource>
struct Ref {
    /// A number that the cache assigns to the name. 0 means no resource.
    std::uint32_t id = 0;

    /// Returns false for the empty Ref.
    explicit operator bool() const { return id != 0; }
    /// Two Refs are equal if they have the same name in the same cache.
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

/// Keeps a loaded resource in memory and unchanged, even through a reload and after the cache is destroyed. Copying a
/// handle does not allocate.
template <class Resource>
class Handle {
public:
    /// Makes an empty handle.
    Handle() = default;
    /// Used by `ResourceCache`.
    explicit Handle(detail::Pin pin) : pin_(std::move(pin)) {}

    /// Returns the resource, or null if the handle is empty.
    [[nodiscard]] const Resource* get() const { return static_cast<const Resource*>(pin_.object()); }
    /// Access the resource. The handle must not be empty.
    const Resource& operator*() const { return *get(); }
    const Resource* operator->() const { return get(); }
    /// Returns false for an empty handle.
    explicit operator bool() const { return get() != nullptr; }

    /// Returns the Ref that the resource was loaded by.
    [[nodiscard]] Ref<Resource> ref() const { return {pin_.ref()}; }
    /// Returns the hash of the content if the resource's type is shared by content, and else zero.
    [[nodiscard]] Hash hash() const { return pin_.hash(); }

    /// Two handles are equal if they hold the same object.
    friend bool operator==(const Handle& left, const Handle& right) { return left.get() == right.get(); }

private:
    detail::Pin pin_;
};

} // namespace kiln
