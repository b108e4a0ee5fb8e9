#pragma once

// What the pipeline and the tools ask of the operating system's files, beyond std::filesystem. What fails throws
// std::system_error, unless it says otherwise.

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "base/bytes.hpp"

namespace kiln::pipeline::os {

/// Closes itself. No program that kiln starts inherits it.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    [[nodiscard]] int number() const { return number_; }

private:
    int number_;
};

/// What changes whenever a file does. Times are in nanoseconds.
struct Stamp {
    std::uint64_t size = 0;
    std::uint64_t inode = 0;
    std::int64_t modified = 0;
    /// Which no program can set back.
    std::int64_t changed = 0;

    friend bool operator==(const Stamp&, const Stamp&) = default;
};

/// Returns the stamp of a plain file, or of a link to one. For anything else it returns nothing.
[[nodiscard]] std::optional<Stamp> stamp_of(const std::string& path);

/// Whether a change from now on would give the file another stamp, as the file system's clock has moved on.
[[nodiscard]] bool has_settled(const Stamp& stamp);

/// Returns stdout or stderr if `path` names the file that it is writing to, and else null.
[[nodiscard]] std::FILE* standard_stream_at(const std::string& path);
/// Whether `path` is something to add to rather than to replace: a device, a pipe, or a file that this process was
/// given open, as in /dev/stdout or /dev/fd/3.
[[nodiscard]] bool is_stream(const std::string& path);
/// Whether another file system is mounted at this folder.
[[nodiscard]] bool is_mount_point(const std::string& folder);

enum class EntryType { File, Folder, Link, Other };

struct FolderEntry {
    std::string name;
    EntryType type = EntryType::Other;
};

/// Returns a folder's entries in no particular order. It sets `error` instead of throwing.
[[nodiscard]] std::vector<FolderEntry> list_folder(const std::string& path, std::error_code& error);

void read_pieces(const std::string& path, const std::function<void(ByteSpan)>& take);

/// A file that is not empty, as read-only memory.
class MappedFile {
public:
    MappedFile(const std::string& path, std::size_t size);
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    ~MappedFile();

    [[nodiscard]] ByteSpan bytes() const { return bytes_; }
    /// Gives back the memory of a part, which is read again if it is touched. Other bytes than its own are left alone.
    void release(ByteSpan part) const;

private:
    ByteSpan bytes_;
};

/// When a file was last written or, as far as its file system keeps that, read. In nanoseconds; 0 if it is not there.
[[nodiscard]] std::int64_t last_use_of(const std::string& path);
/// Sets a file's time to now, if that is allowed.
void touch(const std::string& path);

/// Makes a new, empty file with an unused name in `folder`, and returns it with its path.
[[nodiscard]] std::pair<Descriptor, std::string> open_temporary(const std::string& folder);
/// Whether a file's name is one that `open_temporary` gives.
[[nodiscard]] bool is_temporary(std::string_view name);

/// Makes the file if it is missing.
[[nodiscard]] Descriptor open_for_writing(const std::string& path);
void write_at(const Descriptor& file, std::uint64_t offset, ByteSpan bytes);
void cut_at(const Descriptor& file, std::uint64_t size);
/// Makes what was written count as written, or fails: a network file system may report a full disk only here.
void finish_writing(const Descriptor& file);

/// Waits until the disk itself has the content of a file, or the names in a folder, so that they survive a power cut.
void flush_to_disk(const std::string& path);

/// Locks the file as `lock` does, unless another has it locked. Returns whether it did.
[[nodiscard]] bool try_lock(const Descriptor& file);
/// Waits until no other process has the file locked, calling `waiting` first if one has. The lock ends when the file is
/// closed or the process ends, however it does.
void lock(const Descriptor& file, const std::function<void()>& waiting);

/// Makes a write past the process's limit on file sizes fail, instead of ending the process.
void survive_size_limits();
/// The same for a write to a server that has hung up.
void survive_closed_pipes();

/// The width of the terminal on stderr, if there is one that takes escape codes.
[[nodiscard]] std::optional<int> terminal_width();

} // namespace kiln::pipeline::os
