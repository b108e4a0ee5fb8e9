#include "os/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <memory>
#include <sstream>
#include <thread>

namespace kiln::pipeline::os {
namespace {

/// Where a child finds its end of the channel. Its stdout and stderr stay free for what libraries print.
constexpr int child_channel = STDIN_FILENO;

/// Calls `move`, which is recv or send from the given offset, until `size` bytes have gone through.
template <class Move>
void transfer(int socket, short readiness, std::size_t size, const Channel::Watch& watch, Move move) {
    constexpr int watch_interval_ms = 20;
    for (std::size_t done = 0; done < size;) {
        const ssize_t count = move(done);
        if (count > 0) {
            done += static_cast<std::size_t>(count);
        } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
            throw ChannelClosed();
        } else if (pollfd wanted{socket, readiness, 0}; ::poll(&wanted, 1, watch ? watch_interval_ms : -1) == 0) {
            watch();
        }
    }
}

/// Small pages take longer to get than the bytes take to come.
Bytes zeros_in_large_pages(std::size_t size) {
    constexpr std::size_t large_page = 2 << 20;
    Bytes bytes;
    bytes.reserve(size);
    void* start = bytes.data();
    if (std::size_t room = size; std::align(large_page, large_page, start, room) != nullptr) {
        ::madvise(start, room / large_page * large_page, MADV_HUGEPAGE);
    }
    bytes.resize(size);
    return bytes;
}

std::vector<char*> to_arguments(const std::vector<std::string>& words) {
    std::vector<char*> arguments(words.size() + 1);
    std::transform(words.begin(), words.end(), arguments.begin(),
                   [](const std::string& word) { return const_cast<char*>(word.c_str()); });
    return arguments;
}

} // namespace

Channel Channel::to_parent() {
    std::thread([] {
        // With no events asked for, only the hang-up ends the wait.
        for (pollfd parent{child_channel, 0, 0}; ::poll(&parent, 1, -1) < 0 && errno == EINTR;) {
        }
        ::_exit(0);
    }).detach();
    return Channel(Descriptor(child_channel));
}

void Channel::send(ByteSpan message, const Watch& watch) const {
    const std::uint64_t size = message.size();
    for (const ByteSpan part : {ByteSpan(std::as_bytes(std::span(&size, 1))), message}) {
        transfer(socket_.number(), POLLOUT, part.size(), watch, [&](std::size_t done) {
            return ::send(socket_.number(), part.data() + done, part.size() - done, MSG_DONTWAIT | MSG_NOSIGNAL);
        });
    }
}

Bytes Channel::receive(const Watch& watch) const {
    const auto fill = [&](std::span<std::byte> part) {
        transfer(socket_.number(), POLLIN, part.size(), watch, [&](std::size_t done) {
            return ::recv(socket_.number(), part.data() + done, part.size() - done, MSG_DONTWAIT);
        });
    };
    std::uint64_t size = 0;
    fill(std::as_writable_bytes(std::span(&size, 1)));
    Bytes message = zeros_in_large_pages(size);
    fill(message);
    return message;
}

Process::Process(const char* argument) {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category());
    }
    channel_ = Channel(Descriptor(ends[0]));
    const Descriptor theirs(ends[1]);
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, theirs.number(), child_channel);
    const std::array<const char*, 3> words = {"kiln", argument, nullptr};
    // With small pages, and memory that goes back to the system as soon as it is freed, a large mesh spends a third of
    // its time on page faults. The C library takes the last of two equal tunables, so the user's own win.
    const char* tunables = std::getenv("GLIBC_TUNABLES");
    std::string huge_pages = fmt::format(
        "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold={}:glibc.malloc.trim_threshold={}:{}",
        32 << 20, 128 << 20, tunables != nullptr ? tunables : "");
    std::vector<char*> environment = {huge_pages.data()};
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (!std::string_view(*entry).starts_with("GLIBC_TUNABLES=")) {
            environment.push_back(*entry);
        }
    }
    environment.push_back(nullptr);
    // Not the program's path, at which there may be another version by now.
    const int error =
        ::posix_spawn(&id_, "/proc/self/exe", &actions, nullptr, const_cast<char**>(words.data()), environment.data());
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw std::system_error(error, std::generic_category());
    }
    memory_figures_ = Descriptor(::open(fmt::format("/proc/{}/statm", id_).c_str(), O_RDONLY | O_CLOEXEC));
}

Process::~Process() {
    end();
}

int Process::end() {
    int status = 0;
    if (id_ != 0) {
        ::kill(id_, SIGKILL);
        while (::waitpid(id_, &status, 0) < 0 && errno == EINTR) {
        }
        id_ = 0;
    }
    return status;
}

bool Process::is_alive() const {
    siginfo_t ending{};
    ::waitid(P_PID, static_cast<id_t>(id_), &ending, WEXITED | WNOHANG | WNOWAIT);
    return ending.si_pid == 0;
}

std::uint64_t Process::memory() const {
    std::array<char, 128> text{};
    std::uint64_t mapped = 0;
    std::uint64_t resident = 0;
    std::uint64_t of_files = 0;
    if (::pread(memory_figures_.number(), text.data(), text.size() - 1, 0) > 0) {
        std::istringstream(text.data()) >> mapped >> resident >> of_files;
    }
    return (resident - std::min(resident, of_files)) * static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
}

std::string Process::how_it_ended() {
    const int status = end();
    return WIFSIGNALED(status) ? fmt::format("signal {}, {}", WTERMSIG(status), ::strsignal(WTERMSIG(status)))
                               : fmt::format("status {}", WEXITSTATUS(status));
}

std::filesystem::path own_program() {
    return std::filesystem::read_symlink("/proc/self/exe");
}

bool succeeds(const std::vector<std::string>& words) {
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    int id = 0;
    int status = ::posix_spawn(&id, words.front().c_str(), &actions, nullptr, to_arguments(words).data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    while (status == 0 && ::waitpid(id, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0;
}

void become(const std::vector<std::string>& words) {
    ::execv(words.front().c_str(), to_arguments(words).data());
    throw std::system_error(errno, std::generic_category());
}

} // namespace kiln::pipeline::os
