#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

namespace kiln::test {

/// Runs each piece of work `calls` times in a row, in turns, so that a busy moment of the machine falls on all. Returns
/// the median of each one's microseconds a call.
inline std::vector<double> time_in_turns(int calls, const std::vector<std::function<void()>>& works, int rounds = 21) {
    std::vector<std::vector<double>> times(works.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t index = 0; index < works.size(); ++index) {
            const auto start = std::chrono::steady_clock::now();
            for (int call = 0; call < calls; ++call) {
                works[index]();
            }
            times[index].push_back(
                std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / calls);
        }
    }
    std::vector<double> medians;
    for (std::vector<double>& own : times) {
        std::sort(own.begin(), own.end());
        medians.push_back(own[own.size() / 2]);
    }
    return medians;
}

} // namespace kiln::test
