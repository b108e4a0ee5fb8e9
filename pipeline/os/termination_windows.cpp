#include "os/termination.hpp"

#include "os/calls_windows.hpp"

namespace kiln::pipeline::os {

void TerminationHook::watch(void (*run_hooks)(const std::function<void()>&)) {
    static const auto run = run_hooks;
    // Windows calls this on a thread of its own.
    SetConsoleCtrlHandler(
        [](DWORD /*event*/) -> BOOL {
            run([] { TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT); });
            return TRUE;
        },
        TRUE);
}

} // namespace kiln::pipeline::os
