#pragma once

#include <filesystem>
#include <thread>

namespace kiln::tool {

/// A private temporary folder. It goes with this object, or when Ctrl-C or the like ends the program. There is one at a
/// time.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    void watch(const std::stop_token& stop) const;

    std::filesystem::path path_;
    std::jthread watcher_;
};

} // namespace kiln::tool
