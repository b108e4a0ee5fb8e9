#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace kiln::pipeline {

/// Returns the number of cores that the process may use.
[[nodiscard]] std::size_t core_count();

/// Runs `work` with the loops inside it spread over `jobs` threads at most; 0 means one a core.
void with_jobs(std::size_t jobs, const std::function<void()>& work);

/// Calls `body` with each index below `count`, on all threads. If calls throw, the one with the lowest index is
/// passed on, so the error does not depend on timing.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Calls each, side by side.
inline void parallel_calls(std::initializer_list<std::function<void()>> calls) {
    parallel_for(calls.size(), [calls](std::size_t index) { calls.begin()[index](); });
}

/// Calls `body(first, end)` for runs of `run_length` indices that together cover those below `count`.
void parallel_runs(std::size_t count, std::size_t run_length,
                   const std::function<void(std::size_t, std::size_t)>& body);

/// A run's length where each index takes a few instructions.
inline constexpr std::size_t light_run = 1 << 16;

/// `make(index)` for each index below `count`, where that is light work.
template <class Make>
[[nodiscard]] auto parallel_values(std::size_t count, const Make& make) {
    std::vector<decltype(make(count))> values(count);
    parallel_runs(count, light_run, [&](std::size_t first, std::size_t end) {
        for (std::size_t index = first; index < end; ++index) {
            values[index] = make(index);
        }
    });
    return values;
}

} // namespace kiln::pipeline
