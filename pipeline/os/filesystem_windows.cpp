#include "os/filesystem.hpp"

#include <memory>
#include <random>

#include <fmt/core.h>

#include "os/calls_windows.hpp"

namespace kiln::pipeline::os {
namespace {

/// Of a file that was replaced or removed while a program had it open.
constexpr std::string_view set_aside_suffix = ".old";

Handle open_for_facts(const Path& path, DWORD flags = 0) {
    const std::wstring native = native_path(path);
    // Opening a pipe or a port would use it.
    return native.starts_with(windows::device_prefix)
               ? Handle()
               : own(windows::open_shared(native, FILE_READ_ATTRIBUTES, OPEN_EXISTING, flags));
}

/// Windows counts in steps of 100 ns from 1601.
std::int64_t nanoseconds(const LARGE_INTEGER& time) {
    constexpr std::uint64_t until_1970 = 116'444'736'000'000'000;
    return static_cast<std::int64_t>((static_cast<std::uint64_t>(time.QuadPart) - until_1970) * 100);
}

EntryType type_of(DWORD attributes, DWORD reparse_tag) {
    return windows::is_link(attributes, reparse_tag)      ? EntryType::Link
           : (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? EntryType::Folder
                                                          : EntryType::File;
}

EntryType type_with(const Path& path, DWORD flags) {
    const std::wstring native = native_path(path);
    if (native.starts_with(windows::device_prefix)) {
        return EntryType::Other;
    }
    FILE_ATTRIBUTE_TAG_INFO about{GetFileAttributesW(native.c_str()), 0};
    if (about.FileAttributes == INVALID_FILE_ATTRIBUTES) {
        return EntryType::Missing;
    }
    if ((about.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
        GetFileInformationByHandleEx(open_for_facts(path, flags).native(), FileAttributeTagInfo, &about,
                                     sizeof about) == FALSE) {
        return EntryType::Missing;
    }
    return type_of(about.FileAttributes, about.ReparseTag);
}

bool is_in_use(const std::error_code& error) {
    return error.category() == std::system_category() &&
           (error.value() == ERROR_ACCESS_DENIED || error.value() == ERROR_SHARING_VIOLATION ||
            error.value() == ERROR_USER_MAPPED_FILE);
}

/// Virus scanners and indexers open a new file for a moment, and let nobody rename or remove it meanwhile.
template <class Attempt>
std::error_code with_patience(Attempt attempt) {
    constexpr DWORD longest_pause_ms = 512;
    std::error_code error = attempt();
    for (DWORD pause = 1; is_in_use(error) && pause <= longest_pause_ms; pause *= 2) {
        Sleep(pause);
        error = attempt();
    }
    return error;
}

std::error_code move_file(const Path& from, const Path& to) {
    const std::wstring source = native_path(from);
    const std::wstring target = native_path(to);
    return MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING) != FALSE ? std::error_code()
                                                                                           : last_error();
}

std::error_code delete_entry(const Path& path) {
    const std::wstring native = native_path(path);
    const DWORD attributes = GetFileAttributesW(native.c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES) {
        return last_error();
    }
    if ((attributes & FILE_ATTRIBUTE_READONLY) != 0) {
        SetFileAttributesW(native.c_str(), attributes & ~DWORD{FILE_ATTRIBUTE_READONLY});
    }
    const bool is_folder = (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
    return (is_folder ? RemoveDirectoryW : DeleteFileW)(native.c_str()) != FALSE ? std::error_code() : last_error();
}

/// Removes those that no program has mapped any longer.
void remove_files_set_aside(const Path& folder) {
    std::error_code ignored;
    for (const FolderEntry& entry : list_folder(folder, ignored)) {
        if (entry.type == EntryType::File && is_temporary(entry.name, set_aside_suffix)) {
            std::ignore = delete_entry(folder / entry.name);
        }
    }
}

/// Windows refuses to replace or remove a file that is mapped or open, but lets it be renamed if it was opened with
/// FILE_SHARE_DELETE, as kiln's runtime does. So it gets a hidden name in the folder of `beside`, and is removed now or
/// by a later call.
template <class Then>
std::error_code set_aside(const Path& path, const Path& beside, Then then) {
    const Path folder = absolute(beside).parent_path();
    const Path aside = temporary_path_in(folder, set_aside_suffix);
    if (const std::error_code error = move_file(path, aside)) {
        return error;
    }
    if (const std::error_code error = then()) {
        std::ignore = with_patience([&] { return move_file(aside, path); });
        return error;
    }
    remove_files_set_aside(folder);
    return {};
}

} // namespace

EntryType type_at(const Path& path) {
    return type_with(path, FILE_FLAG_OPEN_REPARSE_POINT);
}

EntryType type_behind(const Path& path) {
    return type_with(path, 0);
}

bool is_same_file(const Path& one, const Path& other) {
    const Handle left = open_for_facts(one);
    const Handle right = open_for_facts(other);
    return left.is_open() && right.is_open() && are_one_file(left.native(), right.native());
}

bool is_mount_point(const Path& /*folder*/) {
    // A volume that is mounted at a folder is listed as a link.
    return false;
}

std::vector<FolderEntry> list_folder(const Path& path, std::error_code& error) {
    std::vector<FolderEntry> entries;
    const std::wstring pattern = native_path(path / "*");
    WIN32_FIND_DATAW found{};
    HANDLE first = FindFirstFileExW(pattern.c_str(), FindExInfoBasic, &found, FindExSearchNameMatch, nullptr,
                                    FIND_FIRST_EX_LARGE_FETCH);
    if (first == INVALID_HANDLE_VALUE) {
        // The root of an empty drive has no entry at all.
        error = GetLastError() == ERROR_FILE_NOT_FOUND ? std::error_code() : last_error();
        return entries;
    }
    const std::unique_ptr<void, decltype(&FindClose)> search(first, FindClose);
    do {
        if (std::string name = windows::from_utf16(found.cFileName);
            name != "." && name != ".." && !windows::is_systems_own(found.dwFileAttributes)) {
            entries.push_back({std::move(name), type_of(found.dwFileAttributes, found.dwReserved0)});
        }
    } while (FindNextFileW(first, &found) != FALSE);
    error = GetLastError() == ERROR_NO_MORE_FILES ? std::error_code() : last_error();
    return entries;
}

std::optional<Stamp> stamp_of(const Path& path) {
    const Handle file = open_for_facts(path);
    BY_HANDLE_FILE_INFORMATION about{};
    FILE_BASIC_INFO times{};
    if (!file.is_open() || GetFileInformationByHandle(file.native(), &about) == FALSE ||
        GetFileInformationByHandleEx(file.native(), FileBasicInfo, &times, sizeof times) == FALSE ||
        (about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
        return std::nullopt;
    }
    // FAT keeps no time of change.
    return Stamp{std::uint64_t{about.nFileSizeHigh} << 32U | about.nFileSizeLow,
                 std::uint64_t{about.nFileIndexHigh} << 32U | about.nFileIndexLow, nanoseconds(times.LastWriteTime),
                 nanoseconds(times.ChangeTime.QuadPart != 0 ? times.ChangeTime : times.LastWriteTime)};
}

std::int64_t last_use_of(const Path& path) {
    FILE_BASIC_INFO times{};
    return GetFileInformationByHandleEx(open_for_facts(path).native(), FileBasicInfo, &times, sizeof times) != FALSE
               ? std::max(nanoseconds(times.LastAccessTime), nanoseconds(times.LastWriteTime))
               : 0;
}

void touch(const Path& path) {
    FILETIME now{};
    GetSystemTimeAsFileTime(&now);
    SetFileTime(own(windows::open_shared(native_path(path), FILE_WRITE_ATTRIBUTES)).native(), nullptr, &now, &now);
}

Path absolute(const Path& path) {
    return windows::plain_path(native_path(path));
}

Path real_path(const Path& path, std::error_code& error) {
    std::string real = windows::real_path(path);
    error = real.empty() ? last_error() : std::error_code();
    return real;
}

void make_folders(const Path& path) {
    const Path folder = normal_path(path);
    if (is_folder(folder)) {
        return;
    }
    if (folder.has_relative_path()) {
        make_folders(folder.parent_path());
    }
    const std::wstring native = native_path(folder);
    if (CreateDirectoryW(native.c_str(), nullptr) == FALSE) {
        // Another thread or process may have been quicker.
        if (const std::error_code error = last_error(); !is_folder(folder)) {
            throw std::system_error(error);
        }
    }
}

Path make_private_folder() {
    // Each user has a temporary folder that is private.
    const Path parent =
        windows::plain_path(windows::text_from([](wchar_t* text, DWORD size) { return GetTempPathW(size, text); }));
    for (std::random_device random;;) {
        const Path path = parent / fmt::format("kiln-{:08x}", random());
        const std::wstring native = native_path(path);
        if (CreateDirectoryW(native.c_str(), nullptr) != FALSE) {
            return path;
        }
        checked(GetLastError() == ERROR_ALREADY_EXISTS ? TRUE : FALSE);
    }
}

void make_link(const Path& file, const Path& link) {
    constexpr DWORD without_privilege = 0x2;
    const std::wstring target = native_path(file);
    const std::wstring name = native_path(link);
    checked(CreateSymbolicLinkW(name.c_str(), target.c_str(),
                                without_privilege | (is_folder(file) ? SYMBOLIC_LINK_FLAG_DIRECTORY : 0)) != 0 ||
                    last_error() == std::errc::file_exists
                ? TRUE
                : FALSE);
}

void rename(const Path& from, const Path& to) {
    const auto move = [&] { return move_file(from, to); };
    if (const std::error_code error = with_patience([&] {
            const std::error_code plain = move();
            // If it is the new file that is busy, the old one stays in its place meanwhile.
            const bool is_target_busy = is_in_use(plain) && type_at(to) == EntryType::File &&
                                        own(windows::open_shared(native_path(from), DELETE)).is_open();
            return is_target_busy ? set_aside(to, from, move) : plain;
        })) {
        throw std::system_error(error);
    }
    // Packs are what stays mapped for long. Listing the folder for every other file would take too long.
    if (to.extension() == ".kpack") {
        remove_files_set_aside(absolute(to).parent_path());
    }
}

void copy_permissions(const Path& /*from*/, const Path& /*to*/) {
    // A new file takes its permissions from its folder.
}

std::error_code remove(const Path& path) {
    const std::error_code error = with_patience([&] {
        const std::error_code plain = delete_entry(path);
        return is_in_use(plain) && type_at(path) == EntryType::File
                   ? set_aside(path, path, [] { return std::error_code(); })
                   : plain;
    });
    return error == std::errc::no_such_file_or_directory ? std::error_code() : error;
}

} // namespace kiln::pipeline::os
