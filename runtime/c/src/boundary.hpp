#pragma once

// What every function of the C API does at its boundary: it checks its arguments, and turns failures into a status.

#include <algorithm>
#include <bit>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>

#include "kiln/kiln.h"
#include "kiln/math.hpp"
#include "kiln/result.hpp"

namespace kiln::c {

/// Thrown by `fail`, and caught by `guarded`.
struct Failure {
    kiln_status status;
};

/// Sets this thread's last error, without allocating.
void set_last_error(const char* function, std::string_view subject, std::string_view cause);

[[nodiscard]] kiln_status status_of(ErrorCode code);

/// Ends the call of the C API that is running on this thread.
[[noreturn]] void fail(kiln_status status, std::string_view subject, std::string_view cause);
[[noreturn]] void fail(const Error& error);

/// The name of that function, for messages.
const char*& running_function();

/// Runs the body of the function with that name.
template <class Body>
kiln_status guarded(const char* function, Body body) noexcept {
    running_function() = function;
    try {
        body();
        return KILN_OK;
    } catch (const Failure& failure) {
        return failure.status;
    } catch (const std::bad_alloc&) {
        set_last_error(function, {}, "there is not enough memory");
        return KILN_OUT_OF_MEMORY;
    } catch (const std::exception& exception) {
        set_last_error(function, {}, exception.what());
    } catch (...) {
        set_last_error(function, {}, "a function of the game threw an exception");
    }
    return KILN_INTERNAL_ERROR;
}

/// Returns a pointer that must not be null.
template <class Value>
Value* given(Value* pointer) {
    if (pointer == nullptr) {
        fail(KILN_NULL_ARGUMENT, {}, "an argument is null");
    }
    return pointer;
}

/// Returns an index that must be less than `count`. `what` names it in the message.
std::uint32_t below(std::uint32_t index, std::size_t count, const char* what);

template <class Value>
Value checked(Result<Value> result) {
    if (!result) {
        fail(result.error());
    }
    if constexpr (!std::is_void_v<Value>) {
        return *std::move(result);
    }
}

/// For the names in cooked files and in standard strings, which a zero follows.
inline const char* c_string(std::string_view text) {
    return text.empty() ? "" : text.data();
}

inline std::string_view or_empty(const char* text) {
    return text == nullptr ? std::string_view() : text;
}

template <class Enum>
std::uint32_t number_of(Enum value) {
    return static_cast<std::uint32_t>(value);
}

template <class Range>
std::uint32_t count_of(const Range& range) {
    return static_cast<std::uint32_t>(range.size());
}

template <int Size>
void store(const glm::vec<Size, float>& vector, float* floats) {
    std::copy_n(&vector.x, Size, floats);
}

/// Returns an array as the C struct of the same layout, or null if it is empty.
template <class Plain, class Value>
const Plain* array_of(std::span<const Value> values) {
    static_assert(sizeof(Value) % sizeof(Plain) == 0 && std::is_trivially_copyable_v<Value>);
    return values.empty() ? nullptr : reinterpret_cast<const Plain*>(values.data());
}

} // namespace kiln::c
