#pragma once

#include "base/bytes.hpp"
#include "format/pack.hpp"
#include "kiln/blob.hpp"

namespace kiln::pipeline {

struct Compressed {
    format::Storage storage = format::Storage::Zstd;
    Bytes bytes;
};

/// Nothing where it saves too little to be worth giving up the use in place.
[[nodiscard]] std::optional<Compressed> compress(const Blob& file);

} // namespace kiln::pipeline
