#include "support/background.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>
#include <utility>

namespace kiln::test {

Background::Background(const std::filesystem::path& folder, const std::vector<std::string>& command,
                       const std::string& log) {
    std::vector<char*> words;
    words.reserve(command.size() + 1);
    for (const std::string& word : command) {
        words.push_back(const_cast<char*>(word.c_str()));
    }
    words.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND,
                                       0666);
    ::posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    const int error = ::posix_spawnp(&id_, words[0], &actions, nullptr, words.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), command[0]);
    }
}

Background::~Background() {
    if (id_ != 0) {
        ::kill(id_, SIGKILL);
        wait();
    }
}

std::vector<int> Background::children() const {
    std::vector<int> ids;
    std::error_code gone;
    for (std::filesystem::directory_iterator entry("/proc", gone); !gone && entry != std::filesystem::end(entry);
         entry.increment(gone)) {
        int id = 0;
        int parent = 0;
        std::string name;
        std::string state;
        if (std::ifstream(entry->path() / "stat") >> id >> name >> state >> parent && parent == id_ && state != "Z") {
            ids.push_back(id);
        }
    }
    return ids;
}

int Background::wait() {
    int status = 0;
    ::waitpid(std::exchange(id_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void wait_until(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) {
            throw std::runtime_error("what the test waits for does not happen");
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
}

} // namespace kiln::test
