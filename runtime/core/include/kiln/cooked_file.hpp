#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "kiln/blob.hpp"
#include "kiln/hash.hpp"
#include "kiln/result.hpp"

namespace kiln {

/// The format that this kiln writes, and the newest that it reads.
inline constexpr std::uint32_t format_version = 1;

enum class FileKind { Model, Mesh, AnimationSet, Texture, Level };

/// How much of a file is checked when it is opened. Its structure and ranges always are.
enum class Trust {
    /// Also the hash and every index, which reads all of the file once.
    Checked,
    /// Nothing more. For data that the game itself ships.
    Trusted,
};

struct FileInfo {
    FileKind kind = FileKind::Model;
    std::uint32_t version = 0;
    /// As the file states it.
    Hash hash;
};

/// Says what a cooked file is, from its first and last bytes alone.
[[nodiscard]] Result<FileInfo> identify(const Blob& file);

/// "model", "mesh", "animation set", "texture" or "level".
[[nodiscard]] std::string_view to_string(FileKind kind);

/// The path of what `reference` names, given the path of the file that holds the reference.
[[nodiscard]] std::string resolve_reference(std::string_view holder, std::string_view reference);

/// Maps the file at `path` and opens it as a Model, Mesh, AnimationSet, Texture or Level.
template <class Resource>
[[nodiscard]] Result<Resource> open_file(const std::string& path, Trust trust = Trust::Checked) {
    return Blob::from_file(path).and_then([trust](const Blob& file) { return Resource::open(file, trust); });
}

} // namespace kiln
