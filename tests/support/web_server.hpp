#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "support/background.hpp"

namespace kiln::test {

/// A port on the loopback address that is this test's own. While `listens`, it takes calls and never answers; else it
/// refuses them.
class Port {
public:
    explicit Port(bool listens = false);
    Port(const Port&) = delete;
    Port& operator=(const Port&) = delete;
    ~Port();

    [[nodiscard]] int number() const { return number_; }
    [[nodiscard]] std::string url() const { return "http://127.0.0.1:" + std::to_string(number_); }

private:
    int socket_ = -1;
    int number_ = 0;
};

/// nginx with its WebDAV module, serving `folder/served` and logging each request to `folder/access.log`.
class WebServer {
public:
    /// The program's path, or nothing if there is none with that module.
    [[nodiscard]] static std::optional<std::string> find_nginx();

    /// `directives` go into its one location.
    WebServer(const std::filesystem::path& folder, const std::string& directives);

    [[nodiscard]] std::string url() const { return port_.url(); }

private:
    Port port_;
    std::optional<Background> process_;
};

} // namespace kiln::test
