#include "build/file_hashes.hpp"

#include "base/hashing.hpp"
#include "os/filesystem.hpp"
#include "os/whole_files.hpp"

namespace kiln::pipeline {

FileHashes::FileHashes(std::vector<Note> earlier) {
    known_.reserve(earlier.size());
    for (Note& note : earlier) {
        known_.emplace(std::move(note.path), Known{note.stamp, note.hash});
    }
}

FileHashes::Content FileHashes::of(const std::string& path, const Limits& limits) {
    std::unique_lock lock(mutex_);
    Known& known = known_.try_emplace(path, Known{.settled = false}).first->second;
    Known found = known;
    lock.unlock();

    const std::optional<os::Stamp> stamp = found.used ? found.stamp : os::stamp_of(path);
    if (!stamp || stamp->size > limits.source_bytes.value) {
        // It fails with the reason, unless the file has only just changed.
        std::ignore = read_source(path, limits);
    }
    if (found.used) {
        return {found.hash, found.stamp.size};
    }
    const bool is_new = !found.settled || stamp != found.stamp;
    if (is_new) {
        try {
            found = {.stamp = stamp.value_or(os::Stamp()), .settled = stamp && os::has_settled(*stamp)};
            found.hash = hash_file(path);
        } catch (const std::system_error& error) {
            throw Failure(Code::FileUnreadable, "cannot read the file: " + error.code().message(), {path});
        }
    }
    lock.lock();
    if (!known.used) {
        known = found;
        known.used = true;
        has_news_ = has_news_ || is_new;
    }
    return {known.hash, known.stamp.size};
}

bool FileHashes::is_unchanged(const std::string& path) {
    std::unique_lock lock(mutex_);
    const auto entry = known_.find(path);
    if (entry == known_.end() || !entry->second.used) {
        return false;
    }
    const Known known = entry->second;
    lock.unlock();
    try {
        return os::stamp_of(path) == known.stamp && (known.settled || hash_file(path) == known.hash);
    } catch (const std::system_error&) {
        return false;
    }
}

std::vector<std::string> FileHashes::used() const {
    std::vector<std::string> paths;
    for (const auto& [path, known] : known_) {
        // One that could not be read never settled.
        if (known.used || !known.settled) {
            paths.push_back(path);
        }
    }
    return paths;
}

std::vector<FileHashes::Note> FileHashes::notes(bool with_unused) const {
    std::vector<Note> notes;
    for (const auto& [path, known] : known_) {
        if (known.settled && (known.used || with_unused)) {
            notes.push_back({path, known.stamp, known.hash});
        }
    }
    return notes;
}

} // namespace kiln::pipeline
