#include "support/background.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <utility>

namespace kiln::test {

Background::Background(const std::filesystem::path& folder, const std::vector<std::string>& command,
                       const std::string& log, const std::string& errors) {
    std::vector<char*> words;
    words.reserve(command.size() + 1);
    for (const std::string& word : command) {
        words.push_back(const_cast<char*>(word.c_str()));
    }
    words.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    constexpr int flags = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND;
    ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), flags, 0666);
    if (errors.empty()) {
        ::posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    } else {
        ::posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors.c_str(), flags, 0666);
    }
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

int Background::wait() {
    int status = 0;
    ::waitpid(std::exchange(id_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void pause_process(int id) {
    ::kill(id, SIGSTOP);
}

void resume_process(int id) {
    ::kill(id, SIGCONT);
}

void crash_process(int id) {
    ::kill(id, SIGABRT);
}

bool is_running(int id) {
    // One that has ended, and that nobody has waited for, has no program.
    return std::filesystem::exists("/proc/" + std::to_string(id) + "/exe");
}

void set_variable(const std::string& name, const std::string& value) {
    value.empty() ? ::unsetenv(name.c_str()) : ::setenv(name.c_str(), value.c_str(), 1);
}

} // namespace kiln::test
