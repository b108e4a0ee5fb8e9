#pragma once

#include <deque>
#include <string>

#include "build/file_hashes.hpp"
#include "build/record.hpp"
#include "os/file.hpp"

namespace kiln::pipeline {

struct State {
    std::vector<FileHashes::Note> sources;
    /// Oldest first. An action may have several, of which the last is the one to try; the others still say which files
    /// kiln wrote.
    std::deque<Entry> entries;
    /// More was wrong than a last frame that is cut short.
    bool damaged = false;
};

/// A build's state on disk: a run of frames, to which an entry is added before its outputs are put in place. A build
/// that is killed thus leaves no file that the next one does not know.
class StateFile {
public:
    /// Reads a state file, leaving out entries that are damaged or cut short. From entries that another kiln wrote, it
    /// reads only which files they own.
    [[nodiscard]] State load(const std::string& path);

    void add(const Entry& entry);
    /// Replaces the file as a whole. Nothing is added after that.
    void rewrite(const std::vector<FileHashes::Note>& sources, const std::vector<const Entry*>& entries);

private:
    std::string path_;
    os::File file_;
    /// Of the last sound frame.
    std::uint64_t end_ = 0;
};

} // namespace kiln::pipeline
