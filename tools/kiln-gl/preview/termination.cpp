#include "kiln-gl/preview/termination.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <mutex>
#include <ranges>
#include <thread>
#include <vector>

namespace kiln::tool {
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
    SignalWatcher() {
        handle_signals([](int signal) { caught_signal = signal; });
    }

    std::mutex mutex;
    std::vector<const std::function<void()>*> actions;

private:
    void watch(const std::stop_token& stop) {
        while (!stop.stop_requested() && caught_signal == 0) {
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        // So that a second signal ends the program at once.
        handle_signals(SIG_DFL);
        if (caught_signal != 0) {
            const std::scoped_lock lock(mutex);
            for (const std::function<void()>* action : std::views::reverse(actions)) {
                (*action)();
            }
            std::raise(caught_signal);
        }
    }

    std::jthread thread_{[this](const std::stop_token& stop) { watch(stop); }};
};

SignalWatcher& signal_watcher() {
    static SignalWatcher watcher;
    return watcher;
}

} // namespace

TerminationHook::TerminationHook(std::function<void()> action) : action_(std::move(action)) {
    const std::scoped_lock lock(signal_watcher().mutex);
    signal_watcher().actions.push_back(&action_);
}

TerminationHook::~TerminationHook() {
    const std::scoped_lock lock(signal_watcher().mutex);
    std::erase(signal_watcher().actions, &action_);
}

} // namespace kiln::tool
