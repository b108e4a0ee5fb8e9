#pragma once

// What a ResourceCache asks of a type, kiln's or a game's:
//
//     struct Dialogue {
//         static kiln::Result<Dialogue> open(const kiln::Blob& file, kiln::Trust trust);
//         static constexpr bool shared_by_content = true; // optional: equal files give one object
//         std::size_t size_bytes() const;                 // optional: else it counts as large as its file
//     };
//
// `open` runs on the thread that loads, with no lock held. If it has a `const kiln::LoadContext&` as a third parameter,
// it can load other resources.

#include <memory>

#include "kiln/cooked_file.hpp"

namespace kiln {

class ResourceCache;

/// The optional third argument of a resource type's `open`, with which it can load other resources.
struct LoadContext {
    /// The cache that is loading the resource.
    ResourceCache& cache;
    /// The file's name in the mounts, to pass to `resolve_reference`.
    std::string_view name;
};

} // namespace kiln

namespace kiln::detail {

struct Opened {
    std::shared_ptr<const void> object;
    std::size_t size = 0;
};

struct ResourceType {
    Result<Opened> (*open)(const Blob& file, Trust trust, const LoadContext& context);
    bool shared_by_content;
};

template <class Resource>
Result<Opened> open_resource(const Blob& file, Trust trust, const LoadContext& context) {
    Result<Resource> resource = [&] {
        if constexpr (requires { Resource::open(file, trust, context); }) {
            return Resource::open(file, trust, context);
        } else {
            return Resource::open(file, trust);
        }
    }();
    if (!resource) {
        return tl::unexpected(std::move(resource.error()));
    }
    std::size_t size = file.bytes().size();
    if constexpr (requires { resource->size_bytes(); }) {
        size = resource->size_bytes();
    }
    return Opened{std::make_shared<const Resource>(*std::move(resource)), size};
}

/// Its address tells types apart, with no RTTI. It is not constant, so that no linker folds two into one.
template <class Resource>
inline ResourceType resource_type = {open_resource<Resource>, requires { requires Resource::shared_by_content; }};

} // namespace kiln::detail
