#include "os/file.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <memory>

namespace kiln::pipeline::os {
namespace {

constexpr std::int64_t second = 1'000'000'000;
constexpr std::string_view temporary_prefix = ".kiln-";
constexpr std::string_view temporary_suffix = ".tmp";

/// Repeats a call that a signal interrupted, and throws if it fails.
template <class Call>
auto checked(Call call) {
    while (true) {
        const auto result = call();
        if (result >= 0) {
            return result;
        }
        if (errno != EINTR) {
            throw std::system_error(errno, std::generic_category());
        }
    }
}

std::int64_t nanoseconds(const timespec& time) {
    // Wrapping, since a file's time may be anything.
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * second + time.tv_nsec);
}

EntryType type_of(DIR* folder, const dirent& entry) {
    struct stat status{};
    const bool asked =
        entry.d_type == DT_UNKNOWN && ::fstatat(::dirfd(folder), entry.d_name, &status, AT_SYMLINK_NOFOLLOW) == 0;
    switch (asked ? IFTODT(status.st_mode) : entry.d_type) {
        case DT_REG:
            return EntryType::File;
        case DT_DIR:
            return EntryType::Folder;
        case DT_LNK:
            return EntryType::Link;
        default:
            return EntryType::Other;
    }
}

} // namespace

Descriptor::~Descriptor() {
    if (number_ >= 0) {
        ::close(number_);
    }
}

std::optional<Stamp> stamp_of(const std::string& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
        return std::nullopt;
    }
    return Stamp{static_cast<std::uint64_t>(status.st_size), status.st_ino, nanoseconds(status.st_mtim),
                 nanoseconds(status.st_ctim)};
}

bool has_settled(const Stamp& stamp) {
    // The kernel's clock for files moves in steps of up to 10 ms; some file systems keep hundredths, or every other
    // second.
    const std::int64_t step = stamp.changed % (second / 100) == 0 ? 2 * second : second / 50;
    timespec now{};
    ::clock_gettime(CLOCK_REALTIME, &now);
    return stamp.changed < nanoseconds(now) - step;
}

std::FILE* standard_stream_at(const std::string& path) {
    struct stat named{};
    if (::stat(path.c_str(), &named) != 0) {
        return nullptr;
    }
    for (std::FILE* stream : {stdout, stderr}) {
        if (struct stat open{};
            ::fstat(::fileno(stream), &open) == 0 && open.st_dev == named.st_dev && open.st_ino == named.st_ino) {
            return stream;
        }
    }
    return nullptr;
}

bool is_stream(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::is_other(path, ignored) || standard_stream_at(path) != nullptr ||
           path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/");
}

bool is_mount_point(const std::string& folder) {
    struct stat own{};
    struct stat parent{};
    return ::stat(folder.c_str(), &own) == 0 && ::stat((folder + "/..").c_str(), &parent) == 0 &&
           own.st_dev != parent.st_dev;
}

std::vector<FolderEntry> list_folder(const std::string& path, std::error_code& error) {
    std::vector<FolderEntry> entries;
    const std::unique_ptr<DIR, int (*)(DIR*)> folder(::opendir(path.c_str()), ::closedir);
    while (folder) {
        errno = 0;
        const dirent* entry = ::readdir(folder.get());
        if (entry == nullptr) {
            break;
        }
        if (const std::string_view name = entry->d_name; name != "." && name != "..") {
            entries.push_back({std::string(name), type_of(folder.get(), *entry)});
        }
    }
    error.assign(errno, std::generic_category());
    return entries;
}

MappedFile::MappedFile(const std::string& path, std::size_t size) {
    const Descriptor file(checked([&] { return ::open(path.c_str(), O_RDONLY | O_CLOEXEC); }));
    void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
    if (start == MAP_FAILED) {
        throw std::system_error(errno, std::generic_category());
    }
    bytes_ = {static_cast<const std::byte*>(start), size};
}

MappedFile::~MappedFile() {
    ::munmap(const_cast<std::byte*>(bytes_.data()), bytes_.size());
}

void MappedFile::release(ByteSpan part) const {
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(part.data()) - reinterpret_cast<std::uintptr_t>(bytes_.data());
    if (offset < bytes_.size() && part.size() <= bytes_.size() - offset) {
        const std::size_t before = offset % static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
        ::madvise(const_cast<std::byte*>(part.data() - before), before + part.size(), MADV_DONTNEED);
    }
}

void read_pieces(const std::string& path, const std::function<void(ByteSpan)>& take) {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    const Descriptor file(checked([&] { return ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK); }));
    std::array<std::byte, 64 << 10> piece;
    while (const ssize_t count = checked([&] { return ::read(file.number(), piece.data(), piece.size()); })) {
        take(std::span(piece).first(static_cast<std::size_t>(count)));
    }
}

std::int64_t last_use_of(const std::string& path) {
    struct stat status{};
    return ::stat(path.c_str(), &status) == 0 ? std::max(nanoseconds(status.st_atim), nanoseconds(status.st_mtim)) : 0;
}

void touch(const std::string& path) {
    ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
}

std::pair<Descriptor, std::string> open_temporary(const std::string& folder) {
    static std::atomic<unsigned> serial = 0;
    while (true) {
        std::string path =
            fmt::format("{}/{}{}-{}{}", folder, temporary_prefix, ::getpid(), serial++, temporary_suffix);
        Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        if (file.number() >= 0) {
            return {std::move(file), std::move(path)};
        }
        if (errno != EEXIST) {
            throw std::system_error(errno, std::generic_category());
        }
    }
}

bool is_temporary(std::string_view name) {
    return name.starts_with(temporary_prefix) && name.ends_with(temporary_suffix);
}

Descriptor open_for_writing(const std::string& path) {
    return Descriptor(checked([&] { return ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666); }));
}

void write_at(const Descriptor& file, std::uint64_t offset, ByteSpan bytes) {
    for (std::size_t done = 0; done < bytes.size();) {
        done += static_cast<std::size_t>(checked([&] {
            return ::pwrite(file.number(), bytes.data() + done, bytes.size() - done, static_cast<off_t>(offset + done));
        }));
    }
}

void cut_at(const Descriptor& file, std::uint64_t size) {
    checked([&] { return ::ftruncate(file.number(), static_cast<off_t>(size)); });
}

void finish_writing(const Descriptor& file) {
    // Closing any copy of a descriptor flushes it.
    if (::close(checked([&] { return ::fcntl(file.number(), F_DUPFD_CLOEXEC, 0); })) != 0) {
        throw std::system_error(errno, std::generic_category());
    }
}

void flush_to_disk(const std::string& path) {
    const Descriptor file(checked([&] { return ::open(path.c_str(), O_RDONLY | O_CLOEXEC); }));
    // Some file systems have no way to flush a folder, and say EINVAL.
    checked([&] { return ::fsync(file.number()) == 0 || errno == EINVAL ? 0 : -1; });
}

bool try_lock(const Descriptor& file) {
    return ::flock(file.number(), LOCK_EX | LOCK_NB) == 0;
}

void lock(const Descriptor& file, const std::function<void()>& waiting) {
    if (::flock(file.number(), LOCK_EX | LOCK_NB) != 0) {
        if (errno == EWOULDBLOCK) {
            waiting();
        }
        checked([&] { return ::flock(file.number(), LOCK_EX); });
    }
}

void survive_size_limits() {
    std::signal(SIGXFSZ, SIG_IGN);
}

void survive_closed_pipes() {
    std::signal(SIGPIPE, SIG_IGN);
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
