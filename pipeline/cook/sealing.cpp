#include "cook/sealing.hpp"

namespace kiln::pipeline {

std::size_t check_file_size(std::size_t payload, const Limits& limits) {
    constexpr std::size_t tables = 4096;
    limits.cooked_bytes.check(payload + tables, "bytes in a cooked file");
    return payload + tables;
}

flatbuffers::FlatBufferBuilder start_file(std::size_t payload, const Limits& limits) {
    return flatbuffers::FlatBufferBuilder(check_file_size(payload, limits));
}

Bytes seal(const flatbuffers::FlatBufferBuilder& builder, std::uint32_t version) {
    return format::seal(std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize())), version);
}

} // namespace kiln::pipeline
