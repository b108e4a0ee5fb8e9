#pragma once

#include "base/bytes.hpp"
#include "format/pack.hpp"
#include "kiln/blob.hpp"

namespace kiln::pipeline {

struct Compressed {
    format::Storage storage = format::Storage::Zstd;
    Bytes bytes;
};

/// Compresses a file. Returns nothing if that saves too little to be worth no longer using the file in place.
[[nodiscard]] std::optional<Compressed> compress(const Blob& file);

} // namespace kiln::pipeline
