#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include <fmt/core.h>

#include "base/codes.hpp"

namespace kiln::pipeline {

enum class Severity { Off, Warning, Error };

/// What a warning's code is reported as, where that is not a warning.
using Severities = std::map<Code, Severity>;

struct Place {
    /// Empty for the file that is being cooked.
    std::string file;
    /// From 1; 0 where there is no line.
    std::size_t line = 0;

    auto fields() { return std::tie(file, line); }
};

struct Diagnostic {
    Severity severity = Severity::Error;
    Code code = Code::Internal;
    Place place;
    /// What is wrong, and what to do.
    std::string message;

    auto fields() { return std::tie(severity, code, place, message); }
};

/// `path:line: error: message [code]`, on one line and free of control characters whatever the names in it hold.
[[nodiscard]] std::string to_string(const Diagnostic& diagnostic, bool color = false);

/// Thrown where an asset cannot be cooked; `Diagnostics::guard` turns it into an error.
class Failure : public std::runtime_error {
public:
    Failure(Code code, const std::string& message, Place place = {})
        : std::runtime_error(message), code_(code), place_(std::move(place)) {}

    [[nodiscard]] Code code() const { return code_; }
    [[nodiscard]] const Place& place() const { return place_; }

private:
    Code code_;
    Place place_;
};

template <class... Args>
[[noreturn]] void fail(Code code, fmt::format_string<Args...> format, Args&&... args) {
    throw Failure(code, fmt::format(format, std::forward<Args>(args)...));
}

/// Collects what is said about one asset. One thread uses it at a time.
class Diagnostics {
public:
    explicit Diagnostics(std::string file, Severities severities = {})
        : file_(std::move(file)), severities_(std::move(severities)) {}

    /// Repeats are dropped, and so is all but a note after the first twenty of one code.
    void warn(Code code, std::string message, Place place = {});
    void error(Code code, std::string message, Place place = {});
    /// Runs `work`, and records anything that it throws as an error. Returns whether there is still no error.
    bool guard(const std::function<void()>& work);

    [[nodiscard]] const std::string& file() const { return file_; }
    [[nodiscard]] bool failed() const { return failed_; }
    [[nodiscard]] const std::vector<Diagnostic>& all() const { return all_; }

private:
    void add(Diagnostic diagnostic);

    std::string file_;
    Severities severities_;
    std::vector<Diagnostic> all_;
    bool failed_ = false;
};

} // namespace kiln::pipeline
