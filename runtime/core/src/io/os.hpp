#pragma once

// All that the runtime asks of the operating system and the CPU. Paths are UTF-8, and those that it returns have `/`.

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "kiln/blob.hpp"

namespace kiln::os {

/// What ends the name of a folder in a path.
#ifdef _WIN32
inline constexpr std::string_view separators = "/\\";
#else
inline constexpr std::string_view separators = "/";
#endif

/// A mapping costs a page at least and one of the process's slots, so what is smaller goes on the heap.
inline constexpr std::size_t smallest_mapped_size = 16 << 10;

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

    /// A part of the file, which needs the file no longer. It has a mapping of its own where that pays, and where it
    /// does not stop the file from being replaced. It is aligned as its offset is, up to 16.
    [[nodiscard]] Result<Blob> load(std::uint64_t offset, std::uint64_t length, std::string name) const;

private:
#ifdef _WIN32
    using Native = void*;
#else
    using Native = int;
#endif
    explicit File(Native native) : native_(native) {}

    Native native_;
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

/// Whether the environment does not say KILN_CPU=portable, and an x86 CPU has AVX2 and FMA.
[[nodiscard]] bool use_simd();

} // namespace kiln::os
