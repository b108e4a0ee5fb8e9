#include "base/files.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "base/os.hpp"
#include "base/text.hpp"

namespace kiln::pipeline {
namespace {

[[noreturn]] void fail_writing(const std::filesystem::path& place, const std::error_code& error) {
    fail(Code::WriteFailed, "cannot write {}: {}; check the folder and the free space", place.string(),
         error.message());
}

} // namespace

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

StagedFile::StagedFile(std::filesystem::path place, ByteSpan bytes) : place_(std::move(place)) {
    try {
        const std::filesystem::path folder = place_.has_parent_path() ? place_.parent_path() : ".";
        std::filesystem::create_directories(folder);
        // What would stop the rename is found now, while an asset's other files can still be taken back.
        if (std::filesystem::is_directory(std::filesystem::symlink_status(place_))) {
            throw std::system_error(std::make_error_code(std::errc::is_a_directory));
        }
        temporary_ = os::write_temporary(folder, bytes);
    } catch (const std::system_error& error) {
        fail_writing(place_, error.code());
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
        std::error_code ignored;
        std::filesystem::remove(temporary_, ignored);
    }
}

void StagedFile::commit() {
    std::error_code error;
    std::filesystem::rename(temporary_, place_, error);
    if (error) {
        fail_writing(place_, error);
    }
    temporary_.clear();
}

std::string_view folder_of(std::string_view path) {
    // With no slash this is npos + 1, which is 0.
    return path.substr(0, path.find_last_of("/\\") + 1);
}

std::string_view file_name_of(std::string_view path) {
    return path.substr(folder_of(path).size());
}

std::string_view stem_of(std::string_view path) {
    const std::string_view name = file_name_of(path);
    return name.substr(0, name.rfind('.'));
}

std::string extension_of(std::string_view path) {
    const std::string_view name = file_name_of(path);
    return fold(name.substr(std::min(name.size(), stem_of(name).size() + 1)));
}

std::string safe_file_name(std::string_view name) {
    std::string result = excerpt(name);
    const auto unsafe = [](char letter) {
        return static_cast<unsigned char>(letter) < ' ' ||
               std::string_view("<>:\"/\\|?*\x7F").find(letter) != std::string_view::npos;
    };
    std::replace_if(result.begin(), result.end(), unsafe, '_');
    return result;
}

} // namespace kiln::pipeline
