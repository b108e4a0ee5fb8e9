#include "build/worker/pool.hpp"

#include <algorithm>
#include <chrono>

#include "os/log.hpp"

namespace kiln::pipeline {
namespace {

using Clock = std::chrono::steady_clock;

/// Holds one job in one worker to its limits.
class Supervisor {
public:
    Supervisor(const os::Process& worker, const Limits& limits)
        : worker_(worker), limits_(limits), memory_before_(worker.memory()) {}

    /// What the worker last said that it was doing.
    [[nodiscard]] const std::string& step() const { return step_; }
    [[nodiscard]] std::uint64_t peak_memory() const { return peak_memory_; }

    void check() {
        if (Clock::now() - start_ > std::chrono::seconds(limits_.seconds.value)) {
            fail(Code::Limit,
                 "cooking it went past the limit 'seconds' of {} while {}; make it smaller, or raise the limit",
                 limits_.seconds.value, step_);
        }
        // What a worker needs before any job is not the asset's.
        constexpr std::uint64_t start_up = 32 << 20;
        peak_memory_ = std::max(peak_memory_, worker_.memory());
        if (peak_memory_ > memory_before_ + start_up + limits_.memory_bytes.value) {
            fail(Code::Limit,
                 "cooking it went past the limit 'memory_bytes' of {} while {}; make it smaller, or raise the limit",
                 limits_.memory_bytes.value, step_);
        }
    }

    JobResult converse(const Job& job, const std::function<Reply(const Question&)>& answer) {
        const os::Channel& channel = worker_.channel();
        const os::Channel::Watch watch = [this] { check(); };
        std::vector<Input> inputs;
        send(channel, job, watch);
        while (true) {
            auto [question, step] = receive<Message>(channel, watch);
            if (!step.empty()) {
                write_log("worker {}: {}: {}", worker_.id(), job.id.source, step);
                step_ = std::move(step);
                continue;
            }
            if (!question) {
                break;
            }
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
    std::uint64_t peak_memory_ = 0;
    std::string step_ = "starting";
    Clock::time_point start_ = Clock::now();
};

} // namespace

std::unique_ptr<WorkerPool::Worker> WorkerPool::take_worker() {
    for (std::unique_lock lock(mutex_); !idle_.empty();) {
        std::unique_ptr<Worker> worker = std::move(idle_.back());
        idle_.pop_back();
        if (worker->process.is_alive()) {
            return worker;
        }
        write_log("worker {}: died while it was idle", worker->process.id());
    }
    try {
        auto worker = std::make_unique<Worker>();
        write_log("worker {}: started", worker->process.id());
        return worker;
    } catch (const std::system_error& error) {
        fail(Code::Crashed, "cannot start a process to cook it: {}; use fewer jobs", error.code().message());
    }
}

WorkerPool::~WorkerPool() {
    for (const std::unique_ptr<Worker>& worker : idle_) {
        write_log("worker {}: stopped, as there is no more to cook", worker->process.id());
    }
}

JobResult WorkerPool::run(Job job, const Settings& settings, const std::function<Reply(const Question&)>& answer) {
    // Ending a worker is the sure way to give back what a large asset took.
    constexpr std::uint64_t most_idle_memory = 512 << 20;
    std::unique_ptr<Worker> worker = take_worker();
    const int id = worker->process.id();
    job.settings_slot = static_cast<std::size_t>(
        std::find(worker->settings.begin(), worker->settings.end(), &settings) - worker->settings.begin());
    if (job.settings_slot == settings_slots) {
        job.settings_slot = worker->next_slot++ % settings_slots;
        job.new_settings = settings;
        worker->settings[job.settings_slot] = &settings;
    }
    Supervisor supervisor(worker->process, settings.limits);
    try {
        JobResult result = supervisor.converse(job, answer);
        const std::uint64_t memory = worker->process.memory();
        write_log("worker {}: {}: done; memory {} MiB, at most {} MiB", id, job.id.source, memory >> 20U,
                  std::max(memory, supervisor.peak_memory()) >> 20U);
        if (memory < most_idle_memory) {
            const std::scoped_lock lock(mutex_);
            idle_.push_back(std::move(worker));
        } else {
            write_log("worker {}: stopped, to free its memory", id);
        }
        return result;
    } catch (const os::ChannelClosed&) {
        const std::string ending = worker->process.how_it_ended();
        write_log("worker {}: {}: died ({}) while {}; memory at most {} MiB", id, job.id.source, ending,
                  supervisor.step(), supervisor.peak_memory() >> 20U);
        fail(Code::Crashed,
             "the process that cooked it crashed or was killed ({}) while {}; build again, with fewer jobs if memory "
             "ran out, and please report it if it stays",
             ending, supervisor.step());
    } catch (const Failure& failure) {
        write_log("worker {}: {}: stopped: {}", id, job.id.source, failure.what());
        throw;
    }
}

} // namespace kiln::pipeline
