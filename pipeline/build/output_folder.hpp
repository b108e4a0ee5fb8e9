#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "build/state_file.hpp"
#include "os/filesystem.hpp"
#include "os/whole_files.hpp"

namespace kiln::pipeline {

enum class Bookkeeping {
    /// Everything is cooked, and nothing remembered.
    None,
    /// In `.kiln/`, which one build at a time has.
    Kept,
    /// As it was left; nothing at all is written.
    ReadOnly,
};

/// The output folder of the build that a folder is in, or is.
[[nodiscard]] std::optional<Path> build_around(const Path& folder);

/// The names of the files that builds have written in an output folder; none if it is not one.
[[nodiscard]] std::vector<std::string> recorded_outputs(const Path& folder);

/// Whether the last build into that folder had an error or was stopped, so that some outputs may be old.
[[nodiscard]] bool is_unfinished(const Path& folder);
/// Records just that, if the folder has been built into.
void mark_unfinished(const Path& folder);

/// Waits for any build into that folder, calling `waiting` first, and keeps others out while the result lives. A folder
/// that cannot be written is not locked.
[[nodiscard]] os::File lock_output_folder(const Path& folder, const std::function<void()>& waiting);

/// The folder that a build writes, and what earlier builds left there. Threads may work on different actions at once.
class OutputFolder {
public:
    /// Waits for a build that has the folder, calling `waiting` first.
    OutputFolder(const Path& path, Bookkeeping bookkeeping, const std::function<void()>& waiting);

    /// Whether names that differ only in letter case are one file here.
    [[nodiscard]] bool ignores_case() const { return ignores_case_; }
    [[nodiscard]] bool was_damaged() const { return was_damaged_; }
    [[nodiscard]] std::string path_of(const Output& output) const { return prefix_ + output.name; }
    [[nodiscard]] FileHashes& sources() { return *sources_; }

    /// Whether this build keeps its state here, as all do but `convert` and a dry run.
    [[nodiscard]] bool is_written() const { return bookkeeping_ == Bookkeeping::Kept; }
    /// Returns the entries of earlier builds and then those of this one. No other thread may be committing.
    [[nodiscard]] const std::deque<Entry>& entries() const { return entries_; }
    /// Writes a file of that name in `.kiln/`.
    void write_own_file(const std::string& name, ByteSpan bytes) const;

    /// Marks the folder as unfinished until `finish` is called.
    void begin();
    /// Call it after a build with no error. A part of a build cannot vouch for what an earlier one left unfinished.
    void finish(bool is_whole) const;

    /// The action's entry from before this build, or null.
    [[nodiscard]] Entry* earlier(const ActionId& id) const;
    /// The first of the entry's outputs that is gone or no longer as it was written, or null.
    [[nodiscard]] const Output* first_spoilt(Entry& entry);
    /// To be called on changing an entry.
    void note_change() { changed_ = true; }

    /// Writes an output aside, unless it is in its place already.
    void stage(const Output& output, ByteSpan bytes, std::vector<StagedFile>& staged) const;
    /// Remembers the entry, and then puts its staged outputs in their places.
    const Entry& commit(Entry entry, std::vector<StagedFile>& staged);

    /// Removes the outputs of entries that are not wanted, unless `spares` their action, and returns their names. The
    /// textures of a spared model are spared too. A file that no longer is what kiln wrote stays.
    std::vector<std::string> sweep(const std::function<bool(const ActionId&)>& spares);
    void save();

private:
    void open_for_building(const std::function<void()>& waiting);
    [[nodiscard]] bool has_content(const Output& output, os::Stamp& known) const;
    bool remove(const Output& output, os::Stamp known) const;
    /// Where letter case is ignored, a file or folder keeps the spelling with which it was first written. This gives
    /// the outputs of those entries the spelling that is wanted now.
    void respell(const std::vector<Entry*>& replaced) const;
    /// The second half of a change of spelling, which a killed build may have left undone.
    void finish_renaming() const;
    [[nodiscard]] std::string comparable(const std::string& name) const;

    std::string prefix_;
    std::string staging_;
    Bookkeeping bookkeeping_;
    bool ignores_case_ = false;
    bool was_damaged_ = false;
    bool was_unfinished_ = false;
    os::File lock_;
    StateFile file_;
    std::optional<FileHashes> sources_;
    std::deque<Entry> entries_;
    std::unordered_map<ActionId, Entry*, HashActionId> earlier_;
    bool any_spared_ = false;
    std::atomic<bool> changed_ = false;
    std::mutex mutex_;
};

} // namespace kiln::pipeline
