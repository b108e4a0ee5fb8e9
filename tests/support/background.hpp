#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace kiln::test {

/// A program that runs beside the test, in a folder, with all that it prints in a file there. It is killed with the
/// object.
class Background {
public:
    Background(const std::filesystem::path& folder, const std::vector<std::string>& command,
               const std::string& log = "log.txt");
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;
    ~Background();

    [[nodiscard]] int id() const { return id_; }
    /// The processes that it has started and that still run.
    [[nodiscard]] std::vector<int> children() const;
    /// Its exit status, or -1 if a signal ended it.
    int wait();

private:
    int id_ = 0;
};

/// Throws if that takes minutes.
void wait_until(const std::function<bool()>& condition);

} // namespace kiln::test
