#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kiln/result.hpp"

namespace kiln {

/// Immutable bytes and a name for messages. Copies share the bytes, which live until the last copy goes.
class Blob {
public:
    Blob() = default;

    /// Maps the file. A small one is read instead, as is any when the system has no mappings left.
    /// Replace a mapped file by renaming a new one over it, as kiln does: writing into it changes the blob.
    [[nodiscard]] static Result<Blob> from_file(const std::string& path);
    [[nodiscard]] static Blob from_vector(std::vector<std::byte> bytes, std::string name);
    /// Uses the caller's memory in place. `owner` is held for as long as the bytes are; with none, the caller keeps
    /// them alive. A cooked file's bytes must start at a multiple of 16.
    [[nodiscard]] static Blob from_memory(std::span<const std::byte> bytes, std::string name,
                                          std::shared_ptr<const void> owner = nullptr);

    [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }
    [[nodiscard]] const std::string& name() const { return name_; }

private:
    std::shared_ptr<const void> owner_;
    std::span<const std::byte> bytes_;
    std::string name_;
};

} // namespace kiln
