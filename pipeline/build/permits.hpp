#pragma once

#include <condition_variable>
#include <mutex>

namespace kiln::pipeline {

/// A counting semaphore that a lock guard can hold. GCC's own can miss a release and wait for ever, most easily on
/// Windows.
class Permits {
public:
    explicit Permits(std::size_t count) : count_(count) {}

    void lock() {
        std::unique_lock own(mutex_);
        released_.wait(own, [this] { return count_ > 0; });
        --count_;
    }

    void unlock() {
        const std::scoped_lock own(mutex_);
        ++count_;
        released_.notify_one();
    }

private:
    std::mutex mutex_;
    std::condition_variable released_;
    std::size_t count_;
};

} // namespace kiln::pipeline
