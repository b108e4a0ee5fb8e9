// The only file that knows spdlog.

#include "os/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "base/text.hpp"
#include "os/whole_files.hpp"

namespace kiln::pipeline {
namespace {

std::unique_ptr<spdlog::logger> logger;

spdlog::sink_ptr open_sink(const std::string& file) {
    std::FILE* const stream = os::standard_stream_at(file);
    if (stream == stdout) {
        return std::make_shared<spdlog::sinks::stdout_sink_mt>();
    }
    if (stream == stderr) {
        return std::make_shared<spdlog::sinks::stderr_sink_mt>();
    }
    try {
        return std::make_shared<spdlog::sinks::basic_file_sink_mt>(file, !os::is_stream(file));
    } catch (const spdlog::spdlog_ex& error) {
        throw Failure(Code::WriteFailed, fmt::format("cannot write the log: {}", error.what()), {file});
    }
}

} // namespace

void start_log(const std::filesystem::path& file, bool to_stderr) {
    std::vector<spdlog::sink_ptr> sinks;
    if (!file.empty()) {
        sinks.push_back(open_sink(file.string()));
    }
    if (to_stderr) {
        sinks.push_back(std::make_shared<spdlog::sinks::stderr_sink_mt>());
    }
    if (!sinks.empty()) {
        logger = std::make_unique<spdlog::logger>("kiln", sinks.begin(), sinks.end());
        logger->set_pattern("[%Y-%m-%d %H:%M:%S.%e] %v");
        // The last line before a crash is the one that is wanted.
        logger->flush_on(spdlog::level::info);
    }
}

bool is_logging() {
    return logger != nullptr;
}

bool is_logging_to_stderr() {
    return logger && dynamic_cast<spdlog::sinks::stderr_sink_mt*>(logger->sinks().back().get()) != nullptr;
}

void write_log_line(std::string_view text) {
    if (logger) {
        const std::string line = printable(without_credentials(text));
        logger->log(spdlog::level::info, spdlog::string_view_t(line));
    }
}

} // namespace kiln::pipeline
