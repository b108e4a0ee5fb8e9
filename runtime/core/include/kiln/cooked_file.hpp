#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "kiln/blob.hpp"
#include "kiln/hash.hpp"
#include "kiln/result.hpp"

namespace kiln {

/// The highest version that any kind of file has in this kiln. Each kind has a version of its own.
inline constexpr std::uint32_t format_version = 2;

/// The kinds of cooked file: `.kmodel`, `.kmesh`, `.kanim`, `.ktex` and `.klevel`.
enum class FileKind { Model, Mesh, AnimationSet, Texture, Level };

/// How much of a file is checked when it is opened. Its structure and ranges are always checked.
enum class Trust {
    /// Also checks the hash and every index, which reads the whole file once.
    Checked,
    /// Checks nothing more. Use it for data that the game itself ships.
    Trusted,
};

/// What a cooked file says about itself.
struct FileInfo {
    /// The kind of resource that it holds.
    FileKind kind = FileKind::Model;
    /// The version of that kind's format which a reader must know.
    std::uint32_t version = 0;
    /// The hash of the content as the file states it. `identify` does not verify it.
    Hash hash;
};

/// Returns the kind, version and hash of a cooked file, reading only its first and last bytes. Fails if it is not a
/// cooked file, is cut short, or is from a newer kiln.
[[nodiscard]] Result<FileInfo> identify(const Blob& file);

/// Returns "model", "mesh", "animation set", "texture" or "level".
[[nodiscard]] std::string_view to_string(FileKind kind);

/// Returns the path of the file that `reference` names, where `holder` is the path of the file that contains the
/// reference. References are relative to the holder's folder.
[[nodiscard]] std::string resolve_reference(std::string_view holder, std::string_view reference);

/// Maps the file at `path` and opens it as a Model, Mesh, AnimationSet, Texture or Level, without a cache.
template <class Resource>
[[nodiscard]] Result<Resource> open_file(const std::string& path, Trust trust = Trust::Checked) {
    return Blob::from_file(path).and_then([trust](const Blob& file) { return Resource::open(file, trust); });
}

} // namespace kiln
