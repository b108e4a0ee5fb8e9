#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>

namespace kiln::pipeline {

/// The most of something that kiln accepts.
struct Limit {
    /// Its key under `[limits]` in kiln.toml.
    std::string_view name;
    std::uint64_t value = 0;
    /// What the formats or the code allow it to be raised to.
    std::uint64_t ceiling = 0;

    /// Fails, naming the limit, if `amount` is past it. `what` completes "N ...", as in "triangles in mesh 'Rock'".
    void check(std::uint64_t amount, std::string_view what) const;

    auto fields() { return std::tie(value); }
};

struct Limits {
    Limit source_bytes{"source_bytes", 4ULL << 30U, 64ULL << 30U};
    Limit cooked_bytes{"cooked_bytes", (2ULL << 30U) - 1, (2ULL << 30U) - 1};
    Limit triangles{"triangles", 50'000'000, 500'000'000};
    Limit image_side{"image_side", 16384, 65536};
    Limit joints{"joints", 4096, 65535};
    Limit nesting{"nesting", 1024, 4096};
    Limit frames{"frames", 1'000'000, 100'000'000};
    /// Checked ahead wherever a small file can ask for much, and watched in the process that cooks the asset.
    Limit memory_bytes{"memory_bytes", 8ULL << 30U, 1ULL << 40U};
    Limit seconds{"seconds", 600, 1'000'000};

    /// Whether none of those on sizes is higher than the other's.
    [[nodiscard]] bool are_within(const Limits& other) const;

    /// The time cannot change what is cooked, and is left out.
    auto fields() {
        return std::tie(source_bytes, cooked_bytes, triangles, image_side, joints, nesting, frames, memory_bytes);
    }
};

} // namespace kiln::pipeline
