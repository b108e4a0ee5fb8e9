#include "os/filesystem.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <memory>

#include "os/calls_posix.hpp"

#ifdef __APPLE__
#define st_atim st_atimespec
#define st_ctim st_ctimespec
#define st_mtim st_mtimespec
#endif

namespace kiln::pipeline::os {
namespace {

std::int64_t nanoseconds(const timespec& time) {
    // Wrapping, since a file's time may be anything.
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
}

std::optional<struct stat> status_of(const Path& path, int flags = 0) {
    struct stat status{};
    return ::fstatat(AT_FDCWD, path.string().c_str(), &status, flags) == 0 ? std::optional(status) : std::nullopt;
}

EntryType type_of(int type) {
    return type == DT_REG   ? EntryType::File
           : type == DT_DIR ? EntryType::Folder
           : type == DT_LNK ? EntryType::Link
                            : EntryType::Other;
}

EntryType type_of(const std::optional<struct stat>& status) {
    return status ? type_of(IFTODT(status->st_mode)) : EntryType::Missing;
}

} // namespace

EntryType type_at(const Path& path) {
    return type_of(status_of(path, AT_SYMLINK_NOFOLLOW));
}

EntryType type_behind(const Path& path) {
    return type_of(status_of(path));
}

bool is_same_file(const Path& one, const Path& other) {
    const auto left = status_of(one);
    const auto right = status_of(other);
    return left && right && left->st_dev == right->st_dev && left->st_ino == right->st_ino;
}

bool is_mount_point(const Path& folder) {
    const auto own = status_of(folder);
    const auto parent = status_of(folder / "..");
    return own && parent && own->st_dev != parent->st_dev;
}

std::vector<FolderEntry> list_folder(const Path& path, std::error_code& error) {
    std::vector<FolderEntry> entries;
    const std::unique_ptr<DIR, int (*)(DIR*)> folder(::opendir(path.string().c_str()), ::closedir);
    while (folder) {
        errno = 0;
        const dirent* entry = ::readdir(folder.get());
        if (entry == nullptr) {
            break;
        }
        if (const std::string_view name = entry->d_name; name != "." && name != "..") {
            entries.push_back(
                {std::string(name), entry->d_type == DT_UNKNOWN ? type_at(path / name) : type_of(entry->d_type)});
        }
    }
    error = last_error();
    return entries;
}

std::optional<Stamp> stamp_of(const Path& path) {
    const auto status = status_of(path);
    if (!status || !S_ISREG(status->st_mode)) {
        return std::nullopt;
    }
    return Stamp{static_cast<std::uint64_t>(status->st_size), status->st_ino, nanoseconds(status->st_mtim),
                 nanoseconds(status->st_ctim)};
}

std::int64_t last_use_of(const Path& path) {
    const auto status = status_of(path);
    return status ? std::max(nanoseconds(status->st_atim), nanoseconds(status->st_mtim)) : 0;
}

void touch(const Path& path) {
    ::utimensat(AT_FDCWD, path.string().c_str(), nullptr, 0);
}

Path absolute(const Path& path) {
    return path.is_absolute() ? path : Path(std::filesystem::current_path().string()) / path;
}

Path real_path(const Path& path, std::error_code& error) {
    return std::filesystem::canonical(path.string(), error).string();
}

void make_folders(const Path& path) {
    std::filesystem::create_directories(path.string());
}

Path make_private_folder() {
    std::string pattern = (std::filesystem::temp_directory_path() / "kiln-XXXXXX").string();
    checked([&] { return ::mkdtemp(pattern.data()) != nullptr ? 0 : -1; });
    return pattern;
}

void make_link(const Path& file, const Path& link) {
    const Path target = relative_path(file.parent_path(), link.parent_path()) / file.filename();
    checked([&] { return ::symlink(target.string().c_str(), link.string().c_str()) == 0 || errno == EEXIST ? 0 : -1; });
}

void rename(const Path& from, const Path& to) {
    checked([&] { return ::rename(from.string().c_str(), to.string().c_str()); });
}

void copy_permissions(const Path& from, const Path& to) {
    if (const auto status = status_of(from)) {
        ::chmod(to.string().c_str(), status->st_mode & 07777U);
    }
}

std::error_code remove(const Path& path) {
    return ::remove(path.string().c_str()) == 0 || errno == ENOENT ? std::error_code() : last_error();
}

} // namespace kiln::pipeline::os
