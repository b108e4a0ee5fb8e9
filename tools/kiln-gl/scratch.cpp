#include "scratch.hpp"

#include <atomic>
#include <csignal>
#include <random>

#include <fmt/format.h>

namespace kiln::tool {
namespace {

namespace fs = std::filesystem;

std::atomic<int> caught = 0;

/// Those that the caller has set to be ignored stay so.
void handle_signals(void (*handler)(int)) {
    for (const int signal : {SIGINT, SIGTERM}) {
        if (std::signal(signal, handler) == SIG_IGN) {
            std::signal(signal, SIG_IGN);
        }
    }
}

/// A cook may still be writing there.
void remove_folder(const fs::path& path) {
    std::error_code ignored;
    for (int attempt = 0; attempt < 10 && fs::exists(path, ignored); ++attempt) {
        fs::remove_all(path, ignored);
    }
}

} // namespace

Scratch::Scratch() {
    std::random_device random;
    do {
        path_ = fs::temp_directory_path() / fmt::format("kiln-{:08x}{:08x}", random(), random());
    } while (!fs::create_directory(path_));
    fs::permissions(path_, fs::perms::owner_all);
    handle_signals([](int signal) { caught = signal; });
    watcher_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

Scratch::~Scratch() {
    watcher_.request_stop();
    watcher_.join();
}

void Scratch::watch(const std::stop_token& stop) const {
    while (!stop.stop_requested() && caught == 0) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    remove_folder(path_);
    handle_signals(SIG_DFL);
    if (caught != 0) {
        std::raise(caught);
    }
}

} // namespace kiln::tool
