// Windows refuses to delete or replace a file that is mapped, but lets it be renamed if it was opened with
// FILE_SHARE_DELETE. So a whole file is read and closed, and any program can replace it. Only the parts of a pack are
// mapped, and a writer moves the old pack aside first.

#include <malloc.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <system_error>
#include <utility>

#include "base/memory.hpp"
#include "io/os.hpp"
#include "kiln/hash.hpp"
#include "windows_paths.hpp"

namespace kiln::os {
namespace {

using OwnedHandle = std::unique_ptr<void, decltype(&CloseHandle)>;

using windows::largest_transfer;
using windows::native_path;

tl::unexpected<Error> system_error(const std::string& path, DWORD number = GetLastError()) {
    const bool missing = number == ERROR_FILE_NOT_FOUND || number == ERROR_PATH_NOT_FOUND ||
                         number == ERROR_INVALID_NAME || number == ERROR_FILENAME_EXCED_RANGE;
    return tl::unexpected(Error{missing ? ErrorCode::NotFound : ErrorCode::Unreadable, path,
                                std::system_category().message(static_cast<int>(number))});
}

/// It opens folders too. With an `access` of 0, only the attributes can be read.
Result<OwnedHandle> open_shared(const std::string& path, DWORD access, DWORD disposition = OPEN_EXISTING) {
    const std::wstring native = native_path(path);
    HANDLE handle = windows::open_shared(native, access, disposition);
    return handle == INVALID_HANDLE_VALUE ? system_error(path) : Result<OwnedHandle>(OwnedHandle(handle, CloseHandle));
}

std::uint64_t version_of(HANDLE file) {
    BY_HANDLE_FILE_INFORMATION about{};
    FILE_BASIC_INFO times{};
    GetFileInformationByHandle(file, &about);
    GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
    const std::array<std::int64_t, 6> facts = {about.nFileIndexHigh,         about.nFileIndexLow,
                                               about.nFileSizeHigh,          about.nFileSizeLow,
                                               times.LastWriteTime.QuadPart, times.ChangeTime.QuadPart};
    return hash_bytes(std::as_bytes(std::span(facts))).low | 1U;
}

/// Null where it cannot be mapped.
std::shared_ptr<const std::byte> map(HANDLE file, std::uint64_t offset, std::size_t size) {
    SYSTEM_INFO system{};
    GetSystemInfo(&system);
    const std::uint64_t lead = offset % system.dwAllocationGranularity;
    const std::uint64_t start = offset - lead;
    const OwnedHandle section(CreateFileMappingW(file, nullptr, PAGE_READONLY, 0, 0, nullptr), CloseHandle);
    void* view = section ? MapViewOfFile(section.get(), FILE_MAP_READ, static_cast<DWORD>(start >> 32U),
                                         static_cast<DWORD>(start), lead + size)
                         : nullptr;
    if (view == nullptr) {
        return nullptr;
    }
    return {std::shared_ptr<void>(view, UnmapViewOfFile), static_cast<const std::byte*>(view) + lead};
}

std::string temporary_beside(const std::string& path) {
    static std::atomic<unsigned> count = 0;
    return path.substr(0, path.find_last_of(separators) + 1) + ".kiln-" + std::to_string(GetCurrentProcessId()) + "-" +
           std::to_string(++count) + ".tmp";
}

Result<void> move_file(const std::string& from, const std::string& to) {
    const std::wstring source = native_path(from);
    const std::wstring target = native_path(to);
    return MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING) != 0 ? Result<void>()
                                                                                       : system_error(to);
}

} // namespace

Result<File> File::open(const std::string& path) {
    if (is_folder(path)) {
        return tl::unexpected(Error{ErrorCode::Unreadable, path, "it is a folder"});
    }
    return open_shared(path, GENERIC_READ).and_then([&path](OwnedHandle handle) -> Result<File> {
        File file(handle.release());
        LARGE_INTEGER size{};
        if (GetFileType(file.native_) != FILE_TYPE_DISK || GetFileSizeEx(file.native_, &size) == 0) {
            return tl::unexpected(Error{ErrorCode::Unreadable, path, "it is not a plain file"});
        }
        file.size_ = static_cast<std::uint64_t>(size.QuadPart);
        file.version_ = version_of(file.native_);
        return file;
    });
}

File::File(File&& other) noexcept
    : native_(std::exchange(other.native_, nullptr)), size_(other.size_), version_(other.version_) {}

