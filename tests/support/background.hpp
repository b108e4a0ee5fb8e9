#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

/// Skips the test on Windows.
#define KILN_NEEDS_POSIX(what)                   \
    if (::kiln::pipeline::is_windows) {          \
        GTEST_SKIP() << "it needs POSIX: " what; \
    }

namespace kiln::test {

/// A program that runs beside the test, in a folder, with all that it prints in a file there. It is killed with the
/// object. On Windows too, the command may start as one for `env` does.
class Background {
public:
    /// If `errors` is not empty, stderr goes to that file.
    Background(const std::filesystem::path& folder, const std::vector<std::string>& command,
               const std::string& log = "log.txt", const std::string& errors = "");
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;
    ~Background();

    [[nodiscard]] int id() const { return id_; }
    /// Its exit status, or -1 if a signal ended it.
    int wait();

private:
    int id_ = 0;
#ifdef _WIN32
    void* process_ = nullptr;
#endif
};

// These take the number of a process that the test, or a program of the test, has started.
void pause_process(int id);
void resume_process(int id);
void crash_process(int id);
[[nodiscard]] bool is_running(int id);

/// An empty value removes the variable.
void set_variable(const std::string& name, const std::string& value);

/// Throws if that takes minutes.
void wait_until(const std::function<bool()>& condition);

} // namespace kiln::test
