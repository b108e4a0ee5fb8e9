#include "os/termination.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>

namespace kiln::pipeline::os {
namespace {

std::atomic<int> caught_signal = 0;

/// Those that the caller has set to be ignored stay so.
void handle_signals(void (*handler)(int)) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        if (std::signal(signal, handler) == SIG_IGN) {
            std::signal(signal, SIG_IGN);
        }
    }
}

/// A signal handler may do almost nothing, so a thread waits for it to set a flag.
class SignalWatcher {
public:
    explicit SignalWatcher(void (*run_hooks)(const std::function<void()>&)) {
        handle_signals([](int signal) { caught_signal = signal; });
        thread_ = std::thread([this, run_hooks] {
            while (!is_stopping_ && caught_signal == 0) {
                std::this_thread::sleep_for(std::chrono::milliseconds(10));
            }
            // So that a second signal ends the program at once.
            handle_signals(SIG_DFL);
            if (caught_signal != 0) {
                run_hooks([] { std::raise(caught_signal); });
            }
        });
    }
    SignalWatcher(const SignalWatcher&) = delete;
    SignalWatcher& operator=(const SignalWatcher&) = delete;
    ~SignalWatcher() {
        is_stopping_ = true;
        thread_.join();
    }

private:
    std::atomic<bool> is_stopping_ = false;
    std::thread thread_;
};

} // namespace

void TerminationHook::watch(void (*run_hooks)(const std::function<void()>&)) {
    static const SignalWatcher watcher(run_hooks);
}

} // namespace kiln::pipeline::os
