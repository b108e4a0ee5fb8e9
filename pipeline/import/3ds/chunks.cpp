#include "import/3ds/chunks.hpp"

#include "base/text.hpp"
#include "files/file_sniffing.hpp"

namespace kiln::pipeline::three_ds {

Chunk::Chunk(ByteSpan file, std::size_t start, std::size_t parent_end)
    : file_(file), start_(start), at_(start), end_(parent_end) {
    id_ = read<Id>();
    const std::size_t size = read<std::uint32_t>();
    if (start + size > file.size() && parent_end == file.size()) {
        fail_truncated(file.size());
    }
    if (size < chunk_header_size || start + size > parent_end) {
        fail_here("has a length that does not fit");
    }
    end_ = start + size;
}

Chunk Chunk::main_of(ByteSpan file) {
    if (!as_text(file).starts_with("MM") || !describe_content(file).empty()) {
        fail_wrong_kind(file, "a 3DS file");
    }
    ByteReader(file).require(chunk_header_size);
    return {file, 0, file.size()};
}

ByteSpan Chunk::take(std::size_t count) {
    if (count > remaining()) {
        fail_here("is too short for what it says it holds");
    }
    at_ += count;
    return file_.subspan(at_ - count, count);
}

std::string Chunk::text() {
    const std::size_t length = as_text(file_.subspan(at_, remaining())).find('\0');
    return to_utf8(as_text(take(length == std::string_view::npos ? length : length + 1).first(length)));
}

std::vector<Chunk> Chunk::children() const {
    std::vector<Chunk> children;
    // Some exporters pad a chunk with zeros, or write chunks whose headers are all zeros.
    for (std::size_t start = at_; end_ - start >= chunk_header_size;) {
        const ByteSpan rest = file_.subspan(start, end_ - start);
        const std::size_t zeros = as_text(rest).find_first_not_of('\0');
        if (zeros == std::string_view::npos) {
            break;
        }
        if (zeros >= chunk_header_size) {
            start += zeros / chunk_header_size * chunk_header_size;
            continue;
        }
        children.push_back(Chunk(file_, start, end_));
        start = children.back().end_;
    }
    return children;
}

void Chunk::fail_here(std::string_view fault) const {
    fail(Code::FileMalformed, "the 3DS is damaged at offset {}: chunk {:04X} {}; export it again", start_,
         static_cast<unsigned>(id_), fault);
}

} // namespace kiln::pipeline::three_ds
