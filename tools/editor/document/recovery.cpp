#include "editor/document/recovery.hpp"

#include "base/hashing.hpp"
#include "base/paths.hpp"
#include "base/wire.hpp"
#include "os/filesystem.hpp"
#include "os/whole_files.hpp"

namespace kiln::editing {
namespace {

using namespace pipeline;

constexpr int most_editors = 8;

/// The hidden file's form of `UnsavedWork`. Maps are PNGs, and paths start at the level's folder.
struct StoredMap {
    std::string mention;
    std::string path;
    std::string now;
    /// Empty for a map that has no file yet.
    std::string saved;
    bool is_splat = false;

    auto fields() { return std::tie(mention, path, now, saved, is_splat); }
};

struct StoredWork {
    std::string text;
    std::optional<std::string> saved_text;
    std::vector<StoredMap> maps;

    auto fields() { return std::tie(text, saved_text, maps); }
};

std::string to_png(const Raster& raster) {
    return std::string(as_text(raster.png()));
}

std::optional<UnsavedWork> read_work(const std::string& path) {
    const Blob file = Blob::from_file(path).value_or(Blob());
    std::string_view bytes = as_text(file.bytes());
    const std::optional<StoredWork> stored = decode<StoredWork>(take_frame(bytes).value_or(""));
    if (!stored) {
        return std::nullopt;
    }
    UnsavedWork work{stored->text, stored->saved_text};
    for (const StoredMap& map : stored->maps) {
        const auto from_png = [&map](const std::string& png) {
            return Raster::read(map.is_splat ? RasterKind::Splat : RasterKind::Heights,
                                Blob::from_memory(as_bytes(png), map.path));
        };
        // The file may have come with a checkout, and must not say to write anywhere but to a PNG.
        if (extension_of(map.path) == "png") {
            work.maps.emplace(
                map.mention,
                EditedMap{(pipeline::Path(path).parent_path() / map.path).lexically_normal().string(),
                          from_png(map.now), map.saved.empty() ? std::nullopt : std::optional(from_png(map.saved))});
        }
    }
    return work;
}

} // namespace

Recovery::Recovery(std::string level) : level_(std::move(level)) {
    // The first place that no running editor has; or a later one, if work was left there.
    std::string chosen(recovery_suffix);
    for (int number = 1; number <= most_editors && !found_; ++number) {
        suffix_ = number == 1 ? std::string(recovery_suffix) : fmt::format(".{}{}", number, recovery_suffix);
        const bool has_work = os::stamp_of(path()).has_value();
        try {
            os::File lock = has_work || !lock_.is_open() ? os::File::open(hidden_path(".lock")) : os::File();
            if (!lock.is_open() || !lock.try_lock()) {
                continue;
            }
            lock_ = std::move(lock);
            chosen = suffix_;
            if (has_work) {
                // With no record of what it was changed from, it can only replace the level.
                const std::optional<UnsavedWork> work = read_work(hidden_path(""));
                found_ = work ? *work : UnsavedWork{std::string(as_text(read_file(path())))};
            }
        } catch (const std::runtime_error&) {
            // The folder cannot be written, which `fault` tells when there is something to write.
            found_.reset();
            break;
        }
    }
    suffix_ = chosen;
    if (found_) {
        files_ = {path(), hidden_path("")};
        for (const auto& [mention, map] : found_->maps) {
            files_.insert(map.path + suffix_);
        }
    }
    writer_ = std::thread([this] { write_until_stopped(); });
}

Recovery::~Recovery() {
    {
        const std::scoped_lock lock(mutex_);
        is_stopping_ = true;
    }
    changed_.notify_all();
    writer_.join();
    if (lock_.is_open()) {
        std::ignore = os::remove(hidden_path(".lock"));
    }
}

std::string Recovery::hidden_path(std::string_view ending) const {
    return fmt::format("{}.{}{}{}", folder_of(level_), file_name_of(level_), suffix_, ending);
}

void Recovery::keep(std::optional<UnsavedWork> work) {
    const std::scoped_lock lock(mutex_);
    next_ = std::move(work);
    ++asked_;
    changed_.notify_all();
}

void Recovery::flush() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this, wanted = asked_] { return written_ >= wanted; });
}

std::string Recovery::fault() {
    const std::scoped_lock lock(mutex_);
    return fault_;
}

void Recovery::write_until_stopped() {
    for (std::unique_lock lock(mutex_);;) {
        changed_.wait(lock, [this] { return is_stopping_ || written_ != asked_; });
        if (written_ == asked_) {
            return;
        }
        const std::optional<UnsavedWork> work = std::exchange(next_, std::nullopt);
        const std::uint64_t number = asked_;
        lock.unlock();
        Diagnostics diagnostics(path());
        diagnostics.guard([&] { write(work); });
        lock.lock();
        fault_ = diagnostics.failed() ? diagnostics.all().front().message : "";
        written_ = number;
        changed_.notify_all();
    }
}

void Recovery::write(const std::optional<UnsavedWork>& work) {
    std::set<std::string> stale = files_;
    if (work) {
        std::vector<StagedFile> staged;
        const auto stage = [&](const std::string& file, std::string_view content) {
            staged.emplace_back(file, as_bytes(content));
            files_.insert(file);
            stale.erase(file);
        };
        StoredWork stored{work->text, work->saved_text};
        for (const auto& [mention, map] : work->maps) {
            if (map.saved != map.now) {
                stored.maps.push_back(
                    {mention, normal_path(map.path).lexically_relative(normal_path(level_).parent_path()).string(),
                     to_png(map.now), map.saved ? to_png(*map.saved) : "", map.now.kind() == RasterKind::Splat});
                stage(map.path + suffix_, stored.maps.back().now);
            }
        }
        stage(hidden_path(""), framed(encode(stored)));
        stage(path(), work->text);
        std::for_each(staged.begin(), staged.end(), [](StagedFile& file) { file.commit_durably(); });
    }
    for (const std::string& file : stale) {
        std::ignore = os::remove(file);
        files_.erase(file);
    }
}

} // namespace kiln::editing
