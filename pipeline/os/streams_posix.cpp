#include "os/streams.hpp"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "os/calls_posix.hpp"
#include "os/filesystem.hpp"

namespace kiln::pipeline::os {

std::FILE* standard_stream_at(const Path& path) {
    struct stat named{};
    if (::stat(path.string().c_str(), &named) != 0) {
        return nullptr;
    }
    for (std::FILE* stream : {stdout, stderr}) {
        if (struct stat open{};
            ::fstat(fileno(stream), &open) == 0 && open.st_dev == named.st_dev && open.st_ino == named.st_ino) {
            return stream;
        }
    }
    return nullptr;
}

bool is_stream(const Path& path) {
    return type_behind(path) == EntryType::Other || standard_stream_at(path) != nullptr ||
           path.string().starts_with("/dev/fd/") || path.string().starts_with("/proc/self/fd/");
}

OwnedStream open_stream(const Path& path) {
    OwnedStream stream(std::fopen(path.string().c_str(), is_stream(path) ? "abe" : "wbe"), std::fclose);
    if (!stream) {
        throw std::system_error(last_error());
    }
    return stream;
}

std::optional<int> terminal_width() {
    constexpr int usual_width = 80;
    const char* kind = std::getenv("TERM");
    if (::isatty(STDERR_FILENO) == 0 || (kind != nullptr && std::string_view(kind) == "dumb")) {
        return std::nullopt;
    }
    winsize size{};
    return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : usual_width;
}

} // namespace kiln::pipeline::os
