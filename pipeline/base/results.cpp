#include "base/results.hpp"
#include "base/diagnostics.hpp"

namespace kiln::pipeline {

void fail_with(const Error& error) {
    if (error.code == ErrorCode::NoDisplay || error.code == ErrorCode::NoDriver) {
        throw Failure(Code::Graphics, error.cause, {"kiln"});
    }
    const bool unread = error.code == ErrorCode::NotFound || error.code == ErrorCode::Unreadable;
    throw Failure(unread ? Code::FileUnreadable : Code::CookedFile,
                  unread ? "cannot read the file: " + error.cause : error.cause, {error.file});
}

} // namespace kiln::pipeline
