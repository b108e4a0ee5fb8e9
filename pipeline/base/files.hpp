#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "base/os.hpp"
#include "kiln/cooked_file.hpp"

namespace kiln::pipeline {

/// The bytes of a source file. A failure is placed at that file.
[[nodiscard]] Blob read_source(const std::filesystem::path& path, const Limits& limits);

/// Throws the runtime's error as a Failure.
[[noreturn]] void fail_with(const Error& error);

template <class Value>
Value require(Result<Value> result) {
    if (!result) {
        fail_with(result.error());
    }
    if constexpr (!std::is_void_v<Value>) {
        return *std::move(result);
    }
}

/// All of a file, copied. Throws std::system_error, also where it has more than `most` bytes.
[[nodiscard]] Bytes read_file(const std::string& path, std::uint64_t most = UINT64_MAX);

/// A file written under another name, which `commit` renames into its place: a reader sees the old file or all of the
/// new one. If it is never committed, it is removed.
class StagedFile {
public:
    /// It waits in `folder`, or else beside its place. Folders that are missing are made.
    StagedFile(const std::filesystem::path& place, ByteSpan bytes, const std::string& folder = "");
    StagedFile(const std::filesystem::path& place, const std::function<void(const os::Descriptor&)>& write,
               const std::string& folder = "");
    StagedFile(StagedFile&& other) noexcept;
    StagedFile& operator=(StagedFile&& other) noexcept;
    ~StagedFile();

    void commit();
    /// As `commit`, for a file that cannot be made again. Its content is on the disk before the rename, so a power cut
    /// leaves the old file or the new one. It keeps the permissions of the file that it replaces.
    void commit_durably();

private:
    std::string place_;
    std::string temporary_;
};

/// The file that `path` leads to through any links, or `path` itself if it leads nowhere.
[[nodiscard]] std::filesystem::path through_links(const std::filesystem::path& path);

/// Fails with what stopped a file from being written.
[[noreturn]] void fail_writing(const std::string& place, const std::error_code& error);

/// Parts of a path as art files write them, with either kind of slash.
[[nodiscard]] std::string_view file_name_of(std::string_view path);
/// With its closing slash; empty for a bare name.
[[nodiscard]] std::string_view folder_of(std::string_view path);
[[nodiscard]] std::string_view stem_of(std::string_view path);
/// In lower case, without the dot.
[[nodiscard]] std::string extension_of(std::string_view path);

/// The path from the file `holder` to `target`, which are both names in one folder tree.
[[nodiscard]] std::string reference_to(const std::string& target, const std::string& holder);

/// What a cooked file of that name holds, or nothing for any other name.
[[nodiscard]] std::optional<FileKind> kind_by_name(std::string_view path);

/// `name` with only what any file system takes, and short enough to be part of a file's name.
[[nodiscard]] std::string safe_file_name(std::string_view name);

} // namespace kiln::pipeline
