#pragma once

#include <string>

#include <tl/expected.hpp>

namespace kiln {

/// The kinds of error that the runtime reports.
enum class ErrorCode {
    NotFound,     ///< There is no file, clip, node or tag of that name.
    Unreadable,   ///< The operating system could not open or read the file.
    WrongKind,    ///< The file is not a cooked file, or not of the kind that was asked for.
    NewerVersion, ///< The file was written by a newer kiln, in a format that this one does not know.
    Damaged,      ///< The file was cut short or changed after it was cooked.
    Mismatch,     ///< Two things that are each valid do not belong together, such as a model and another's mesh.
    WrongName,    ///< The name is empty, or leads outside its mount.
    Removed,      ///< A patch deletes the file. `Mounts` reports this as `NotFound`.
    Unwritable,   ///< The operating system could not write the file.
    OutOfRange,   ///< A size or an index that was passed is out of range.
    Stale,        ///< The instance has been removed, or belongs to another scene.
    NoDisplay,    ///< There is no display to open a window on.
    NoDriver,     ///< There is no OpenGL 4.5 driver.
};

/// Why a call failed.
struct Error {
    /// The kind of error, for a program to act on.
    ErrorCode code = ErrorCode::Damaged;
    /// The path that was given, or the name that the caller gave to its own bytes.
    std::string file;
    /// What went wrong, in English.
    std::string cause;

    /// Returns "file: cause".
    [[nodiscard]] std::string message() const { return file + ": " + cause; }
};

/// Holds either a value or an `Error`. The runtime reports all errors this way, and never throws.
template <class T>
using Result = tl::expected<T, Error>;

} // namespace kiln
