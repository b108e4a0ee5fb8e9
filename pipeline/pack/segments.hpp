#pragma once

#include "base/bytes.hpp"
#include "format/pack.hpp"

namespace kiln::pipeline {

/// A file as segments, before zstd.
class Segments {
public:
    explicit Segments(ByteSpan file) : file_(file) {}

    /// Adds the coded form of a part of the file, which must lie after the parts so far. What lies between them is
    /// added as it is. Each of `streams` has bytes of one sort, and together they are the coded bytes.
    void add(format::Coding coding, ByteSpan part, std::size_t element_size, std::span<const Bytes> streams);
    void add(format::Coding coding, ByteSpan part, std::size_t element_size, const Bytes& coded) {
        add(coding, part, element_size, {&coded, 1});
    }
    /// Returns whether a part lies after those so far.
    [[nodiscard]] bool can_add(ByteSpan part) const { return !part.empty() && part.data() >= file_.data() + done_; }

    /// Adds the rest of the file.
    void finish() { add_raw_up_to(file_.size()); }

    [[nodiscard]] ByteSpan bytes() const { return bytes_; }
    /// Returns the offsets at which bytes of another sort begin.
    [[nodiscard]] std::span<const std::size_t> breaks() const { return breaks_; }

private:
    void add_raw_up_to(std::size_t end);

    ByteSpan file_;
    std::size_t done_ = 0;
    Bytes bytes_;
    std::vector<std::size_t> breaks_;
};

} // namespace kiln::pipeline
