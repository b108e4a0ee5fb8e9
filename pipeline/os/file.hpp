#pragma once

// Open files. What fails throws std::system_error.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/bytes.hpp"
#include "base/path.hpp"

namespace kiln::pipeline::os {

/// Something that the system holds open for this process, until this object goes. No program that kiln starts inherits
/// it.
class Handle {
public:
#ifdef _WIN32
    using Native = void*;
    static constexpr Native none = nullptr;
#else
    using Native = int;
    static constexpr Native none = -1;
#endif

    Handle() = default;
    explicit Handle(Native native) : native_(native) {}
    Handle(Handle&& other) noexcept : native_(std::exchange(other.native_, none)) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(native_, other.native_);
        return *this;
    }
    ~Handle();

    [[nodiscard]] bool is_open() const { return native_ != none; }
    [[nodiscard]] Native native() const { return native_; }

private:
    Native native_ = none;
};

/// A file that is open for writing, or none.
class File {
public:
    File() = default;

    /// Makes the file if it is missing.
    [[nodiscard]] static File open(const Path& path);
    /// Makes a new, empty file with an unused name in `folder`, and returns it with its path.
    [[nodiscard]] static std::pair<File, std::string> open_temporary(const std::string& folder);

    [[nodiscard]] bool is_open() const { return handle_.is_open(); }

    void write_at(std::uint64_t offset, ByteSpan bytes) const;
    void cut_at(std::uint64_t size) const;
    /// Makes what was written count as written, or fails: a network file system may report a full disk only here.
    void finish_writing() const;

    /// Locks the file as `lock` does, unless another process has it locked. Returns whether it did.
    [[nodiscard]] bool try_lock() const;
    /// Waits until no other process has the file locked, calling `waiting` first if one has. The lock ends when the
    /// file is closed or the process ends, however it does.
    void lock(const std::function<void()>& waiting) const;

private:
    explicit File(Handle handle) : handle_(std::move(handle)) {}

    /// Returns one that is not open if the name is taken.
    static File create(const std::string& path);

    Handle handle_;
};

/// A path in `folder` that this process has not used before.
[[nodiscard]] std::string temporary_path_in(const std::string& folder, std::string_view suffix = ".tmp");
/// Whether a file's name is one that `temporary_path_in` gives.
[[nodiscard]] bool is_temporary(std::string_view name, std::string_view suffix = ".tmp");

void read_pieces(const Path& path, const std::function<void(ByteSpan)>& take);

/// Waits until the disk itself has the content of a file, or the names in a folder, so that they survive a power cut.
void flush_to_disk(const Path& path);

#ifndef _WIN32
/// A file that is not empty, as read-only memory. On Windows a mapping would keep an artist from saving the file.
class MappedFile {
public:
    MappedFile(const Path& path, std::size_t size);
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    ~MappedFile();

    [[nodiscard]] ByteSpan bytes() const { return bytes_; }
    /// Gives back the memory of a part, which is read again if it is touched. Other bytes than its own are left alone.
    void release(ByteSpan part) const;

private:
    ByteSpan bytes_;
};
#endif

} // namespace kiln::pipeline::os
