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
    ~WorkerPool();

    /// Runs the job in a worker, and puts that worker's questions to `answer`. Fails if the worker crashes, or goes
    /// past the limit of time or memory. `settings` must stay as they are, at their address, while the pool lives.
    [[nodiscard]] JobResult run(Job job, const Settings& settings, const std::function<Reply(const Question&)>& answer);

private:
    struct Worker {
        os::Process process{worker_argument};
        /// What it has in its slots, and the slot to fill next.
        std::array<const Settings*, settings_slots> settings{};
        std::size_t next_slot = 0;
    };

    [[nodiscard]] std::unique_ptr<Worker> take_worker();

    std::mutex mutex_;
    std::vector<std::unique_ptr<Worker>> idle_;
};

} // namespace kiln::pipeline
