#include "os/whole_files.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <system_error>
#include <utility>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "os/file.hpp"
#include "os/filesystem.hpp"

namespace kiln::pipeline {
namespace {

std::string parent_of(const std::string& path) {
    const Path folder = Path(path).parent_path();
    return folder.empty() ? "." : folder.string();
}

/// Looking for the folder first would cost a call for every file.
template <class Write>
auto making_folder(const std::string& folder, Write write) {
    try {
        return write();
    } catch (const std::system_error& error) {
        if (error.code() != std::errc::no_such_file_or_directory) {
            throw;
        }
    }
    os::make_folders(folder);
    return write();
}

} // namespace

void fail_writing(const std::string& place, const std::error_code& error) {
    fail(Code::WriteFailed, "cannot write {}: {}; check the folder and the free space", place, error.message());
}

Blob read_source(const Path& path, const Limits& limits) {
    if (const std::optional<os::Stamp> stamp = os::stamp_of(path)) {
        limits.source_bytes.check(stamp->size, "bytes in " + path.filename().string());
    }
    Result<Blob> blob = Blob::from_file(path.string());
    if (!blob) {
        throw Failure(Code::FileUnreadable, "cannot read the file: " + blob.error().cause, {path.string()});
    }
    return *std::move(blob);
}

Bytes read_file(const std::string& path, std::uint64_t most) {
    Bytes bytes;
    os::read_pieces(path, [&](ByteSpan piece) {
        if (bytes.size() + piece.size() > most) {
            throw std::system_error(std::make_error_code(std::errc::file_too_large));
        }
        bytes.insert(bytes.end(), piece.begin(), piece.end());
    });
    return bytes;
}

StagedFile::StagedFile(const Path& place, ByteSpan bytes, const std::string& folder)
    : StagedFile(place, [bytes](const os::File& file) { file.write_at(0, bytes); }, folder) {}

StagedFile::StagedFile(const Path& place, const std::function<void(const os::File&)>& write, const std::string& folder)
    : place_(place.string()) {
    try {
        // What would stop the rename is found now, while an asset's other files can still be taken back.
        // A rename would also put a plain file in the place of a device or a pipe.
        if (const os::EntryType there = os::type_at(place);
            there == os::EntryType::Folder || there == os::EntryType::Other) {
            throw std::system_error(std::make_error_code(there == os::EntryType::Other ? std::errc::file_exists
                                                                                       : std::errc::is_a_directory));
        }
        // Windows would write such a file under another name, or into a part of another file.
        if (const auto why = is_windows ? why_windows_refuses(place.filename().string()) : std::nullopt) {
            fail(Code::NameWindows, "Windows cannot hold a file named {}, as {}; rename it", place_, *why);
        }
        const std::string where = folder.empty() ? parent_of(place_) : folder;
        auto [file, path] = making_folder(where, [&] { return os::File::open_temporary(where); });
        temporary_ = std::move(path);
        write(file);
        file.finish_writing();
    } catch (const std::system_error& error) {
        discard();
        fail_writing(place_, error.code());
    } catch (...) {
        discard();
        throw;
    }
}

StagedFile::StagedFile(StagedFile&& other) noexcept
    : place_(std::move(other.place_)), temporary_(std::exchange(other.temporary_, {})) {}

StagedFile& StagedFile::operator=(StagedFile&& other) noexcept {
    place_.swap(other.place_);
    temporary_.swap(other.temporary_);
    return *this;
}

StagedFile::~StagedFile() {
    discard();
}

void StagedFile::discard() const {
    if (!temporary_.empty()) {
        std::ignore = os::remove(temporary_);
    }
}

void StagedFile::commit() {
    try {
        making_folder(parent_of(place_), [this] { os::rename(temporary_, place_); });
        temporary_.clear();
    } catch (const std::system_error& error) {
        if (error.code() != std::errc::cross_device_link || parent_of(temporary_) == parent_of(place_)) {
            fail_writing(place_, error.code());
        }
        StagedFile(place_, read_file(temporary_)).commit();
    }
}

void StagedFile::commit_durably() {
    try {
        os::flush_to_disk(temporary_);
        os::copy_permissions(place_, temporary_);
        commit();
        os::flush_to_disk(parent_of(place_));
    } catch (const std::system_error& error) {
        fail_writing(place_, error.code());
    }
}

Path through_links(const Path& path) {
    const Path end = os::type_at(path) == os::EntryType::Link ? os::real_path(path) : path;
    return end.empty() ? path : end;
}

} // namespace kiln::pipeline
