#include "os/whole_files.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <system_error>
#include <utility>

#include "base/text.hpp"
#include "os/file.hpp"

namespace kiln::pipeline {
namespace {

std::string parent_of(const std::string& path) {
    const std::size_t slash = path.rfind('/');
    return slash == std::string::npos ? "." : path.substr(0, slash + 1);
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
    std::filesystem::create_directories(folder);
    return write();
}

} // namespace

void fail_writing(const std::string& place, const std::error_code& error) {
    fail(Code::WriteFailed, "cannot write {}: {}; check the folder and the free space", place, error.message());
}

Blob read_source(const std::filesystem::path& path, const Limits& limits) {
    std::error_code error;
    if (const std::uintmax_t size = std::filesystem::file_size(path, error); !error) {
        limits.source_bytes.check(size, "bytes in " + path.filename().string());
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

StagedFile::StagedFile(const std::filesystem::path& place, ByteSpan bytes, const std::string& folder)
    : StagedFile(place, [bytes](const os::Descriptor& file) { os::write_at(file, 0, bytes); }, folder) {}

StagedFile::StagedFile(const std::filesystem::path& place, const std::function<void(const os::Descriptor&)>& write,
                       const std::string& folder)
    : place_(place.string()) {
    try {
        // What would stop the rename is found now, while an asset's other files can still be taken back.
        // A rename would also put a plain file in the place of a device or a pipe.
        if (const auto there = std::filesystem::symlink_status(place); is_directory(there) || is_other(there)) {
            throw std::system_error(
                std::make_error_code(is_other(there) ? std::errc::file_exists : std::errc::is_a_directory));
        }
        const std::string where = folder.empty() ? parent_of(place_) : folder;
        auto [file, path] = making_folder(where, [&] { return os::open_temporary(where); });
        temporary_ = std::move(path);
        write(file);
        os::finish_writing(file);
    } catch (const std::system_error& error) {
        std::remove(temporary_.c_str());
        fail_writing(place_, error.code());
    } catch (...) {
        std::remove(temporary_.c_str());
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
    if (!temporary_.empty()) {
        std::remove(temporary_.c_str());
    }
}

void StagedFile::commit() {
    try {
        making_folder(parent_of(place_), [this] { std::filesystem::rename(temporary_, place_); });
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
        std::error_code ignored;
        if (const std::filesystem::file_status old = std::filesystem::status(place_, ignored); exists(old)) {
            std::filesystem::permissions(temporary_, old.permissions(), ignored);
        }
        commit();
        os::flush_to_disk(parent_of(place_));
    } catch (const std::system_error& error) {
        fail_writing(place_, error.code());
    }
}

std::filesystem::path through_links(const std::filesystem::path& path) {
    std::error_code error;
    const std::filesystem::path end = std::filesystem::is_symlink(path, error) ? canonical(path, error) : path;
    return error ? path : end;
}

} // namespace kiln::pipeline
