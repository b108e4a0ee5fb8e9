#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "base/files.hpp"
#include "build/state_file.hpp"

namespace kiln::pipeline {

enum class Bookkeeping {
    /// Everything is cooked, and nothing remembered.
    None,
    /// In `.kiln/`, which one build at a time has.
    Kept,
    /// As it was left; nothing at all is written.
    ReadOnly,
};

/// The folder that a build writes, and what earlier builds left there. Threads may work on different actions at once.
class OutputFolder {
public:
    /// Waits for a build that has the folder, calling `waiting` first.
    OutputFolder(const std::filesystem::path& path, Bookkeeping bookkeeping, const std::function<void()>& waiting);

    /// Whether names that differ only in letter case are one file here.
    [[nodiscard]] bool ignores_case() const { return ignores_case_; }
    [[nodiscard]] bool was_damaged() const { return was_damaged_; }
    [[nodiscard]] std::string path_of(const Output& output) const { return prefix_ + output.name; }
    [[nodiscard]] FileHashes& sources() { return *sources_; }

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
    [[nodiscard]] std::string comparable(const std::string& name) const;

    std::string prefix_;
    std::string staging_;
    Bookkeeping bookkeeping_;
    bool ignores_case_ = false;
    bool was_damaged_ = false;
    os::Descriptor lock_;
    StateFile file_;
    std::optional<FileHashes> sources_;
    std::deque<Entry> entries_;
    std::unordered_map<ActionId, Entry*, HashActionId> earlier_;
    bool any_spared_ = false;
    std::atomic<bool> changed_ = false;
    std::mutex mutex_;
};

} // namespace kiln::pipeline
