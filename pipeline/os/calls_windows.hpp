#pragma once

#include <system_error>

#include "os/file.hpp"
#include "windows_paths.hpp"

namespace kiln::pipeline::os {

using windows::native_path;

/// The causes that callers tell apart have their portable codes.
[[nodiscard]] inline std::error_code last_error() {
    switch (const DWORD number = GetLastError(); number) {
        case ERROR_FILE_NOT_FOUND:
        case ERROR_PATH_NOT_FOUND:
            return std::make_error_code(std::errc::no_such_file_or_directory);
        case ERROR_FILE_EXISTS:
        case ERROR_ALREADY_EXISTS:
            return std::make_error_code(std::errc::file_exists);
        case ERROR_NOT_SAME_DEVICE:
            return std::make_error_code(std::errc::cross_device_link);
        default:
            return {static_cast<int>(number), std::system_category()};
    }
}

inline void checked(BOOL succeeded) {
    if (succeeded == FALSE) {
        throw std::system_error(last_error());
    }
}

/// Windows has two values for no handle.
[[nodiscard]] inline Handle own(HANDLE handle) {
    return Handle(handle == INVALID_HANDLE_VALUE ? Handle::none : handle);
}

[[nodiscard]] inline Handle opened(HANDLE handle) {
    checked(handle != nullptr && handle != INVALID_HANDLE_VALUE ? TRUE : FALSE);
    return Handle(handle);
}

/// Whether two open handles are of one file on a disk.
[[nodiscard]] inline bool are_one_file(HANDLE one, HANDLE other) {
    BY_HANDLE_FILE_INFORMATION left{};
    BY_HANDLE_FILE_INFORMATION right{};
    return GetFileType(one) == FILE_TYPE_DISK && GetFileType(other) == FILE_TYPE_DISK &&
           GetFileInformationByHandle(one, &left) != FALSE && GetFileInformationByHandle(other, &right) != FALSE &&
           left.dwVolumeSerialNumber == right.dwVolumeSerialNumber && left.nFileIndexHigh == right.nFileIndexHigh &&
           left.nFileIndexLow == right.nFileIndexLow &&
           // Some network drives give every file the index 0.
           CompareFileTime(&left.ftCreationTime, &right.ftCreationTime) == 0 && left.nFileSizeLow == right.nFileSizeLow;
}

} // namespace kiln::pipeline::os
