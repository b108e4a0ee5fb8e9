#pragma once

#include <string>

#include <tl/expected.hpp>

namespace kiln {

enum class ErrorCode {
    NotFound,     ///< There is no such file.
    Unreadable,   ///< The system would not open or read it.
    WrongKind,    ///< It is not a cooked file, or not of the kind that was asked for.
    NewerVersion, ///< A later kiln wrote it.
    Damaged,      ///< It was cut short or changed after it was cooked.
    Mismatch,     ///< Two things, each sound, do not belong together.
    WrongName,    ///< The name leads outside its mount, or names nothing.
    Removed,      ///< A patch takes the file away. Mounts report it as NotFound.
    Unwritable,   ///< The system would not write it.
    OutOfRange,   ///< A size or an index that was passed is wrong.
    Stale,        ///< The instance is no more.
    NoDisplay,    ///< There is nowhere to open a window.
    NoDriver,     ///< There is no OpenGL 4.5.
};

struct Error {
    ErrorCode code = ErrorCode::Damaged;
    /// The path that was given, or the name of the caller's own bytes.
    std::string file;
    std::string cause;

    [[nodiscard]] std::string message() const { return file + ": " + cause; }
};

/// A value, or the reason that there is none. The runtime never throws.
template <class T>
using Result = tl::expected<T, Error>;

} // namespace kiln
