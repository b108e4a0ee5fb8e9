#include "os/file.hpp"

#include <array>

#include "os/calls_windows.hpp"
#include "os/filesystem.hpp"

namespace kiln::pipeline::os {
namespace {

OVERLAPPED position(std::uint64_t offset) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
    return place;
}

/// Windows keeps others from reading what is locked, so the lock is on a byte far past the file's end.
BOOL lock_far_byte(const Handle& file, DWORD flags) {
    OVERLAPPED place = position(std::uint64_t{1} << 62U);
    return LockFileEx(file.native(), LOCKFILE_EXCLUSIVE_LOCK | flags, 0, 1, 0, &place);
}

} // namespace

Handle::~Handle() {
    if (is_open()) {
        CloseHandle(native_);
    }
}

File File::open(const Path& path) {
    return File(opened(windows::open_shared(native_path(path), GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS)));
}

File File::create(const std::string& path) {
    const std::wstring native = native_path(path);
    Handle handle = own(windows::open_shared(native, GENERIC_WRITE, CREATE_NEW));
    if (!handle.is_open() && last_error() != std::errc::file_exists) {
        throw std::system_error(last_error());
    }
    return File(std::move(handle));
}

void File::write_at(std::uint64_t offset, ByteSpan bytes) const {
    for (DWORD count = 0; !bytes.empty(); bytes = bytes.subspan(count), offset += count) {
        OVERLAPPED place = position(offset);
        checked(WriteFile(handle_.native(), bytes.data(),
                          static_cast<DWORD>(std::min(bytes.size(), windows::largest_transfer)), &count, &place));
    }
}

void File::cut_at(std::uint64_t size) const {
    FILE_END_OF_FILE_INFO end{};
    end.EndOfFile.QuadPart = static_cast<LONGLONG>(size);
    checked(SetFileInformationByHandle(handle_.native(), FileEndOfFileInfo, &end, sizeof end));
}

void File::finish_writing() const {
    // A local disk finds room as a file grows. Only a server can report later that it has none.
    FILE_REMOTE_PROTOCOL_INFO server{};
    if (GetFileInformationByHandleEx(handle_.native(), FileRemoteProtocolInfo, &server, sizeof server) != FALSE) {
        checked(FlushFileBuffers(handle_.native()));
    }
}

bool File::try_lock() const {
    return lock_far_byte(handle_, LOCKFILE_FAIL_IMMEDIATELY) != FALSE;
}

void File::lock(const std::function<void()>& waiting) const {
    if (!try_lock()) {
        if (GetLastError() == ERROR_LOCK_VIOLATION) {
            waiting();
        }
        checked(lock_far_byte(handle_, 0));
    }
}

void read_pieces(const Path& path, const std::function<void(ByteSpan)>& take) {
    const Handle file =
        opened(windows::open_shared(native_path(path), GENERIC_READ, OPEN_EXISTING, FILE_FLAG_SEQUENTIAL_SCAN));
    if (GetFileType(file.native()) != FILE_TYPE_DISK) {
        throw std::system_error(std::make_error_code(std::errc::invalid_argument));
    }
    std::array<std::byte, 64 << 10> piece;
    while (true) {
        DWORD count = 0;
        checked(ReadFile(file.native(), piece.data(), static_cast<DWORD>(piece.size()), &count, nullptr));
        if (count == 0) {
            return;
        }
        take(std::span(piece).first(count));
    }
}

void flush_to_disk(const Path& path) {
    // NTFS keeps a journal of the names in a folder.
    if (!is_folder(path)) {
        checked(FlushFileBuffers(opened(windows::open_shared(native_path(path), GENERIC_WRITE)).native()));
    }
}

} // namespace kiln::pipeline::os
