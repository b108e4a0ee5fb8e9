#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "base/path.hpp"
#include "kiln/blob.hpp"
#include "kiln/hash.hpp"
#include "os/file.hpp"
#include "os/filesystem.hpp"

namespace kiln::pipeline {

/// The bytes of a source file. A failure is placed at that file.
[[nodiscard]] Blob read_source(const Path& path, const Limits& limits);

/// All of a file, copied. Throws std::system_error, also where it has more than `most` bytes.
[[nodiscard]] Bytes read_file(const std::string& path, std::uint64_t most = UINT64_MAX);

/// A file written under another name, which `commit` renames into its place: a reader sees the old file or all of the
/// new one. If it is never committed, it is removed.
class StagedFile {
public:
    /// Writes the bytes to a temporary file in `folder`, or else beside `place`. It creates missing folders.
    StagedFile(const Path& place, ByteSpan bytes, const std::string& folder = "");
    StagedFile(const Path& place, const std::function<void(const os::File&)>& write, const std::string& folder = "");
    StagedFile(StagedFile&& other) noexcept;
    StagedFile& operator=(StagedFile&& other) noexcept;
    ~StagedFile();

    void commit();
    /// As `commit`, for a file that cannot be made again. Its content is on the disk before the rename, so a power cut
    /// leaves the old file or the new one. It keeps the permissions of the file that it replaces.
    void commit_durably();

private:
    void discard() const;

    std::string place_;
    std::string temporary_;
};

/// The file that `path` leads to through any links, or `path` itself if it leads nowhere.
[[nodiscard]] Path through_links(const Path& path);

/// Fails with what stopped a file from being written.
[[noreturn]] void fail_writing(const std::string& place, const std::error_code& error);

/// Returns `hash_bytes` of a file. It is read a piece at a time: a mapped file that shrinks meanwhile would end the
/// process. Throws std::system_error.
[[nodiscard]] Hash hash_file(const std::string& path);

} // namespace kiln::pipeline
