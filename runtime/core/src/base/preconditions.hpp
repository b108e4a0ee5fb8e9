#pragma once

#include "kiln/assertions.hpp"

namespace kiln::detail {

/// Calls the assertion handler, and returns false if that returns.
[[nodiscard]] bool report_failed_assertion(const FailedAssertion& failure);

} // namespace kiln::detail

/// Evaluates to `condition`, after reporting it to the assertion handler if it is false.
#define KILN_EXPECTS(condition) ((condition) || ::kiln::detail::report_failed_assertion({__func__, #condition}))
