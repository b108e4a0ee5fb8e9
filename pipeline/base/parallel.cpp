#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <map>
#include <mutex>

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace kiln::pipeline {

std::size_t core_count() {
    return static_cast<std::size_t>(tbb::info::default_concurrency());
}

void with_jobs(std::size_t jobs, const std::function<void()>& work) {
    // Making an arena takes as long as cooking a small asset.
    thread_local std::map<std::size_t, tbb::task_arena> arenas;
    const std::size_t threads = jobs == 0 ? core_count() : std::min(jobs, core_count());
    arenas.try_emplace(threads, static_cast<int>(threads)).first->second.execute(work);
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
    if (count <= 1 || tbb::this_task_arena::max_concurrency() == 1) {
        for (std::size_t index = 0; index < count; ++index) {
            body(index);
        }
        return;
    }
    std::mutex mutex;
    std::atomic<std::size_t> first_failed = count;
    std::exception_ptr failure;
    const auto guarded = [&](std::size_t index) {
        try {
            if (index < first_failed) {
                body(index);
            }
        } catch (...) {
            const std::scoped_lock lock(mutex);
            if (index < first_failed) {
                first_failed = index;
                failure = std::current_exception();
            }
        }
    };
    // Isolated, so that a thread waiting here does not start another asset while it holds this one's memory.
    tbb::this_task_arena::isolate(
        [&] { tbb::parallel_for(std::size_t{0}, count, guarded, tbb::simple_partitioner()); });
    if (failure) {
        std::rethrow_exception(failure);
    }
}

void parallel_runs(std::size_t count, std::size_t run_length,
                   const std::function<void(std::size_t, std::size_t)>& body) {
    parallel_for((count + run_length - 1) / run_length,
                 [&](std::size_t run) { body(run * run_length, std::min(count, (run + 1) * run_length)); });
}

} // namespace kiln::pipeline
