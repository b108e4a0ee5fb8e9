#include "build/cache/prune.hpp"

#include <algorithm>
#include <chrono>

#include "build/cache/shared_cache.hpp"
#include "os/file.hpp"
#include "os/filesystem.hpp"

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
bool is_abandoned(const Path& path) {
    const std::optional<os::Stamp> stamp = os::stamp_of(path);
    return stamp && stamp->modified < os::stamp_time_now() - std::chrono::nanoseconds(std::chrono::hours(1)).count();
}

} // namespace

Pruned prune_cache(const Path& folder, std::uint64_t most_bytes) {
    std::error_code error;
    std::vector<os::FolderEntry> entries = os::list_folder(folder.string(), error);
    if (error) {
        fail(Code::FileUnreadable, "cannot read the folder: {}", error.message());
    }
    Pruned pruned;
    std::vector<CachedFile> files;
    for (os::FolderEntry& entry : entries) {
        const Path path = folder / entry.name;
        if (os::is_temporary(entry.name) && is_abandoned(path)) {
            std::ignore = os::remove(path);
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
        if (error = os::remove(folder / file->name); error) {
            fail(Code::WriteFailed, "cannot remove {}: {}; check the folder", file->name, error.message());
        }
        pruned.bytes_kept -= file->size;
        pruned.bytes_removed += file->size;
        ++pruned.files_removed;
    }
    if (pruned.files_removed > 0) {
        std::ignore = os::remove(folder / generation_file);
    }
    pruned.files_kept = files.size() - pruned.files_removed;
    return pruned;
}

} // namespace kiln::pipeline
