#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "build/cache/store.hpp"
#include "build/record.hpp"

namespace kiln::pipeline {

/// The names in a cache are a hash's 32 digits and one of these. An output goes by its content's hash. A record goes by
/// an action's key, and holds its latest runs.
inline constexpr std::string_view output_suffix = ".output";
inline constexpr std::string_view record_suffix = ".record";

/// It holds any text, and pruning removes it. A build that finds it new looks whether the cache still has its assets.
inline constexpr std::string_view generation_file = "generation";

/// Runs that other builds made. All that comes from it is checked, and no call fails: whatever goes wrong is a miss,
/// and is noted among the troubles. Thread-safe.
class SharedCache {
public:
    explicit SharedCache(const SharedCacheSettings& settings);

    /// For messages; with no password.
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] Hash identity() const { return identity_; }
    /// Waiting for a server takes no core.
    [[nodiscard]] std::size_t useful_threads() const { return is_url(name_) ? 16 : 1; }
    [[nodiscard]] bool takes_runs() const { return is_readable() && writable_; }

    /// Newest first.
    [[nodiscard]] std::vector<Run> runs(const ActionId& id, const Key& key);
    [[nodiscard]] std::optional<Bytes> fetch(const Output& output);
    /// `files` are the run's outputs. Returns whether the cache now has it.
    bool store(const ActionId& id, const Key& key, const Run& run, std::span<const Bytes> files);

    /// One message for each kind of thing that went wrong.
    [[nodiscard]] std::vector<std::string> troubles() const;

private:
    enum class Trouble { Dead, Unwritable, Damaged, Refused };

    [[nodiscard]] bool is_readable() const {
        return readable_ && std::chrono::steady_clock::now() >= resume_at_.load();
    }
    /// Leaves the store alone for as long as the error asks.
    void suspend(const StoreError& error);
    [[nodiscard]] std::optional<Bytes> get(const std::string& file, std::uint64_t most);
    [[nodiscard]] bool put(const std::string& file, ByteSpan bytes);
    void note(Trouble trouble, const std::string& message);
    void note_damage(const std::string& file, std::string_view fault);

    std::unique_ptr<Store> store_;
    std::string name_;
    Hash identity_;
    std::atomic<bool> readable_ = true;
    std::atomic<bool> writable_;
    std::atomic<std::chrono::steady_clock::time_point> resume_at_{std::chrono::steady_clock::time_point()};
    /// A 403 is a miss. It is a trouble only if the store has not shown, by handing out any file, that it can be read.
    std::atomic<bool> was_forbidden_ = false;
    std::atomic<bool> has_answered_ = false;
    std::mutex mutex_;
    std::map<Trouble, std::string> troubles_;
};

} // namespace kiln::pipeline
