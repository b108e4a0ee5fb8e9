#include "os.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string_view>
#include <system_error>

namespace kiln::os {
namespace {

/// A mapping costs a page at least and one of the process's 65,530 slots, so smaller files are read.
constexpr std::size_t smallest_mapped_size = 16 << 10;

Result<Blob> last_error(const std::string& path) {
    const ErrorCode code = errno == ENOENT || errno == ENOTDIR ? ErrorCode::NotFound : ErrorCode::Unreadable;
    return tl::unexpected(Error{code, path, std::generic_category().message(errno)});
}

Result<Blob> read_whole(int descriptor, std::size_t size, const std::string& path) {
    std::vector<std::byte> bytes(size);
    std::size_t done = 0;
    while (done < size) {
        const ssize_t count = ::read(descriptor, bytes.data() + done, size - done);
        if (count == 0) {
            break;
        }
        if (count > 0) {
            done += static_cast<std::size_t>(count);
        } else if (errno != EINTR) {
            return last_error(path);
        }
    }
    bytes.resize(done);
    return Blob::from_vector(std::move(bytes), path);
}

Result<Blob> load_open_file(int descriptor, const std::string& path) {
    struct stat status{};
    if (::fstat(descriptor, &status) != 0) {
        return last_error(path);
    }
    if (!S_ISREG(status.st_mode)) {
        return tl::unexpected(
            Error{ErrorCode::Unreadable, path, S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a plain file"});
    }
    const auto size = static_cast<std::size_t>(status.st_size);
    void* address =
        size < smallest_mapped_size ? MAP_FAILED : ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (address == MAP_FAILED) {
        return read_whole(descriptor, size, path);
    }
    std::shared_ptr<void> mapping(address, [size](void* mapped) { ::munmap(mapped, size); });
    return Blob::from_memory({static_cast<const std::byte*>(address), size}, path, std::move(mapping));
}

} // namespace

Result<Blob> load_file(const std::string& path) {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return last_error(path);
    }
    Result<Blob> blob = load_open_file(descriptor, path);
    ::close(descriptor);
    return blob;
}

bool use_avx2() {
#ifdef KILN_HAS_AVX2_PATHS
    static const bool usable = [] {
        const char* choice = std::getenv("KILN_CPU");
        return __builtin_cpu_supports("avx2") && (choice == nullptr || std::string_view(choice) != "portable");
    }();
    return usable;
#else
    return false;
#endif
}

} // namespace kiln::os
