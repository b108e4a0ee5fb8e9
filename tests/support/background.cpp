#include "support/background.hpp"

#include <chrono>
#include <thread>

namespace kiln::test {

void wait_until(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) {
            throw std::runtime_error("what the test waits for does not happen");
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
}

} // namespace kiln::test