File::~File() {
    if (native_ != nullptr) {
        CloseHandle(native_);
    }
}

Result<Blob> File::load(std::uint64_t offset, std::uint64_t length, std::string name) const {
    const std::size_t size = to_size(length);
    if (const auto mapping = size < smallest_mapped_size || size == size_ ? nullptr : map(native_, offset, size)) {
        return Blob::from_memory({mapping.get(), size}, std::move(name), mapping);
    }
    const std::shared_ptr<std::byte> memory = allocate_bytes(size);
    if (!memory) {
        return system_error(name, ERROR_NOT_ENOUGH_MEMORY);
    }
    for (std::uint64_t done = 0; done < size;) {
        OVERLAPPED place{};
        place.Offset = static_cast<DWORD>(offset + done);
        place.OffsetHigh = static_cast<DWORD>((offset + done) >> 32U);
        DWORD count = 0;
        if (ReadFile(native_, memory.get() + done,
                     static_cast<DWORD>(std::min<std::uint64_t>(size - done, largest_transfer)), &count, &place) == 0 &&
            GetLastError() != ERROR_HANDLE_EOF) {
            return system_error(name);
        }
        if (count == 0) {
            return tl::unexpected(
                Error{ErrorCode::Damaged, std::move(name), "the file was cut short while it was read"});
        }
        done += count;
    }
    return Blob::from_memory({memory.get(), size}, std::move(name), memory);
}

std::shared_ptr<std::byte> allocate(std::size_t size) {
    return {static_cast<std::byte*>(_aligned_malloc(std::max<std::size_t>(size, 1), 16)), _aligned_free};
}

std::uint64_t version_of(const std::string& path) {
    const Result<OwnedHandle> file = open_shared(path, FILE_READ_ATTRIBUTES);
    return file ? version_of(file->get()) : 0;
}

Result<std::string> real_path(const std::string& path) {
    std::string real = windows::real_path(path);
    return real.empty() ? system_error(path) : Result<std::string>(std::move(real));
}

bool is_folder(const std::string& path) {
    const DWORD attributes = GetFileAttributesW(native_path(path).c_str());
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

Result<std::vector<std::string>> files_under(const std::string& folder) {
    const std::string root = folder.ends_with('/') ? folder : folder + "/";
    std::vector<std::string> names;
    for (std::vector<std::string> waiting(1); !waiting.empty();) {
        const std::string prefix = std::move(waiting.back());
        waiting.pop_back();
        const std::wstring pattern = native_path(root + prefix + "*");
        WIN32_FIND_DATAW found{};
        HANDLE first = FindFirstFileW(pattern.c_str(), &found);
        if (first == INVALID_HANDLE_VALUE) {
            return system_error(folder);
        }
        const std::unique_ptr<void, decltype(&FindClose)> search(first, FindClose);
        do {
            const bool is_entered = (found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 &&
                                    !windows::is_link(found.dwFileAttributes, found.dwReserved0);
            if (found.cFileName[0] != L'.' && !windows::is_systems_own(found.dwFileAttributes)) {
                (is_entered ? waiting : names)
                    .push_back(prefix + windows::from_utf16(found.cFileName) + (is_entered ? "/" : ""));
            }
        } while (FindNextFileW(first, &found) != 0);
        if (GetLastError() != ERROR_NO_MORE_FILES) {
            return system_error(folder);
        }
    }
    return names;
}

Result<void> write_file(const std::string& path, std::span<const std::byte> bytes) {
    const std::string temporary = temporary_beside(path);
    const auto write_all = [&](const OwnedHandle& file) -> Result<void> {
        for (DWORD count = 0; !bytes.empty(); bytes = bytes.subspan(count)) {
            if (WriteFile(file.get(), bytes.data(),
                          static_cast<DWORD>(std::min<std::uint64_t>(bytes.size(), largest_transfer)), &count,
                          nullptr) == 0) {
                return system_error(path);
            }
        }
        return {};
    };
    // The file is closed by the end of this statement, as it must be before it is moved.
    Result<void> result = open_shared(temporary, GENERIC_WRITE, CREATE_NEW).and_then(write_all);
    result = result.and_then([&] { return move_file(temporary, path); });
    if (!result) {
        DeleteFileW(native_path(temporary).c_str());
        return tl::unexpected(Error{ErrorCode::Unwritable, path, result.error().cause});
    }
    return {};
}

} // namespace kiln::os
