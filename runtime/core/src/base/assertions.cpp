#include "kiln/assertions.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "base/preconditions.hpp"

namespace kiln {
namespace {

std::atomic<AssertionHandler> assertion_handler = nullptr;

} // namespace

AssertionHandler set_assertion_handler(AssertionHandler handler) {
    return assertion_handler.exchange(handler);
}

bool detail::report_failed_assertion(const FailedAssertion& failure) {
    const AssertionHandler handler = assertion_handler;
    if (handler == nullptr) {
        std::fprintf(stderr, "kiln: %s was called wrongly: it needs %s\n", failure.function, failure.condition);
        std::abort();
    }
    handler(failure);
    return false;
}

} // namespace kiln
