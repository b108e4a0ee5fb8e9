#pragma once

#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/limits.hpp"
#include "kiln/hash.hpp"
#include "os/filesystem.hpp"

namespace kiln::pipeline {

/// The hashes of source files. A file is looked at once a build, and read only if its stamp is new. Thread-safe.
class FileHashes {
public:
    struct Note {
        std::string path;
        os::Stamp stamp;
        Hash hash;

        auto fields() { return std::tie(path, stamp, hash); }
    };

    struct Content {
        Hash hash;
        std::uint64_t size = 0;
    };

    explicit FileHashes(std::vector<Note> earlier);

    /// Fails, placed at the file, if it cannot be read or is past the limit.
    [[nodiscard]] Content of(const std::string& path, const Limits& limits);

    /// Whether a file still is what `of` found.
    [[nodiscard]] bool is_unchanged(const std::string& path);

    /// Whether a later build would gain from having the notes.
    [[nodiscard]] bool has_news() const { return has_news_; }
    /// The paths that `of` was asked about.
    [[nodiscard]] std::vector<std::string> used() const;
    [[nodiscard]] std::vector<Note> notes(bool with_unused) const;

private:
    struct Known {
        os::Stamp stamp;
        Hash hash;
        /// Whether the stamp vouches for the hash.
        bool settled = true;
        bool used = false;
    };

    std::mutex mutex_;
    std::unordered_map<std::string, Known> known_;
    bool has_news_ = false;
};

} // namespace kiln::pipeline
