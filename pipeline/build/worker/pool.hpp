#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "build/worker/protocol.hpp"

namespace kiln::pipeline {

struct JobResult {
    /// With an error among its diagnostics, it has no outputs.
    Run run;
    /// One for each output.
    std::vector<Bytes> files;
};

/// Worker processes, started as they are needed and used again. Thread-safe.
class WorkerPool {
public:
    /// Runs the job in a worker, and puts that worker's questions to `answer`. Fails if the worker crashes, or goes
    /// past the job's limit of time or memory.
    [[nodiscard]] JobResult run(const Job& job, const std::function<Reply(const Question&)>& answer);

private:
    [[nodiscard]] std::unique_ptr<os::Process> take_worker();

    std::mutex mutex_;
    std::vector<std::unique_ptr<os::Process>> idle_;
};

} // namespace kiln::pipeline
