#pragma once

#include <functional>

namespace kiln::tool {

/// While it lives, SIGINT, SIGTERM and SIGHUP run a function before they end the program. With several hooks, the
/// newest runs first.
class TerminationHook {
public:
    /// `action` is called on another thread, while the program's own threads go on.
    explicit TerminationHook(std::function<void()> action);
    TerminationHook(const TerminationHook&) = delete;
    TerminationHook& operator=(const TerminationHook&) = delete;
    ~TerminationHook();

private:
    std::function<void()> action_;
};

} // namespace kiln::tool
