#include "base/os.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace kiln::pipeline::os {
namespace {

/// Returns the error's number, or 0.
int write_and_close(int descriptor, ByteSpan bytes) {
    int error = 0;
    while (!bytes.empty() && error == 0) {
        const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
        if (count >= 0) {
            bytes = bytes.subspan(static_cast<std::size_t>(count));
        } else if (errno != EINTR) {
            error = errno;
        }
    }
    return ::close(descriptor) != 0 && error == 0 ? errno : error;
}

} // namespace

std::filesystem::path write_temporary(const std::filesystem::path& folder, ByteSpan bytes) {
    static std::atomic<unsigned> serial = 0;
    while (true) {
        std::filesystem::path path = folder / fmt::format(".kiln-{}-{}.tmp", ::getpid(), serial++);
        const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        const int error = descriptor < 0 ? errno : write_and_close(descriptor, bytes);
        if (error == 0) {
            return path;
        }
        if (descriptor >= 0) {
            ::unlink(path.c_str());
        }
        if (error != EEXIST) {
            throw std::system_error(error, std::generic_category());
        }
    }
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
