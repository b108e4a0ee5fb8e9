#include "build/cache/prune.hpp"

#include <algorithm>
#include <chrono>

#include "build/cache/shared_cache.hpp"
#include "os/file.hpp"

namespace kiln::pipeline {
namespace {

struct CachedFile {
    std::int64_t last_used = 0;
    std::string name;
    std::uint64_t size = 0;
};

bool is_cached(std::string_view name) {
    constexpr std::size_t digits = 32;
    return name.find_first_not_of("0123456789abcdef") == digits &&
           (name.substr(digits) == output_suffix || name.substr(digits) == record_suffix);
}

/// What a killed build was writing; one that still runs has touched its file within the hour.
bool is_abandoned(const std::filesystem::path& path) {
    std::error_code error;
    const auto written = std::filesystem::last_write_time(path, error);
    return !error && written < std::filesystem::file_time_type::clock::now() - std::chrono::hours(1);
}

} // namespace

Pruned prune_cache(const std::filesystem::path& folder, std::uint64_t most_bytes) {
    std::error_code error;
    std::vector<os::FolderEntry> entries = os::list_folder(folder.string(), error);
    if (error) {
        fail(Code::FileUnreadable, "cannot read the folder: {}", error.message());
    }
    Pruned pruned;
    std::vector<CachedFile> files;
    for (os::FolderEntry& entry : entries) {
        const std::filesystem::path path = folder / entry.name;
        if (os::is_temporary(entry.name) && is_abandoned(path)) {
            std::filesystem::remove(path, error);
        } else if (const auto stamp = entry.type == os::EntryType::File && is_cached(entry.name)
                                          ? os::stamp_of(path.string())
                                          : std::nullopt) {
            files.push_back({os::last_use_of(path.string()), std::move(entry.name), stamp->size});
            pruned.bytes_kept += stamp->size;
        }
    }
    std::sort(files.begin(), files.end(), [](const CachedFile& left, const CachedFile& right) {
        return std::tie(left.last_used, left.name) < std::tie(right.last_used, right.name);
    });
    for (auto file = files.begin(); file != files.end() && pruned.bytes_kept > most_bytes; ++file) {
        if (std::filesystem::remove(folder / file->name, error); error) {
            fail(Code::WriteFailed, "cannot remove {}: {}; check the folder", file->name, error.message());
        }
        pruned.bytes_kept -= file->size;
        pruned.bytes_removed += file->size;
        ++pruned.files_removed;
    }
    if (pruned.files_removed > 0) {
        std::filesystem::remove(folder / generation_file, error);
    }
    pruned.files_kept = files.size() - pruned.files_removed;
    return pruned;
}

} // namespace kiln::pipeline
