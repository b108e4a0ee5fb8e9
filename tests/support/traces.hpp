#pragma once

// Patterns in which a game may use its resources, and what a cache makes of them.

#include <algorithm>
#include <cmath>
#include <list>
#include <string>
#include <vector>

#include "kiln/resource_cache.hpp"
#include "support/dice.hpp"

namespace kiln::test {

/// Its file is its name, a number, and it claims a size from 32 to 287 KiB that follows from that.
struct Weight {
    std::size_t number = 0;

    static std::size_t size_of(std::size_t number) { return (32 + number * 2654435761U % 4093 % 256) << 10U; }
    static Result<Weight> open(const Blob& file, Trust /*trust*/) { return Weight{std::stoul(file.name())}; }
    [[nodiscard]] std::size_t size_bytes() const { return size_of(number); }
};

struct EveryName : ByteSource {
    [[nodiscard]] Result<Blob> open(std::string_view name) const override {
        return Blob::from_memory({}, std::string(name));
    }
};

using Trace = std::vector<std::size_t>;

/// About 200 of them.
inline constexpr std::uint64_t trace_budget = 32 << 20;
inline constexpr std::size_t trace_length = 40'000;

/// Over 2,000 items. With `scans`, every 400 uses are followed by 250 of items that are never used again.
inline Trace zipf(bool scans) {
    std::vector<double> sums;
    for (int rank = 1; rank <= 2000; ++rank) {
        sums.push_back((sums.empty() ? 0.0 : sums.back()) + 1.0 / rank);
    }
    Dice dice;
    Trace trace;
    while (trace.size() < trace_length) {
        const auto popular = static_cast<std::size_t>(
            std::lower_bound(sums.begin(), sums.end(), dice.between(0, sums.back())) - sums.begin());
        trace.push_back(scans && trace.size() % 650 >= 400 ? sums.size() + trace.size() : popular);
    }
    return trace;
}

/// A tenth larger than the budget.
inline Trace loop() {
    std::size_t count = 0;
    for (std::uint64_t bytes = 0; bytes < trace_budget * 11 / 10;) {
        bytes += Weight::size_of(count++);
    }
    Trace trace;
    while (trace.size() < trace_length) {
        trace.push_back(trace.size() % count);
    }
    return trace;
}

/// A wandering walk over a grid of 100 by 100 items, which at each step uses those within `sight` of it.
inline Trace walk(int sight = 5) {
    Dice dice;
    Trace trace;
    glm::dvec2 place(50.0);
    for (double heading = 0.0; trace.size() < trace_length;) {
        heading += dice.between(-0.6, 0.6);
        place = glm::mod(place + glm::dvec2(std::cos(heading), std::sin(heading)), 100.0);
        for (int y = -sight; y <= sight; ++y) {
            for (int x = -sight; x <= sight; ++x) {
                const glm::ivec2 cell = (glm::ivec2(place) + glm::ivec2(x, y) + 100) % 100;
                trace.push_back(static_cast<std::size_t>(cell.y) * 100 + cell.x);
            }
        }
    }
    return trace;
}

/// In percent.
inline double cache_hit_rate(const Trace& trace) {
    Mounts mounts;
    mounts.add(std::make_shared<EveryName>());
    ResourceCache cache(mounts, {trace_budget});
    for (const std::size_t item : trace) {
        std::ignore = cache.load<Weight>(std::to_string(item)).value();
    }
    return 100.0 * static_cast<double>(cache.stats().hits) / static_cast<double>(trace.size());
}

/// Of keeping those that were used last, and charging them nothing beyond their sizes.
inline double lru_hit_rate(const Trace& trace) {
    std::list<std::size_t> kept;
    std::uint64_t bytes = 0;
    double hits = 0;
    for (const std::size_t item : trace) {
        const bool hit = kept.remove(item) > 0;
        hits += hit ? 1 : 0;
        kept.push_front(item);
        for (bytes += hit ? 0 : Weight::size_of(item); bytes > trace_budget; kept.pop_back()) {
            bytes -= Weight::size_of(kept.back());
        }
    }
    return 100 * hits / static_cast<double>(trace.size());
}

} // namespace kiln::test
