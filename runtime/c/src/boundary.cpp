#include "boundary.hpp"

#include <array>
#include <cstdio>
#include <list>
#include <mutex>

#include "kiln/allocator.hpp"

namespace kiln::c {
namespace {

thread_local std::array<char, 1024> last_error{};

} // namespace

const char*& running_function() {
    thread_local const char* function = "";
    return function;
}

void set_last_error(const char* function, std::string_view subject, std::string_view cause) {
    // A long path must leave room for the cause. It is cut between two characters.
    static constexpr std::size_t longest = 480;
    const auto fitting = [](std::string_view text) {
        std::size_t size = std::min(text.size(), longest);
        while (size > 0 && size < text.size() && (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U) {
            --size;
        }
        return static_cast<int>(size);
    };
    std::snprintf(last_error.data(), last_error.size(), "%s: %.*s%s%.*s", function, fitting(subject), c_string(subject),
                  subject.empty() ? "" : ": ", fitting(cause), c_string(cause));
}

kiln_status status_of(ErrorCode code) {
    static_assert(static_cast<int>(ErrorCode::WrongName) + 1 == KILN_WRONG_NAME &&
                  static_cast<int>(ErrorCode::Stale) + 1 == KILN_STALE);
    return static_cast<kiln_status>(code) + 1;
}

void fail(kiln_status status, std::string_view subject, std::string_view cause) {
    set_last_error(running_function(), subject, cause);
    throw Failure{status};
}

void fail(const Error& error) {
    fail(status_of(error.code), error.file, error.cause);
}

std::uint32_t below(std::uint32_t index, std::size_t count, const char* what) {
    if (index >= count) {
        std::array<char, 96> cause{};
        std::snprintf(cause.data(), cause.size(), "%s %u is not below %zu", what, index, count);
        fail(KILN_OUT_OF_RANGE, {}, cause.data());
    }
    return index;
}

} // namespace kiln::c

using namespace kiln::c;

uint32_t kiln_api_version() {
    return KILN_API_VERSION;
}

const char* kiln_last_error() {
    return last_error.data();
}

kiln_status kiln_set_allocator(const kiln_allocator* allocator) {
    return guarded(__func__, [&] {
        const kiln::Allocator own =
            allocator == nullptr ? kiln::Allocator()
                                 : kiln::Allocator{given(allocator->allocate), given(allocator->free), allocator->user};
        kiln::set_allocator(nullptr);
        if (allocator == nullptr) {
            return;
        }
        // Memory may go back to an allocator at any later time, so the copies are never freed.
        static auto* const copies = new std::list<kiln::Allocator>();
        static std::mutex mutex;
        const std::scoped_lock lock(mutex);
        copies->push_back(own);
        kiln::set_allocator(&copies->back());
    });
}
