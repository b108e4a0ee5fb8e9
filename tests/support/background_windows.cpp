#include "support/background.hpp"

#include <cstdlib>
#include <map>

#include "os/calls_windows.hpp"

namespace kiln::test {
namespace {

using pipeline::os::Handle;

Handle open_output(const std::filesystem::path& file) {
    Handle handle = pipeline::os::opened(windows::open_shared(file.wstring(), GENERIC_WRITE, CREATE_ALWAYS));
    SetHandleInformation(handle.native(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return handle;
}

/// Takes `env` and its settings from the start of `words`, and returns the block of variables for the program.
std::wstring take_environment(std::span<const std::string>& words) {
    std::map<std::wstring, std::wstring> variables;
    const auto add = [&variables](const std::wstring& entry) {
        variables[entry.substr(0, entry.find(L'=', 1))] = entry;
    };
    wchar_t* const own = GetEnvironmentStringsW();
    for (const wchar_t* entry = own; *entry != 0; entry += std::wcslen(entry) + 1) {
        add(entry);
    }
    FreeEnvironmentStringsW(own);
    if (words.front() == "env") {
        for (words = words.subspan(1); words[0] == "-u"; words = words.subspan(2)) {
            variables.erase(windows::to_utf16(words[1]));
        }
        for (; words[0].find('=') != std::string::npos; words = words.subspan(1)) {
            add(windows::to_utf16(words[0]));
        }
    }
    std::wstring block;
    for (const auto& [name, entry] : variables) {
        block.append(entry).append(1, L'\0');
    }
    return block;
}

/// Windows documents no call that pauses a whole process.
void call_on_process(const char* function, int id) {
    const Handle process(OpenProcess(PROCESS_SUSPEND_RESUME, FALSE, id));
    const auto found = reinterpret_cast<void (*)()>(GetProcAddress(GetModuleHandleW(L"ntdll.dll"), function));
    reinterpret_cast<LONG(NTAPI*)(HANDLE)>(found)(process.native());
}

} // namespace

Background::Background(const std::filesystem::path& folder, const std::vector<std::string>& command,
                       const std::string& log, const std::string& errors) {
    std::span<const std::string> words = command;
    std::wstring environment = take_environment(words);
    std::wstring line;
    for (const std::string& word : words) {
        line += L'"';
        for (const wchar_t letter : windows::to_utf16(word)) {
            line.append(letter == L'"' ? 1 : 0, L'\\').append(1, letter);
        }
        line.append(word.ends_with('\\') ? 1 : 0, L'\\').append(L"\" ");
    }
    const Handle out = open_output(folder / log);
    const Handle err = errors.empty() ? Handle() : open_output(folder / errors);
    STARTUPINFOW settings{};
    settings.cb = sizeof settings;
    settings.dwFlags = STARTF_USESTDHANDLES;
    settings.hStdOutput = out.native();
    settings.hStdError = errors.empty() ? out.native() : err.native();
    PROCESS_INFORMATION made{};
    pipeline::os::checked(CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, CREATE_UNICODE_ENVIRONMENT,
                                         environment.data(), folder.c_str(), &settings, &made));
    CloseHandle(made.hThread);
    id_ = static_cast<int>(made.dwProcessId);
    process_ = made.hProcess;
}

Background::~Background() {
    TerminateProcess(process_, 1);
    wait();
    CloseHandle(process_);
}

int Background::wait() {
    DWORD status = 0;
    WaitForSingleObject(process_, INFINITE);
    GetExitCodeProcess(process_, &status);
    return static_cast<int>(status);
}

void pause_process(int id) {
    call_on_process("NtSuspendProcess", id);
}

void resume_process(int id) {
    call_on_process("NtResumeProcess", id);
}

void crash_process(int id) {
    TerminateProcess(Handle(OpenProcess(PROCESS_TERMINATE, FALSE, id)).native(), STATUS_ACCESS_VIOLATION);
}

bool is_running(int id) {
    const Handle process(OpenProcess(SYNCHRONIZE, FALSE, id));
    return process.is_open() && WaitForSingleObject(process.native(), 0) == WAIT_TIMEOUT;
}

void set_variable(const std::string& name, const std::string& value) {
    _putenv_s(name.c_str(), value.c_str());
}

} // namespace kiln::test
