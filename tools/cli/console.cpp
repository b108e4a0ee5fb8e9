#include "cli/console.hpp"

#include <cstdio>
#include <cstdlib>

#include "base/text.hpp"
#include "os/log.hpp"
#include "os/streams.hpp"
#include "os/whole_files.hpp"

namespace kiln::tool {
namespace {

constexpr std::string_view clear_line = "\r\x1b[K";

bool color_refused() {
    const char* refusal = std::getenv("NO_COLOR");
    return refusal != nullptr && *refusal != '\0';
}

/// The end of `text`, in no more than `columns` bytes, which is never fewer than its columns.
std::string_view tail(std::string_view text, std::size_t columns) {
    text.remove_prefix(text.size() - std::min(text.size(), columns));
    while (!text.empty() && (text.front() & 0xC0) == 0x80) {
        text.remove_prefix(1);
    }
    return text;
}

} // namespace

Console::Console() : width_(pipeline::os::terminal_width()), color_(width_ && !color_refused()) {}

void Console::print(const pipeline::Diagnostic& diagnostic) {
    clear_progress();
    fmt::print(stderr, "{}\n", to_string(diagnostic, color_));
    pipeline::write_log("{}", to_string(diagnostic));
}

void Console::show_progress(std::size_t done, std::size_t total, std::string_view name) {
    constexpr std::size_t bar_length = 24;
    constexpr std::chrono::milliseconds least_interval(50);
    const auto now = std::chrono::steady_clock::now();
    if (!width_ || total == 0 || pipeline::is_logging_to_stderr() ||
        (showing_progress_ && now - last_shown_ < least_interval)) {
        return;
    }
    const auto room = static_cast<std::size_t>(*width_ - 1);
    std::string line =
        fmt::format("[{:-<{}}] {}/{} ", std::string(bar_length * done / total, '#'), bar_length, done, total);
    line.resize(std::min(line.size(), room));
    fmt::print(stderr, "{}{}{}", clear_line, line, tail(pipeline::printable(name), room - line.size()));
    showing_progress_ = true;
    last_shown_ = now;
}

void Console::clear_progress() {
    if (showing_progress_) {
        std::fwrite(clear_line.data(), 1, clear_line.size(), stderr);
        showing_progress_ = false;
    }
}

bool report_failure(const std::string& file, const std::function<void()>& work) {
    pipeline::Diagnostics diagnostics(file);
    diagnostics.guard(work);
    for (const pipeline::Diagnostic& diagnostic : diagnostics.all()) {
        Console().print(diagnostic);
    }
    return !diagnostics.failed();
}

void print_wrong_call(std::string_view message) {
    fmt::print(stderr, "kiln: error: {}\nRun 'kiln --help' or 'kiln COMMAND --help' for the options.\n",
               pipeline::printable(message));
}

void print_assumed_use(const pipeline::Path& image) {
    fmt::print(stderr, "kiln: {} is cooked as a colour; for another use, give --use normal, data or height\n",
               pipeline::printable(image.string()));
}

void warn_of_unused_flag(std::string_view flag, std::string_view reason) {
    Console().print({pipeline::Severity::Warning,
                     pipeline::Code::FlagUnused,
                     {"kiln"},
                     fmt::format("{} has no effect, as {}", flag, reason)});
}

void print_waiting(const pipeline::Path& folder) {
    fmt::print(stderr, "kiln: waiting for another build into {}\n", pipeline::printable(folder.string()));
}

std::string markup_text(std::string_view text) {
    std::string result;
    for (const char letter : pipeline::printable(text)) {
        result += std::string_view("<>&\"'").find(letter) == std::string_view::npos ? std::string(1, letter)
                                                                                    : fmt::format("&#{};", int{letter});
        // XML has no way at all to write these two.
        if (result.ends_with("\uFFFE") || result.ends_with("\uFFFF")) {
            result.replace(result.size() - 3, 3, "\uFFFD");
        }
    }
    return result;
}

void write_result(const pipeline::Path& path, std::string_view text) {
    if (!pipeline::os::is_stream(path.string())) {
        pipeline::StagedFile(pipeline::through_links(path), pipeline::as_bytes(text)).commit();
        return;
    }
    std::fflush(stdout);
    try {
        std::FILE* const standard = pipeline::os::standard_stream_at(path);
        const auto own =
            standard == nullptr ? pipeline::os::open_stream(path) : pipeline::os::OwnedStream(nullptr, nullptr);
        std::FILE* const stream = own ? own.get() : standard;
        fmt::print(stream, "{}", text);
        if (std::fflush(stream) != 0) {
            throw std::system_error(errno, std::generic_category());
        }
    } catch (const std::system_error& error) {
        pipeline::fail_writing(path, error.code());
    }
}

} // namespace kiln::tool
