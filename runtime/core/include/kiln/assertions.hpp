#pragma once

// The runtime checks what callers pass to its functions over spans, in every build type.

namespace kiln {

/// A precondition that a caller has broken. The texts live as long as the program.
struct FailedAssertion {
    /// The function of kiln that was called.
    const char* function = "";
    /// The condition that did not hold, as source code.
    const char* condition = "";
};

/// Called on the thread that broke the precondition. It may end the program, throw, or return. If it returns, the
/// function that failed writes nothing and returns an empty value.
using AssertionHandler = void (*)(const FailedAssertion& failure);

/// Sets the handler for the whole program, and returns the one before it. Null restores the default handler, which
/// prints the failure on stderr and aborts. Thread-safe.
AssertionHandler set_assertion_handler(AssertionHandler handler);

} // namespace kiln
