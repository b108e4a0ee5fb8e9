#include "os/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <crt_externs.h>
#include <libproc.h>
#define environ (*_NSGetEnviron())
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <memory>
#include <sstream>
#include <thread>

#include <fmt/core.h>

#include "os/calls_posix.hpp"

namespace kiln::pipeline::os {
namespace {

/// Where a child finds its end of the channel. Its stdout and stderr stay free for what libraries print.
constexpr int child_channel = STDIN_FILENO;

/// Calls `move`, which is recv or send from the given offset, until `size` bytes have gone through.
template <class Move>
void transfer(int socket, short readiness, std::size_t size, const Channel::Watch& watch, Move move) {
    for (std::size_t done = 0; done < size;) {
        const ssize_t count = move(done);
        if (count > 0) {
            done += static_cast<std::size_t>(count);
        } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
            throw ChannelClosed();
        } else if (pollfd wanted{socket, readiness, 0};
                   ::poll(&wanted, 1, watch ? Channel::watch_interval_ms : -1) == 0) {
            watch();
        }
    }
}

/// Two connected sockets, which no child inherits by itself.
std::array<int, 2> make_sockets() {
    std::array<int, 2> ends{};
#ifdef __APPLE__
    // There, a child is started with only the descriptors that it is given.
    checked([&] { return ::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()); });
#else
    checked([&] { return ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()); });
#endif
    return ends;
}

/// Starts this program again, with `channel` as its stdin. Returns an error's number, or 0.
int start_self(int& id, const char* argument, int channel, char* const* environment) {
    const std::array<const char*, 3> words = {"kiln", argument, nullptr};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t settings;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawnattr_init(&settings);
    ::posix_spawn_file_actions_adddup2(&actions, channel, child_channel);
#ifdef __APPLE__
    ::posix_spawnattr_setflags(&settings, POSIX_SPAWN_CLOEXEC_DEFAULT);
    ::posix_spawn_file_actions_addinherit_np(&actions, STDOUT_FILENO);
    ::posix_spawn_file_actions_addinherit_np(&actions, STDERR_FILENO);
    const std::string program = own_program().string();
#else
    // Not the program's path, at which there may be another version by now.
    const std::string program = "/proc/self/exe";
#endif
    const int error =
        ::posix_spawn(&id, program.c_str(), &actions, &settings, const_cast<char**>(words.data()), environment);
    ::posix_spawnattr_destroy(&settings);
    ::posix_spawn_file_actions_destroy(&actions);
    return error;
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
        // Only the hang-up ends the wait. macOS reports none unless it is asked for.
        for (pollfd parent{child_channel, POLLHUP, 0}; ::poll(&parent, 1, -1) < 0 && errno == EINTR;) {
        }
        ::_exit(0);
    }).detach();
    return Channel(Handle(child_channel));
}

void Channel::write(ByteSpan bytes, const Watch& watch) const {
    transfer(end_.native(), POLLOUT, bytes.size(), watch, [&](std::size_t done) {
        return ::send(end_.native(), bytes.data() + done, bytes.size() - done, MSG_DONTWAIT | MSG_NOSIGNAL);
    });
}

void Channel::read(std::span<std::byte> bytes, const Watch& watch) const {
    transfer(end_.native(), POLLIN, bytes.size(), watch, [&](std::size_t done) {
        return ::recv(end_.native(), bytes.data() + done, bytes.size() - done, MSG_DONTWAIT);
    });
}

Bytes Channel::room_for(std::size_t size) {
    Bytes bytes;
    bytes.reserve(size);
#ifdef MADV_HUGEPAGE
    // Small pages take longer to get than the bytes take to come.
    constexpr std::size_t large_page = 2 << 20;
    void* start = bytes.data();
    if (std::size_t room = size; std::align(large_page, large_page, start, room) != nullptr) {
        ::madvise(start, room / large_page * large_page, MADV_HUGEPAGE);
    }
#endif
    bytes.resize(size);
    return bytes;
}

Process::Process(const char* argument) {
    const std::array<int, 2> ends = make_sockets();
    channel_ = Channel(Handle(ends[0]));
    const Handle theirs(ends[1]);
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
    if (const int error = start_self(id_, argument, theirs.native(), environment.data()); error != 0) {
        throw std::system_error(error, std::generic_category());
    }
#ifndef __APPLE__
    process_ = Handle(::open(fmt::format("/proc/{}/statm", id_).c_str(), O_RDONLY | O_CLOEXEC));
#endif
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
#ifdef __APPLE__
    rusage_info_v2 usage{};
    ::proc_pid_rusage(id_, RUSAGE_INFO_V2, reinterpret_cast<rusage_info_t*>(&usage));
    return usage.ri_phys_footprint;
#else
    std::array<char, 128> text{};
    std::uint64_t mapped = 0;
    std::uint64_t resident = 0;
    std::uint64_t of_files = 0;
    if (::pread(process_.native(), text.data(), text.size() - 1, 0) > 0) {
        std::istringstream(text.data()) >> mapped >> resident >> of_files;
    }
    return (resident - std::min(resident, of_files)) * static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
#endif
}

std::string Process::how_it_ended() {
    const int status = end();
    return WIFSIGNALED(status) ? fmt::format("signal {}, {}", WTERMSIG(status), ::strsignal(WTERMSIG(status)))
                               : fmt::format("status {}", WEXITSTATUS(status));
}

int own_id() {
    return ::getpid();
}

Path own_program() {
#ifdef __APPLE__
    std::array<char, PROC_PIDPATHINFO_MAXSIZE> path{};
    ::proc_pidpath(::getpid(), path.data(), path.size());
    return path.data();
#else
    return std::filesystem::read_symlink("/proc/self/exe").string();
#endif
}

void prepare_process() {
    std::signal(SIGXFSZ, SIG_IGN);
}

void survive_closed_pipes() {
    std::signal(SIGPIPE, SIG_IGN);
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
