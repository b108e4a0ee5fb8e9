#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kiln/result.hpp"

namespace kiln {

/// Immutable bytes, with a name for error messages. Copies share the bytes, which live until the last copy is gone.
class Blob {
public:
    /// Makes a blob with no bytes and no name.
    Blob() = default;

    /// Maps a file into memory. A small file is read instead, as is any file once the process is short of mappings.
    ///
    /// Replace a mapped file by renaming a new file over it, as kiln does. Writing into it would change the blob.
    [[nodiscard]] static Result<Blob> from_file(const std::string& path);
    /// Makes a blob that owns `bytes`.
    [[nodiscard]] static Blob from_vector(std::vector<std::byte> bytes, std::string name);
    /// Makes a blob that uses the caller's memory in place. It holds `owner` for as long as it uses the bytes; without
    /// an owner, the caller must keep them alive. The bytes of a cooked file must be aligned to 16.
    [[nodiscard]] static Blob from_memory(std::span<const std::byte> bytes, std::string name,
                                          std::shared_ptr<const void> owner = nullptr);

    /// Returns the content.
    [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }
    /// Returns the file's path, or the name that the caller gave.
    [[nodiscard]] const std::string& name() const { return name_; }

private:
    std::shared_ptr<const void> owner_;
    std::span<const std::byte> bytes_;
    std::string name_;
};

} // namespace kiln
