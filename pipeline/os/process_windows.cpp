#include "os/process.hpp"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>

#include <fmt/core.h>

#include "os/calls_windows.hpp"

// It needs windows.h before it.
#include <psapi.h>

namespace kiln::pipeline::os {
namespace {

/// Reads or writes with `start`, which takes what ReadFile takes after the handle, until all has gone through.
template <class Byte, class Start>
void transfer(const Handle& pipe, std::span<Byte> bytes, const Channel::Watch& watch, Start start) {
    const Handle done = opened(CreateEventW(nullptr, TRUE, FALSE, nullptr));
    for (DWORD count = 0; !bytes.empty(); bytes = bytes.subspan(count)) {
        OVERLAPPED request{};
        request.hEvent = done.native();
        const auto size = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 4 << 20));
        if (start(pipe.native(), bytes.data(), size, nullptr, &request) == FALSE &&
            GetLastError() != ERROR_IO_PENDING) {
            throw ChannelClosed();
        }
        try {
            while (watch && WaitForSingleObject(done.native(), Channel::watch_interval_ms) == WAIT_TIMEOUT) {
                watch();
            }
        } catch (...) {
            // The system must be done with the request and the bytes before they go.
            CancelIoEx(pipe.native(), &request);
            GetOverlappedResult(pipe.native(), &request, &count, TRUE);
            throw;
        }
        if (GetOverlappedResult(pipe.native(), &request, &count, TRUE) == FALSE) {
            throw ChannelClosed();
        }
    }
}

/// The two ends of a pipe, of which the second can be inherited. Only a named pipe can be waited on for a set time.
std::pair<Handle, Handle> make_pipe() {
    constexpr DWORD buffer_size = 256 << 10;
    std::random_device random;
    const std::wstring name =
        windows::to_utf16(fmt::format(R"(\\.\pipe\kiln-{}-{:x}{:x})", own_id(), random(), random()));
    // It has one instance, so if another program connects first, the second call fails.
    Handle first =
        opened(CreateNamedPipeW(name.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, buffer_size, buffer_size, 0, nullptr));
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    return {std::move(first), opened(CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, &inherited,
                                                 OPEN_EXISTING, FILE_FLAG_OVERLAPPED, nullptr))};
}

/// As the C library splits a command line: backslashes are doubled only before a quote.
std::string quoted(const std::string& word) {
    std::string text = "\"";
    std::size_t backslashes = 0;
    for (const char letter : word) {
        text.append(letter == '"' ? backslashes + 1 : 0, '\\').append(1, letter);
        backslashes = letter == '\\' ? backslashes + 1 : 0;
    }
    return text.append(backslashes, '\\') + "\"";
}

Handle inheritable_copy(HANDLE handle) {
    HANDLE copy = nullptr;
    if (handle != nullptr && handle != INVALID_HANDLE_VALUE) {
        DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
    }
    return Handle(copy);
}

struct Started {
    int id = 0;
    Handle process;
    /// The process ends when this is closed, and so at the latest with its parent.
    Handle job;
};

/// The process inherits its input, its output and this one's stderr, and nothing that another thread has opened.
Started start(const std::vector<std::string>& words, HANDLE input, HANDLE output) {
    const std::array streams = {inheritable_copy(input), inheritable_copy(output),
                                inheritable_copy(GetStdHandle(STD_ERROR_HANDLE))};
    std::vector<HANDLE> inherited;
    for (const Handle& stream : streams) {
        if (stream.is_open()) {
            inherited.push_back(stream.native());
        }
    }
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    std::vector<std::byte> storage(size);
    auto* attributes = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage.data());
    checked(InitializeProcThreadAttributeList(attributes, 1, 0, &size));
    const std::unique_ptr<_PROC_THREAD_ATTRIBUTE_LIST, decltype(&DeleteProcThreadAttributeList)> owner(
        attributes, DeleteProcThreadAttributeList);
    if (!inherited.empty()) {
        checked(UpdateProcThreadAttribute(attributes, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                          static_cast<void*>(inherited.data()), inherited.size() * sizeof(HANDLE),
                                          nullptr, nullptr));
    }
    STARTUPINFOEXW settings{};
    settings.StartupInfo.cb = sizeof settings;
    settings.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    settings.StartupInfo.hStdInput = streams[0].native();
    settings.StartupInfo.hStdOutput = streams[1].native();
    settings.StartupInfo.hStdError = streams[2].native();
    settings.lpAttributeList = attributes;

    Handle job = opened(CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    // With the second, a crash shows no dialog.
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    checked(SetInformationJobObject(job.native(), JobObjectExtendedLimitInformation, &limits, sizeof limits));

    std::string line;
    for (const std::string& word : words) {
        line += (line.empty() ? "" : " ") + quoted(word);
    }
    std::wstring command = windows::to_utf16(line);
    std::wstring program = windows::to_utf16(words.front());
    std::ranges::replace(program, L'/', L'\\');
    PROCESS_INFORMATION made{};
    checked(CreateProcessW(program.c_str(), command.data(), nullptr, nullptr, inherited.empty() ? FALSE : TRUE,
                           EXTENDED_STARTUPINFO_PRESENT | CREATE_SUSPENDED, nullptr, nullptr, &settings.StartupInfo,
                           &made));
    const Handle thread(made.hThread);
    AssignProcessToJobObject(job.native(), made.hProcess);
    ResumeThread(made.hThread);
    return {static_cast<int>(made.dwProcessId), Handle(made.hProcess), std::move(job)};
}

