#pragma once

#include <cstdint>
#include <random>

namespace kiln::test {

/// The same numbers on every run and with every standard library.
class Dice {
public:
    explicit Dice(std::uint32_t seed = 1) : engine_(seed) {}

    double between(double least, double most) {
        return least + (most - least) * (static_cast<double>(engine_()) / 0x1p32);
    }
    int below(std::size_t count) { return static_cast<int>(engine_() % count); }

private:
    std::mt19937 engine_;
};

} // namespace kiln::test
