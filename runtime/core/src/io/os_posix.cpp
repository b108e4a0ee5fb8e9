#include "io/os.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/memory.hpp"
#include "kiln/hash.hpp"

namespace kiln::os {
namespace {

/// Of the 65,530 that Linux allows. The rest are the game's, whose threads and heap need them too.
/// Emscripten's mappings are only copies.
#ifdef __EMSCRIPTEN__
constexpr int most_mappings = 0;
#else
constexpr int most_mappings = 24'000;
#endif
/// The limit is the process's, so the count is too.
std::atomic<int> mappings = 0;

tl::unexpected<Error> system_error(const std::string& path, int number = errno) {
    const bool missing = number == ENOENT || number == ENOTDIR || number == ENAMETOOLONG;
    return tl::unexpected(
        Error{missing ? ErrorCode::NotFound : ErrorCode::Unreadable, path, std::generic_category().message(number)});
}

/// Null where it should not or cannot be mapped.
std::shared_ptr<std::byte> map(std::size_t size, int protection, int flags, int descriptor, std::uint64_t offset) {
    if (size < smallest_mapped_size || mappings >= most_mappings) {
        return nullptr;
    }
    void* address = ::mmap(nullptr, size, protection, MAP_PRIVATE | flags, descriptor, static_cast<off_t>(offset));
    if (address == MAP_FAILED) {
        return nullptr;
    }
    ++mappings;
    return {static_cast<std::byte*>(address), [size](std::byte* mapped) {
                ::munmap(mapped, size);
                --mappings;
            }};
}

std::uint64_t version_of(const struct stat& status) {
#ifdef __APPLE__
    const timespec &written = status.st_mtimespec, &changed = status.st_ctimespec;
#else
    const timespec &written = status.st_mtim, &changed = status.st_ctim;
#endif
    const std::array<std::int64_t, 6> facts = {static_cast<std::int64_t>(status.st_ino),
                                               status.st_size,
                                               written.tv_sec,
                                               written.tv_nsec,
                                               changed.tv_sec,
                                               changed.tv_nsec};
    return hash_bytes(std::as_bytes(std::span(facts))).low | 1U;
}

} // namespace

Result<File> File::open(const std::string& path) {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    File file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status{};
    if (file.native_ < 0 || ::fstat(file.native_, &status) != 0) {
        return system_error(path);
    }
    if (!S_ISREG(status.st_mode)) {
        return tl::unexpected(
            Error{ErrorCode::Unreadable, path, S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a plain file"});
    }
    file.size_ = static_cast<std::uint64_t>(status.st_size);
    file.version_ = version_of(status);
    return file;
}

File::File(File&& other) noexcept
    : native_(std::exchange(other.native_, -1)), size_(other.size_), version_(other.version_) {}

File::~File() {
    if (native_ >= 0) {
        ::close(native_);
    }
}

Result<Blob> File::load(std::uint64_t offset, std::uint64_t length, std::string name) const {
    const std::size_t size = to_size(length);
    const std::size_t lead = to_size(offset % static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE)));
    if (auto mapping = size < smallest_mapped_size ? nullptr : map(lead + size, PROT_READ, 0, native_, offset - lead)) {
        const std::span<const std::byte> bytes(mapping.get() + lead, size);
        return Blob::from_memory(bytes, std::move(name), std::move(mapping));
    }
    const std::shared_ptr<std::byte> memory = allocate_bytes(size);
    if (!memory) {
        return system_error(name, ENOMEM);
    }
    for (std::size_t done = 0; done < size;) {
        const ssize_t count = ::pread(native_, memory.get() + done, size - done, static_cast<off_t>(offset + done));
        if (count == 0) {
            return tl::unexpected(
                Error{ErrorCode::Damaged, std::move(name), "the file was cut short while it was read"});
        }
        if (count > 0) {
            done += static_cast<std::size_t>(count);
        } else if (errno != EINTR) {
            return system_error(name);
        }
    }
    return Blob::from_memory({memory.get(), size}, std::move(name), memory);
}

std::shared_ptr<std::byte> allocate(std::size_t size) {
    if (std::shared_ptr<std::byte> mapping = map(size, PROT_READ | PROT_WRITE, MAP_ANONYMOUS, -1, 0)) {
        return mapping;
    }
    void* memory = nullptr;
    return {
        ::posix_memalign(&memory, 16, std::max<std::size_t>(size, 1)) == 0 ? static_cast<std::byte*>(memory) : nullptr,
        std::free};
}

std::uint64_t version_of(const std::string& path) {
    struct stat status{};
    return ::stat(path.c_str(), &status) == 0 ? version_of(status) : 0;
}

Result<std::string> real_path(const std::string& path) {
    const std::unique_ptr<char, void (*)(void*)> real(::realpath(path.c_str(), nullptr), std::free);
    return real ? Result<std::string>(real.get()) : system_error(path);
}

bool is_folder(const std::string& path) {
    struct stat status{};
    return ::stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

Result<std::vector<std::string>> files_under(const std::string& folder) {
    namespace fs = std::filesystem;
    const std::size_t prefix = (fs::path(folder) / "").native().size();
    std::vector<std::string> names;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error); !error && entry != fs::end(entry);
         entry.increment(error)) {
        if (entry->path().filename().native().starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (std::error_code ignored; !entry->is_directory(ignored) || entry->is_symlink(ignored)) {
            names.push_back(entry->path().native().substr(prefix));
        }
    }
    return error ? system_error(folder, error.value()) : Result<std::vector<std::string>>(std::move(names));
}

Result<void> write_file(const std::string& path, std::span<const std::byte> bytes) {
    // No two threads that are here at once have their variables at one address.
    const int marker = 0;
    const std::string temporary = path.substr(0, path.rfind('/') + 1) + ".kiln-" + std::to_string(::getpid()) + "-" +
                                  std::to_string(reinterpret_cast<std::uintptr_t>(&marker)) + ".tmp";
    std::FILE* file = std::fopen(temporary.c_str(), "wbxe");
    const bool written = file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
    if (file != nullptr && std::fclose(file) == 0 && written && std::rename(temporary.c_str(), path.c_str()) == 0) {
        return {};
    }
    const int number = errno;
    std::remove(temporary.c_str());
    return tl::unexpected(Error{ErrorCode::Unwritable, path, std::generic_category().message(number)});
}

} // namespace kiln::os