DWORD wait_for(const Handle& process) {
    DWORD status = 1;
    WaitForSingleObject(process.native(), INFINITE);
    GetExitCodeProcess(process.native(), &status);
    return status;
}

} // namespace

Channel Channel::to_parent() {
    return Channel(Handle(GetStdHandle(STD_INPUT_HANDLE)));
}

void Channel::write(ByteSpan bytes, const Watch& watch) const {
    transfer(end_, bytes, watch, WriteFile);
}

void Channel::read(std::span<std::byte> bytes, const Watch& watch) const {
    transfer(end_, bytes, watch, ReadFile);
}

Bytes Channel::room_for(std::size_t size) {
    return Bytes(size);
}

Process::Process(const char* argument) {
    auto [ours, theirs] = make_pipe();
    Started started = start({own_program().string(), argument}, theirs.native(), GetStdHandle(STD_OUTPUT_HANDLE));
    channel_ = Channel(std::move(ours));
    id_ = started.id;
    process_ = std::move(started.process);
    job_ = std::move(started.job);
}

int Process::end() {
    TerminateProcess(process_.native(), 1);
    return static_cast<int>(wait_for(process_));
}

bool Process::is_alive() const {
    return WaitForSingleObject(process_.native(), 0) == WAIT_TIMEOUT;
}

std::uint64_t Process::memory() const {
    PROCESS_MEMORY_COUNTERS counters{};
    GetProcessMemoryInfo(process_.native(), &counters, sizeof counters);
    // The first has pages that were never touched, and the second has those of files.
    return std::min(counters.PagefileUsage, counters.WorkingSetSize);
}

std::string Process::how_it_ended() {
    // Its channel closes a moment before it has a status.
    WaitForSingleObject(process_.native(), 1000);
    const auto status = static_cast<DWORD>(end());
    return status >= 0xC0000000 ? fmt::format("exception 0x{:08X}", status) : fmt::format("status {}", status);
}

int own_id() {
    return static_cast<int>(GetCurrentProcessId());
}

Path own_program() {
    constexpr DWORD longest_path = 32768;
    std::wstring path(longest_path, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), longest_path));
    return windows::plain_path(std::move(path));
}

bool succeeds(const std::vector<std::string>& words) {
    try {
        const Handle nowhere = opened(windows::open_shared(L"NUL", GENERIC_READ | GENERIC_WRITE));
        return wait_for(start(words, nowhere.native(), nowhere.native()).process) == 0;
    } catch (const std::system_error&) {
        return false;
    }
}

void become(const std::vector<std::string>& words) {
    std::fflush(nullptr);
    const Started started = start(words, GetStdHandle(STD_INPUT_HANDLE), GetStdHandle(STD_OUTPUT_HANDLE));
    // Ctrl-C reaches both programs, and the other must have time to clean up. This one waits for its end.
    static auto* const other = started.process.native();
    SetConsoleCtrlHandler(
        [](DWORD /*event*/) -> BOOL {
            WaitForSingleObject(other, INFINITE);
            return TRUE;
        },
        TRUE);
    std::exit(static_cast<int>(wait_for(started.process)));
}

void prepare_process() {
    // Results are the same bytes as on other systems, with no carriage returns.
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    // Into a pipe or a file it would be held back, and a watch would never show its errors.
    std::setvbuf(stderr, nullptr, _IONBF, 0);
    SetErrorMode(SEM_FAILCRITICALERRORS);
}

void survive_closed_pipes() {}

} // namespace kiln::pipeline::os
