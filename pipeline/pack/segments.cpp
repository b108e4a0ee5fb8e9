#include "pack/segments.hpp"

namespace kiln::pipeline {

void Segments::add_raw_up_to(std::size_t end) {
    if (const auto size = static_cast<std::uint32_t>(end - done_); end > done_) {
        append(bytes_, format::Segment{format::Coding::Raw, 1, size, size});
        bytes_.insert(bytes_.end(), file_.data() + done_, file_.data() + end);
        done_ = end;
    }
}

void Segments::add(format::Coding coding, ByteSpan part, std::size_t element_size, std::span<const Bytes> streams) {
    add_raw_up_to(static_cast<std::size_t>(part.data() - file_.data()));
    done_ += part.size();
    format::Segment segment{coding, static_cast<std::uint16_t>(element_size),
                            static_cast<std::uint32_t>(part.size() / element_size)};
    std::ranges::for_each(
        streams, [&](const Bytes& stream) { segment.coded_size += static_cast<std::uint32_t>(stream.size()); });
    append(bytes_, segment);
    for (const Bytes& stream : streams) {
        breaks_.push_back(bytes_.size());
        bytes_.insert(bytes_.end(), stream.begin(), stream.end());
    }
    breaks_.push_back(bytes_.size());
}

} // namespace kiln::pipeline
