#pragma once

// What writing a cooked file of any kind has in common.

#include <span>
#include <vector>

#include <flatbuffers/flatbuffers.h>

#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "format/trailer.hpp"

namespace kiln::pipeline {

/// A builder with room for `payload` bytes and the tables around them. Fails if that is past the limit.
[[nodiscard]] flatbuffers::FlatBufferBuilder start_file(std::size_t payload, const Limits& limits);

/// The finished FlatBuffer with its trailer.
[[nodiscard]] Bytes seal(ByteSpan content);
[[nodiscard]] Bytes seal(const flatbuffers::FlatBufferBuilder& builder);

/// Adds bytes that a GPU reads in place.
[[nodiscard]] flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>> add_buffer(flatbuffers::FlatBufferBuilder& builder,
                                                                                ByteSpan bytes);

/// Adds values as the schema's struct of the same layout.
template <class Stored, class Value>
[[nodiscard]] auto add_structs(flatbuffers::FlatBufferBuilder& builder, const std::vector<Value>& values) {
    static_assert(sizeof(Stored) == sizeof(Value));
    // An empty vector's data may be null, which some versions of FlatBuffers hand to memcpy.
    const Stored none{};
    return builder.CreateVectorOfStructs(values.empty() ? &none : reinterpret_cast<const Stored*>(values.data()),
                                         values.size());
}

} // namespace kiln::pipeline
