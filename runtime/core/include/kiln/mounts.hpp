#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kiln/cooked_file.hpp"

namespace kiln {

/// Files by name. Folders and packs are such, and a game can mount its own. Any thread may call it.
class ByteSource {
public:
    virtual ~ByteSource() = default;

    /// The name is a plain one. The error NotFound sends the search on to earlier mounts, and any other ends it.
    [[nodiscard]] virtual Result<Blob> open(std::string_view name) const = 0;

    /// For reloading: a number that changes when the file does, and is 0 if this source has nothing to say of the name.
    /// A source whose files never change need not have it.
    [[nodiscard]] virtual std::uint64_t version(std::string_view /*name*/) const { return 0; }
    /// Called before a reload asks for versions.
    [[nodiscard]] virtual Result<void> refresh() { return {}; }
    /// For a source that can list its files: adds their names, and those that it takes away from earlier mounts.
    [[nodiscard]] virtual Result<void> list(std::vector<std::string>& /*present*/,
                                            std::vector<std::string>& /*removed*/) const {
        return {};
    }
};

struct MountedFile {
    Blob blob;
    /// Its mount's.
    Trust trust = Trust::Checked;
    /// As `Mounts::version` had it, no later than the bytes were taken.
    std::uint64_t version = 0;
};

/// Folders, packs and other sources as one tree, in which later mounts shadow earlier ones. No name reaches outside its
/// mount, and neither does a link in a folder. Thread-safe.
class Mounts {
public:
    /// A folder or a pack. A patch fails if there are packs mounted and none is the one that it was made for.
    Result<void> add(const std::string& path, Trust trust = Trust::Checked);
    void add(std::shared_ptr<ByteSource> source, Trust trust = Trust::Checked);

    /// The latest that was added by that path, or as that source. What was loaded from it stays until a reload. Returns
    /// whether there was one.
    bool remove(const std::string& path);
    bool remove(const ByteSource& source);

    [[nodiscard]] Result<MountedFile> open(std::string_view name) const;
    /// In byte order, without a folder's hidden files.
    [[nodiscard]] Result<std::vector<std::string>> names() const;

    /// Changes when the file that a plain name leads to does, and may when another source is mounted.
    [[nodiscard]] std::uint64_t version(std::string_view name) const;
    /// Opens again the packs that were replaced. One that fails stays as it was.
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
    template <class Matches>
    bool remove_latest(Matches matches);
    [[nodiscard]] std::shared_ptr<const List> list() const;

    mutable std::mutex mutex_;
    std::uint64_t added_ = 0;
    /// Latest first. It is replaced and never changed, so that no lock is held while a file is read.
    std::shared_ptr<const List> list_ = std::make_shared<const List>();
};

} // namespace kiln
