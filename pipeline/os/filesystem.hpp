#pragma once

// Files and folders by their paths. A question about one that cannot be reached is answered as if it were missing. What
// changes something throws std::system_error if it fails, unless it returns the error.

#include <cstdint>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "base/path.hpp"

namespace kiln::pipeline::os {

enum class EntryType { Missing, File, Folder, Link, Other };

/// What has that name, which may be a link.
[[nodiscard]] EntryType type_at(const Path& path);
/// What the path leads to, through any links.
[[nodiscard]] EntryType type_behind(const Path& path);

[[nodiscard]] inline bool exists(const Path& path) {
    return type_behind(path) != EntryType::Missing;
}
[[nodiscard]] inline bool is_file(const Path& path) {
    return type_behind(path) == EntryType::File;
}
[[nodiscard]] inline bool is_folder(const Path& path) {
    return type_behind(path) == EntryType::Folder;
}

[[nodiscard]] bool is_same_file(const Path& one, const Path& other);
/// Whether another file system is mounted at this folder.
[[nodiscard]] bool is_mount_point(const Path& folder);

struct FolderEntry {
    std::string name;
    EntryType type = EntryType::Other;
};

/// Returns a folder's entries in no particular order, and sets `error` if it cannot read them all. What Windows keeps
/// there for itself, such as Thumbs.db, is left out.
[[nodiscard]] std::vector<FolderEntry> list_folder(const Path& path, std::error_code& error);

/// The files that a word with `*` or `?` in its last name stands for, where the shell leaves that to the program, as on
/// Windows. It returns any other word, and one that matches nothing, as it is.
[[nodiscard]] std::vector<std::string> expand_wildcards(const std::string& word);

/// What changes whenever a file does. Times are in nanoseconds since 1970.
struct Stamp {
    std::uint64_t size = 0;
    /// Differs between two files on one disk.
    std::uint64_t identity = 0;
    std::int64_t modified = 0;
    /// Which programs do not set back.
    std::int64_t changed = 0;

    friend bool operator==(const Stamp&, const Stamp&) = default;
};

/// Returns the stamp of a plain file, or of a link to one. For anything else it returns nothing.
[[nodiscard]] std::optional<Stamp> stamp_of(const Path& path);
/// The time on the clock of the stamps.
[[nodiscard]] std::int64_t stamp_time_now();
/// Whether a change from now on would give the file another stamp, as the file system's clock has moved on.
[[nodiscard]] bool has_settled(const Stamp& stamp);
/// When a file was last written or, as far as its file system keeps that, read. It is 0 if the file is not there.
[[nodiscard]] std::int64_t last_use_of(const Path& path);
/// Sets a file's time to now, if that is allowed.
void touch(const Path& path);

/// The path with each name in the letter case that it has on the disk. Windows and macOS take any other too.
[[nodiscard]] Path spelled_as_on_disk(const Path& path);
/// Whether the last name of a path that exists leads to the same file in another letter case.
[[nodiscard]] bool ignores_case(const Path& path);

[[nodiscard]] Path absolute(const Path& path);
/// The absolute path with all links followed. It is empty, and `error` is set, if the path leads nowhere.
[[nodiscard]] Path real_path(const Path& path, std::error_code& error);
[[nodiscard]] Path real_path(const Path& path);
/// The absolute path, with links followed in as much of it as exists.
[[nodiscard]] Path resolved_path(const Path& path);
/// The way from `base` to `path` once both are resolved. Where there is none, as between drives, it is absolute.
[[nodiscard]] Path relative_path(const Path& path, const Path& base);

/// Makes a folder, and any that are missing above it.
void make_folders(const Path& path);
/// Makes a folder with an unused name among the system's temporary files, which other users cannot read.
[[nodiscard]] Path make_private_folder();
/// Makes `link` another name for a file, by which its time can be read. Nothing happens if the name is taken.
void make_link(const Path& file, const Path& link);

/// Gives a file another name, in place of any file that has it. A program that has the old file open goes on reading
/// it.
void rename(const Path& from, const Path& to);
/// Gives `to` the permissions of `from`, as far as that is allowed.
void copy_permissions(const Path& from, const Path& to);
/// Removes a file, a link or an empty folder. It is no error if nothing has that name.
std::error_code remove(const Path& path);
/// Removes as much as it can of a folder and all in it. Links are not followed.
void remove_all(const Path& path);

} // namespace kiln::pipeline::os

namespace kiln::pipeline {

/// Returns the absolute path without `.`, `..` or a closing slash. Links are not resolved.
[[nodiscard]] Path normal_path(const Path& path);

} // namespace kiln::pipeline
