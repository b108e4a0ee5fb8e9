#include "os/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>

#include "os/calls_posix.hpp"

namespace kiln::pipeline::os {
namespace {

Handle open_with(const Path& path, int flags) {
    return Handle(checked([&] { return ::open(path.string().c_str(), flags | O_CLOEXEC, 0666); }));
}

} // namespace

Handle::~Handle() {
    if (is_open()) {
        ::close(native_);
    }
}

File File::open(const Path& path) {
    return File(open_with(path, O_RDWR | O_CREAT));
}

File File::create(const std::string& path) {
    Handle handle(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!handle.is_open() && errno != EEXIST) {
        throw std::system_error(last_error());
    }
    return File(std::move(handle));
}

void File::write_at(std::uint64_t offset, ByteSpan bytes) const {
    for (std::size_t done = 0; done < bytes.size();) {
        done += static_cast<std::size_t>(checked([&] {
            return ::pwrite(handle_.native(), bytes.data() + done, bytes.size() - done,
                            static_cast<off_t>(offset + done));
        }));
    }
}

void File::cut_at(std::uint64_t size) const {
    checked([&] { return ::ftruncate(handle_.native(), static_cast<off_t>(size)); });
}

void File::finish_writing() const {
    // Closing any copy of a descriptor flushes it.
    if (::close(checked([&] { return ::fcntl(handle_.native(), F_DUPFD_CLOEXEC, 0); })) != 0) {
        throw std::system_error(last_error());
    }
}

bool File::try_lock() const {
    return ::flock(handle_.native(), LOCK_EX | LOCK_NB) == 0;
}

void File::lock(const std::function<void()>& waiting) const {
    if (!try_lock()) {
        if (errno == EWOULDBLOCK) {
            waiting();
        }
        checked([&] { return ::flock(handle_.native(), LOCK_EX); });
    }
}

void read_pieces(const Path& path, const std::function<void(ByteSpan)>& take) {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    const Handle file = open_with(path, O_RDONLY | O_NONBLOCK);
    std::array<std::byte, 64 << 10> piece;
    while (const ssize_t count = checked([&] { return ::read(file.native(), piece.data(), piece.size()); })) {
        take(std::span(piece).first(static_cast<std::size_t>(count)));
    }
}

void flush_to_disk(const Path& path) {
    const Handle file = open_with(path, O_RDONLY);
    // Some file systems have no way to flush a folder, and say EINVAL.
    checked([&] { return ::fsync(file.native()) == 0 || errno == EINVAL ? 0 : -1; });
}

MappedFile::MappedFile(const Path& path, std::size_t size) {
    const Handle file = open_with(path, O_RDONLY);
    void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.native(), 0);
    if (start == MAP_FAILED) {
        throw std::system_error(last_error());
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

} // namespace kiln::pipeline::os
