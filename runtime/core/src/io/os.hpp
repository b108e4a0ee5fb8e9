#pragma once

// All that the runtime asks of the operating system and the CPU.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "kiln/blob.hpp"

namespace kiln::os {

/// An open plain file. Any thread may load from it.
class File {
public:
    [[nodiscard]] static Result<File> open(const std::string& path);
    File(File&& other) noexcept;
    File& operator=(File&& other) = delete;
    ~File();

    [[nodiscard]] std::uint64_t size() const { return size_; }
    /// As `version_of` gave it when the file was opened.
    [[nodiscard]] std::uint64_t version() const { return version_; }

    /// A part of the file, which needs the file no longer. It has a mapping of its own, unless it is small or mappings
    /// are running short. It is aligned as its offset is, up to 16.
    [[nodiscard]] Result<Blob> load(std::uint64_t offset, std::uint64_t size, std::string name) const;

private:
    explicit File(int descriptor) : descriptor_(descriptor) {}

    int descriptor_;
    std::uint64_t size_ = 0;
    std::uint64_t version_ = 0;
};

/// Memory aligned to 16 bytes, whose pages go back to the system with its last owner. Null if there is not enough.
[[nodiscard]] std::shared_ptr<std::byte> allocate(std::size_t size);

/// Changes when the file does; 0 if it is not there.
[[nodiscard]] std::uint64_t version_of(const std::string& path);

/// Absolute, and with all links followed.
[[nodiscard]] Result<std::string> real_path(const std::string& path);
[[nodiscard]] bool is_folder(const std::string& path);
/// The paths from `folder` of all that is under it and neither hidden nor a folder. Links are listed, and not followed.
[[nodiscard]] Result<std::vector<std::string>> files_under(const std::string& folder);

/// Writes beside `path`, and renames.
[[nodiscard]] Result<void> write_file(const std::string& path, std::span<const std::byte> bytes);

/// Whether the CPU has AVX2 and FMA, and the environment does not say KILN_CPU=portable.
[[nodiscard]] bool use_avx2();

} // namespace kiln::os
