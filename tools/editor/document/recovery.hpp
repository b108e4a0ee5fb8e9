#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

#include "editor/document/document.hpp"
#include "os/file.hpp"

namespace kiln::editing {

/// Keeps a copy of a level's unsaved work on the disk, from which the next start can take it up.
///
/// `NAME.level.toml.unsaved` is the text, and `MAP.png.unsaved` each changed heightmap or splat map, so that a person
/// can use them too. A hidden file beside the level has the whole `UnsavedWork`. A second editor on the same level uses
/// `NAME.level.toml.2.unsaved`, and so on.
class Recovery {
public:
    /// Looks for unsaved work on the level at that path, left by an editor that no longer runs.
    explicit Recovery(std::string level);
    Recovery(const Recovery&) = delete;
    Recovery& operator=(const Recovery&) = delete;
    /// Finishes writing. The files stay unless the last `keep` was given nothing.
    ~Recovery();

    /// The work that was found at the start, if any.
    [[nodiscard]] const std::optional<UnsavedWork>& found() const { return found_; }
    /// Returns the path of the recovery file that has the level's text.
    [[nodiscard]] std::string path() const { return level_ + suffix_; }

    /// Starts writing `work` to the recovery files on another thread, or removing them if it is unset. It does not
    /// wait.
    void keep(std::optional<UnsavedWork> work);
    /// Waits until the last `keep` is done. Thread-safe.
    void flush();
    /// Returns why the last write failed, or an empty text.
    [[nodiscard]] std::string fault();

private:
    [[nodiscard]] std::string hidden_path(std::string_view ending) const;
    void write_until_stopped();
    void write(const std::optional<UnsavedWork>& work);

    std::string level_;
    std::string suffix_;
    pipeline::os::File lock_;
    std::optional<UnsavedWork> found_;
    /// The recovery files that are on the disk.
    std::set<std::string> files_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<UnsavedWork> next_;
    std::uint64_t asked_ = 0;
    std::uint64_t written_ = 0;
    bool is_stopping_ = false;
    std::string fault_;
    std::thread writer_;
};

} // namespace kiln::editing
