#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "kiln/blob.hpp"

namespace kiln::pipeline {

/// The bytes of a source file. A failure is placed at that file.
[[nodiscard]] Blob read_source(const std::filesystem::path& path, const Limits& limits);

/// A file written beside its place, which `commit` renames into it: a reader sees the old file or all of the new one.
/// If it is never committed, it is removed.
class StagedFile {
public:
    /// Makes the folders that are missing.
    StagedFile(std::filesystem::path place, ByteSpan bytes);
    StagedFile(StagedFile&& other) noexcept;
    StagedFile& operator=(StagedFile&& other) noexcept;
    ~StagedFile();

    void commit();

private:
    std::filesystem::path place_;
    std::filesystem::path temporary_;
};

/// Parts of a path as art files write them, with either kind of slash.
[[nodiscard]] std::string_view file_name_of(std::string_view path);
/// With its closing slash; empty for a bare name.
[[nodiscard]] std::string_view folder_of(std::string_view path);
[[nodiscard]] std::string_view stem_of(std::string_view path);
/// In lower case, without the dot.
[[nodiscard]] std::string extension_of(std::string_view path);

/// `name` with only what any file system takes, and short enough to be part of a file's name.
[[nodiscard]] std::string safe_file_name(std::string_view name);

} // namespace kiln::pipeline
