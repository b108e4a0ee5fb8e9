#include "build/worker/pool.hpp"

#include <chrono>

namespace kiln::pipeline {
namespace {

using Clock = std::chrono::steady_clock;

/// Holds one job in one worker to its limits.
class Supervisor {
public:
    Supervisor(const os::Process& worker, const Limits& limits)
        : worker_(worker), limits_(limits), memory_before_(worker.memory()) {}

    void check() {
        if (Clock::now() - start_ > std::chrono::seconds(limits_.seconds.value)) {
            fail(Code::Limit, "cooking it went past the limit 'seconds' of {}; make it smaller, or raise the limit",
                 limits_.seconds.value);
        }
        // What a worker needs before any job is not the asset's.
        constexpr std::uint64_t start_up = 32 << 20;
        if (worker_.memory() > memory_before_ + start_up + limits_.memory_bytes.value) {
            fail(Code::Limit,
                 "cooking it went past the limit 'memory_bytes' of {}; make it smaller, or raise the limit",
                 limits_.memory_bytes.value);
        }
    }

    JobResult converse(const Job& job, const std::function<Reply(const Question&)>& answer) {
        const os::Channel& channel = worker_.channel();
        const os::Channel::Watch watch = [this] { check(); };
        std::vector<Input> inputs;
        send(channel, job, watch);
        while (auto question = receive<std::optional<Question>>(channel, watch)) {
            check();
            // An answer may wait for another asset, whose time is its own.
            const Clock::time_point asked = Clock::now();
            Reply reply = answer(*question);
            start_ += Clock::now() - asked;
            send(channel, reply, watch);
            inputs.push_back({*std::move(question), std::move(reply.answer)});
        }
        JobResult result{receive<Run>(channel, watch)};
        result.run.inputs = std::move(inputs);
        while (result.files.size() < result.run.outputs.size()) {
            result.files.push_back(channel.receive(watch));
        }
        return result;
    }

private:
    const os::Process& worker_;
    const Limits& limits_;
    std::uint64_t memory_before_;
    Clock::time_point start_ = Clock::now();
};

} // namespace

std::unique_ptr<os::Process> WorkerPool::take_worker() {
    for (std::unique_lock lock(mutex_); !idle_.empty();) {
        std::unique_ptr<os::Process> worker = std::move(idle_.back());
        idle_.pop_back();
        if (worker->is_alive()) {
            return worker;
        }
    }
    try {
        return std::make_unique<os::Process>(worker_argument);
    } catch (const std::system_error& error) {
        fail(Code::Crashed, "cannot start a process to cook it: {}; use fewer jobs", error.code().message());
    }
}

JobResult WorkerPool::run(const Job& job, const std::function<Reply(const Question&)>& answer) {
    // Ending a worker is the sure way to give back what a large asset took.
    constexpr std::uint64_t most_idle_memory = 512 << 20;
    std::unique_ptr<os::Process> worker = take_worker();
    try {
        JobResult result = Supervisor(*worker, job.settings.limits).converse(job, answer);
        if (worker->memory() < most_idle_memory) {
            const std::scoped_lock lock(mutex_);
            idle_.push_back(std::move(worker));
        }
        return result;
    } catch (const os::ChannelClosed&) {
        fail(Code::Crashed,
             "the process that cooked it crashed or was killed ({}); build again, with fewer jobs if memory ran out, "
             "and "
             "please report it if it stays",
             worker->how_it_ended());
    }
}

} // namespace kiln::pipeline
