#include "cook/sealing.hpp"

#include "kiln/cooked_file.hpp"

namespace kiln::pipeline {

flatbuffers::FlatBufferBuilder start_file(std::size_t payload, const Limits& limits) {
    constexpr std::size_t tables = 4096;
    limits.cooked_bytes.check(payload + tables, "bytes in a cooked file");
    return flatbuffers::FlatBufferBuilder(payload + tables);
}

Bytes seal(ByteSpan content) {
    Bytes file;
    file.reserve(content.size() + sizeof(format::Trailer));
    file.assign(content.begin(), content.end());
    append(file, format::Trailer{.hash = hash_bytes(content), .length = content.size(), .version = format_version});
    return file;
}

Bytes seal(const flatbuffers::FlatBufferBuilder& builder) {
    return seal(std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize())));
}

flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>> add_buffer(flatbuffers::FlatBufferBuilder& builder,
                                                                  ByteSpan bytes) {
    builder.ForceVectorAlignment(bytes.size(), 1, format::file_alignment);
    return builder.CreateVector(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
}

} // namespace kiln::pipeline
