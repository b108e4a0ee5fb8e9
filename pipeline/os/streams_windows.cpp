#include "os/streams.hpp"

#include <fcntl.h>
#include <io.h>

#include "os/calls_windows.hpp"
#include "os/filesystem.hpp"

namespace kiln::pipeline::os {
namespace {

Path with_windows_name(const Path& path) {
    return path == "/dev/null" ? "NUL" : path;
}

/// The console takes escape codes while this lives. Its mode outlasts the program, so it is put back.
class EscapeCodes {
public:
    EscapeCodes()
        : are_on_(GetConsoleMode(console_, &before_) != FALSE &&
                  SetConsoleMode(console_, before_ | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING) !=
                      FALSE) {}
    EscapeCodes(const EscapeCodes&) = delete;
    EscapeCodes& operator=(const EscapeCodes&) = delete;
    ~EscapeCodes() {
        if (are_on_) {
            SetConsoleMode(console_, before_);
        }
    }

    [[nodiscard]] bool are_on() const { return are_on_; }

private:
    HANDLE console_ = GetStdHandle(STD_ERROR_HANDLE);
    DWORD before_ = 0;
    bool are_on_;
};

} // namespace

std::FILE* standard_stream_at(const Path& path) {
    if (path == "/dev/stdout" || path == "/dev/stderr") {
        return path == "/dev/stdout" ? stdout : stderr;
    }
    if (!is_file(path)) {
        return nullptr;
    }
    const Handle named = own(windows::open_shared(native_path(path), FILE_READ_ATTRIBUTES));
    return are_one_file(named.native(), GetStdHandle(STD_OUTPUT_HANDLE))  ? stdout
           : are_one_file(named.native(), GetStdHandle(STD_ERROR_HANDLE)) ? stderr
                                                                          : nullptr;
}

bool is_stream(const Path& path) {
    return type_behind(with_windows_name(path)) == EntryType::Other || standard_stream_at(path) != nullptr;
}

OwnedStream open_stream(const Path& path) {
    HANDLE handle = windows::open_shared(native_path(with_windows_name(path)), GENERIC_WRITE,
                                         is_stream(path) ? OPEN_EXISTING : CREATE_ALWAYS);
    checked(handle != INVALID_HANDLE_VALUE ? TRUE : FALSE);
    const int number = _open_osfhandle(reinterpret_cast<std::intptr_t>(handle), _O_WRONLY | _O_BINARY);
    OwnedStream stream(number < 0 ? nullptr : _fdopen(number, "wb"), std::fclose);
    if (!stream) {
        throw std::system_error(errno, std::generic_category());
    }
    return stream;
}

std::optional<int> terminal_width() {
    static const EscapeCodes codes;
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    if (!codes.are_on() || GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &screen) == FALSE) {
        return std::nullopt;
    }
    return screen.srWindow.Right - screen.srWindow.Left + 1;
}

} // namespace kiln::pipeline::os
