#pragma once

// Where kiln's paths, which are UTF-8 with `/`, meet the functions of Windows. Only files for Windows include this.

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <algorithm>
#include <string>
#include <string_view>

namespace kiln::windows {

/// With it, a path may be longer than 260 characters.
inline constexpr std::wstring_view long_prefix = LR"(\\?\)";
inline constexpr std::wstring_view long_network_prefix = LR"(\\?\UNC\)";
inline constexpr std::wstring_view device_prefix = LR"(\\.\)";
/// The most that one call reads or writes.
inline constexpr std::size_t largest_transfer = 1 << 30;

inline std::wstring to_utf16(const std::string& text) {
    std::wstring wide(text.size(), L'\0');
    const auto size = static_cast<int>(text.size());
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
    return wide;
}

inline std::string from_utf16(std::wstring_view wide) {
    std::string text(3 * wide.size(), '\0');
    text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), text.data(),
                                    static_cast<int>(text.size()), nullptr, nullptr));
    return text;
}

/// For the functions that return the room that they need if they are given too little, and else the length.
template <class Fill>
std::wstring text_from(Fill fill) {
    std::wstring text(fill(nullptr, 0), L'\0');
    const DWORD length = fill(text.data(), static_cast<DWORD>(text.size()));
    text.resize(length < text.size() ? length : 0);
    return text;
}

/// Absolute, and of any length.
inline std::wstring native_path(const std::string& path) {
    const std::wstring given = to_utf16(path);
    std::wstring full =
        text_from([&](wchar_t* text, DWORD size) { return GetFullPathNameW(given.c_str(), size, text, nullptr); });
    if (full.empty() || full.starts_with(long_prefix) || full.starts_with(device_prefix)) {
        return full;
    }
    return full.starts_with(LR"(\\)") ? full.replace(0, 2, long_network_prefix) : full.insert(0, long_prefix);
}

/// The reverse of `native_path`.
inline std::string plain_path(std::wstring native) {
    if (native.starts_with(long_network_prefix)) {
        native.replace(0, long_network_prefix.size(), L"//");
    } else if (native.starts_with(long_prefix)) {
        native.erase(0, long_prefix.size());
    }
    std::ranges::replace(native, L'\\', L'/');
    return from_utf16(native);
}

/// Opens a file or a folder so that others can still write, rename and remove it.
inline HANDLE open_shared(const std::wstring& native, DWORD access, DWORD disposition = OPEN_EXISTING,
                          DWORD flags = 0) {
    return CreateFileW(native.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                       disposition, FILE_FLAG_BACKUP_SEMANTICS | flags, nullptr);
}

/// Other reparse points, such as the files of a cloud drive, are not links.
inline bool is_link(DWORD attributes, DWORD reparse_tag) {
    return (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && IsReparseTagNameSurrogate(reparse_tag) != 0;
}

/// Thumbs.db, desktop.ini and the recycle bin are marked so.
inline bool is_systems_own(DWORD attributes) {
    return (attributes & FILE_ATTRIBUTE_HIDDEN) != 0 && (attributes & FILE_ATTRIBUTE_SYSTEM) != 0;
}

/// Returns whether a native path, or a folder on the way to it, may be a link.
inline bool may_have_link(std::wstring path) {
    for (; path.find(L'\\', long_prefix.size()) != std::wstring::npos; path.erase(path.rfind(L'\\'))) {
        const DWORD attributes = GetFileAttributesW(path.c_str());
        if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0) {
            return true;
        }
    }
    return false;
}

/// The absolute path with all links followed. If it is empty, GetLastError has the cause.
inline std::string real_path(const std::string& path) {
    const std::wstring native = native_path(path);
    HANDLE file = open_shared(native, 0);
    if (file == INVALID_HANDLE_VALUE) {
        return {};
    }
    std::wstring real = text_from([file](wchar_t* text, DWORD size) {
        return GetFinalPathNameByHandleW(file, text, size, FILE_NAME_NORMALIZED);
    });
    const DWORD error = GetLastError();
    CloseHandle(file);
    // Some file systems cannot tell, nor can Wine for a long path. One with no link on the way is real as it is.
    if (real.empty() && !may_have_link(native)) {
        real = native;
    }
    std::string plain = plain_path(std::move(real));
    SetLastError(error);
    return plain;
}

} // namespace kiln::windows
