#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kiln/cooked_file.hpp"
#include "kiln/pack.hpp"

namespace kiln {

/// The interface of something that supplies files by name. Folders and packs implement it, and a game can mount an
/// implementation of its own. Its functions may be called from any thread.
class ByteSource {
public:
    /// Sources are destroyed through this interface.
    virtual ~ByteSource() = default;

    /// Returns a file's bytes. `name` is always a plain name (see `is_plain_name`). The error `NotFound` continues the
    /// search in earlier mounts, and any other error ends it.
    [[nodiscard]] virtual Result<Blob> open(std::string_view name) const = 0;

    /// For hot reloading: returns a number that changes whenever the file does, or 0 if this source does not have the
    /// file. A source whose files never change need not override it.
    [[nodiscard]] virtual std::uint64_t version(std::string_view /*name*/) const { return 0; }
    /// Called at the start of a reload, before any call of `version`.
    [[nodiscard]] virtual Result<void> refresh() { return {}; }
    /// For a source that can list its files: appends their names to `present`, and appends to `removed` the names that
    /// it hides in earlier mounts.
    [[nodiscard]] virtual Result<void> list(std::vector<std::string>& /*present*/,
                                            std::vector<std::string>& /*removed*/) const {
        return {};
    }
};

/// A file that `Mounts::open` found.
struct MountedFile {
    /// The file's bytes.
    Blob blob;
    /// The trust that its mount was added with.
    Trust trust = Trust::Checked;
    /// The result of `Mounts::version`, taken no later than the bytes were.
    std::uint64_t version = 0;
};

/// A virtual file system of folders, packs and other sources. A file in a later mount hides a file of the same name in
/// an earlier one. Neither a name nor a symbolic link can lead outside its mount. Thread-safe.
class Mounts {
public:
    /// Mounts a folder or a pack. A patch is refused if packs are mounted and none of them is its base.
    Result<void> add(const std::string& path, Trust trust = Trust::Checked);
    /// Mounts a pack that is open already, as one in memory is. It is never reopened, and `remove` takes its `path()`.
    Result<void> add(const Pack& pack);
    /// Mounts a source of the game's own.
    void add(std::shared_ptr<ByteSource> source, Trust trust = Trust::Checked);

    /// Unmounts the latest mount that was added by this path, and returns whether there was one. Resources that were
    /// loaded from it stay until the next reload.
    bool remove(const std::string& path);
    /// Unmounts a source of the game's own, and returns whether it was mounted.
    bool remove(const ByteSource& source);

    /// Returns the file with this name from the latest mount that has it.
    [[nodiscard]] Result<MountedFile> open(std::string_view name) const;
    /// Returns the names of all files, sorted bytewise. Hidden files in folders are left out.
    [[nodiscard]] Result<std::vector<std::string>> names() const;

    /// Returns a number that changes when the file with this plain name does. It may also change when a source is
    /// mounted.
    [[nodiscard]] std::uint64_t version(std::string_view name) const;
    /// Reopens the packs whose files were replaced, and returns the errors. A pack that fails to reopen stays as it
    /// was.
    [[nodiscard]] std::vector<Error> refresh();

private:
    struct Mount {
        std::shared_ptr<ByteSource> source;
        Trust trust;
        /// Empty for a game's own source, whose version of 0 need not mean that it has no such file.
        std::string path;
        std::optional<std::uint64_t> pack_id;
        /// No other mount has had it.
        std::uint64_t number = 0;
    };
    using List = std::vector<Mount>;

    void add(Mount mount);
    Result<void> add_pack(const Pack& pack, std::optional<std::uint64_t> file_version);
    template <class Matches>
    bool remove_latest(Matches matches);
    [[nodiscard]] std::shared_ptr<const List> list() const;

    mutable std::mutex mutex_;
    std::uint64_t added_ = 0;
    /// Latest first. It is replaced and never changed, so that no lock is held while a file is read.
    std::shared_ptr<const List> list_ = std::make_shared<const List>();
};

} // namespace kiln
