#pragma once

#include <functional>

namespace kiln::pipeline::os {

/// While it lives, Ctrl-C, a closed terminal and a request to stop run a function before they end the program. With
/// several hooks, the newest runs first.
class TerminationHook {
public:
    /// `action` is called on another thread, while the program's own threads go on.
    explicit TerminationHook(std::function<void()> action);
    TerminationHook(const TerminationHook&) = delete;
    TerminationHook& operator=(const TerminationHook&) = delete;
    ~TerminationHook();

    /// Runs the hooks and ends the program with that status, whatever its other threads are doing.
    [[noreturn]] static void end_program(int status);

private:
    /// Makes the system call `run_hooks` before it ends the program. That function is given one to call last.
    static void watch(void (*run_hooks)(const std::function<void()>& then));

    std::function<void()> action_;
};

} // namespace kiln::pipeline::os
