#include "build/change_detector.hpp"
#include <algorithm>
#include <thread>
#include "base/paths.hpp"
#include "files/source_kinds.hpp"
#include "os/filesystem.hpp"

namespace kiln::pipeline {

ChangeDetector::ChangeDetector(Path source, PlanOptions options)
    : source_(std::move(source)),
      options_(std::move(options)),
      is_folder_(os::is_folder(source_)),
      watched_{source_.string()} {}

ChangeDetector::Snapshot ChangeDetector::take_snapshot() const {
    if (is_folder_) {
        return snapshot_of(source_, options_);
    }
    Snapshot files;
    for (const std::string& path : watched_) {
        files[path] = os::stamp_of(path).value_or(os::Stamp());
    }
    return files;
}

bool ChangeDetector::differ(const Snapshot& before, const Snapshot& after) const {
    return !std::equal(
        before.begin(), before.end(), after.begin(), after.end(), [this](const auto& one, const auto& other) {
            return one.first == other.first &&
                   (one.second == other.second || !(watched_.contains(one.first) || extension_of(one.first) == "toml"));
        });
}

void ChangeDetector::begin_build() {
    last_seen_ = built_ = take_snapshot();
}

void ChangeDetector::end_build(std::span<const std::string> read) {
    watched_.insert(read.begin(), read.end());
    if (!is_folder_) {
        // The files that a model refers to are known only now.
        built_.merge(take_snapshot());
    }
}

bool ChangeDetector::poll() {
    constexpr Clock::duration least_pause = std::chrono::milliseconds(100);
    const Clock::time_point start = Clock::now();
    if (start < next_look_) {
        return false;
    }
    Snapshot now = take_snapshot();
    for (const auto& file : now) {
        if (!built_.contains(file.first) && (is_model_name(file.first) || is_image_name(file.first))) {
            watched_.insert(file.first);
        }
    }
    const bool has_settled_change = differ(built_, now) && !differ(last_seen_, now);
    last_seen_ = std::move(now);
    next_look_ = Clock::now() + std::max(least_pause, 9 * (Clock::now() - start));
    return has_settled_change;
}

void ChangeDetector::wait() {
    while (!poll()) {
        std::this_thread::sleep_until(next_look_);
    }
}

} // namespace kiln::pipeline
