// The only file that knows spdlog.

#include "os/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>

#include "base/text.hpp"
#include "os/filesystem.hpp"
#include "os/streams.hpp"

namespace kiln::pipeline {
namespace {

/// spdlog's own sinks know neither long paths nor how a Windows console takes UTF-8.
class StreamSink : public spdlog::sinks::base_sink<std::mutex> {
public:
    explicit StreamSink(std::FILE* stream, os::OwnedStream owner = {nullptr, nullptr})
        : stream_(stream), owner_(std::move(owner)) {}

private:
    void sink_it_(const spdlog::details::log_msg& message) override {
        spdlog::memory_buf_t line;
        formatter_->format(message, line);
        fmt::print(stream_, "{}", std::string_view(line.data(), line.size()));
    }
    void flush_() override { std::fflush(stream_); }

    std::FILE* stream_;
    os::OwnedStream owner_;
};

std::unique_ptr<spdlog::logger> logger;
bool logs_to_stderr = false;

spdlog::sink_ptr open_sink(const Path& file) {
    if (std::FILE* const stream = os::standard_stream_at(file)) {
        logs_to_stderr = stream == stderr;
        return std::make_shared<StreamSink>(stream);
    }
    try {
        if (!os::is_stream(file)) {
            os::make_folders(os::absolute(file).parent_path());
        }
        os::OwnedStream owner = os::open_stream(file);
        std::FILE* const stream = owner.get();
        return std::make_shared<StreamSink>(stream, std::move(owner));
    } catch (const std::system_error& error) {
        throw Failure(Code::WriteFailed, fmt::format("cannot write the log: {}", error.code().message()), {file});
    }
}

} // namespace

void start_log(const Path& file, bool to_stderr) {
    std::vector<spdlog::sink_ptr> sinks;
    if (!file.empty()) {
        sinks.push_back(open_sink(file));
    }
    if (to_stderr) {
        sinks.push_back(std::make_shared<StreamSink>(stderr));
        logs_to_stderr = true;
    }
    if (!sinks.empty()) {
        logger = std::make_unique<spdlog::logger>("kiln", sinks.begin(), sinks.end());
        logger->set_formatter(std::make_unique<spdlog::pattern_formatter>("[%Y-%m-%d %H:%M:%S.%e] %v",
                                                                          spdlog::pattern_time_type::local, "\n"));
        // The last line before a crash is the one that is wanted.
        logger->flush_on(spdlog::level::info);
    }
}

bool is_logging() {
    return logger != nullptr;
}

bool is_logging_to_stderr() {
    return logs_to_stderr;
}

void write_log_line(std::string_view text) {
    if (logger) {
        const std::string line = printable(without_credentials(text));
        logger->log(spdlog::level::info, spdlog::string_view_t(line));
    }
}

} // namespace kiln::pipeline
