#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <string>
#include <vector>

namespace kiln::test {

struct Cost {
    double seconds = 0.0;
    /// Of the largest process.
    double megabytes = 0.0;
};

/// Runs a program with its output dropped, and throws if it fails.
inline Cost run(const std::vector<std::string>& command) {
    std::vector<char*> words(command.size() + 1);
    std::transform(command.begin(), command.end(), words.begin(),
                   [](const std::string& word) { return const_cast<char*>(word.c_str()); });
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    const auto start = std::chrono::steady_clock::now();
    int id = 0;
    int status = 1;
    rusage usage{};
    if (::posix_spawnp(&id, words[0], &actions, nullptr, words.data(), environ) == 0) {
        ::wait4(id, &status, 0, &usage);
    }
    ::posix_spawn_file_actions_destroy(&actions);
    if (status != 0) {
        throw std::runtime_error(command[0] + " failed");
    }
    return {std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
            static_cast<double>(usage.ru_maxrss) / 1000};
}

} // namespace kiln::test
