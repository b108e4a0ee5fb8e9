#pragma once

// What dynamic meshes and textures have in common: each is a cooked file in memory, changed in place.

#include <chrono>

#include "format/trailer.hpp"
#include "format/writing.hpp"
#include "io/os.hpp"
#include "kiln/change_log.hpp"

namespace kiln {

inline constexpr std::uint64_t largest_dynamic_size = (2ULL << 30U) - (1U << 20U);

template <class Resource>
struct Dynamic {
    explicit Dynamic(Resource own) : resource(std::move(own)) {}

    Resource resource;
    ChangeLog changes;
    /// No other object is at this address at this time.
    Hash id{reinterpret_cast<std::uintptr_t>(this),
            static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count())};

    /// The bytes are this object's own, though the resource shows them as constant.
    template <class Value>
    static Value* writable(const void* bytes) {
        return static_cast<Value*>(const_cast<void*>(bytes));
    }

    [[nodiscard]] Result<void> save(const std::string& path) const {
        const std::span<const std::byte> bytes = resource.file().bytes();
        const Blob file = Blob::from_vector(format::seal(bytes.first(bytes.size() - sizeof(format::Trailer))), path);
        return Resource::open(file).and_then([&](const Resource&) { return os::write_file(path, file.bytes()); });
    }
};

} // namespace kiln
