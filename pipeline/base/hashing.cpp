#include "base/hashing.hpp"

namespace kiln::pipeline {
namespace {

struct FrameHead {
    std::uint64_t length = 0;
    Hash hash;
};
static_assert(sizeof(FrameHead) == frame_head_size);

} // namespace

std::string to_hex(const Hash& hash) {
    return fmt::format("{:016x}{:016x}", hash.high, hash.low);
}

std::string framed(std::string_view content) {
    const FrameHead head{content.size(), hash_text(content)};
    return std::string(reinterpret_cast<const char*>(&head), sizeof head).append(content);
}

std::optional<std::string_view> take_frame(std::string_view& bytes) {
    if (bytes.size() < sizeof(FrameHead)) {
        return std::nullopt;
    }
    const auto head = ByteReader(as_bytes(bytes)).read<FrameHead>();
    const std::string_view content = bytes.substr(sizeof head, head.length);
    if (content.size() != head.length || hash_text(content) != head.hash) {
        return std::nullopt;
    }
    bytes.remove_prefix(sizeof head + content.size());
    return content;
}

} // namespace kiln::pipeline
