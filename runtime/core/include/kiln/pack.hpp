#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "kiln/cooked_file.hpp"

namespace kiln {

/// Describes one file in a pack.
struct PackEntry {
    /// The file's name. It points into the pack.
    std::string_view name;
    /// The entry's position in the pack's list.
    std::size_t index = 0;
    /// The file's size in bytes, uncompressed.
    std::uint64_t size = 0;
    /// The position and the size of the stored bytes in the pack. Entries with equal content share them.
    std::uint64_t offset = 0;
    std::uint64_t stored_size = 0;
    /// The hash of the whole uncompressed file.
    Hash hash;
    /// Whether the file is stored compressed, and so cannot be used in place.
    bool compressed = false;
    /// In a patch: whether the entry marks a file of an earlier pack as deleted.
    bool removed = false;
};

/// A game's own way to read a pack, such as from inside an Android package.
struct PackReader {
    /// The size of the pack in bytes.
    std::uint64_t size = 0;
    /// Fills `bytes` from that offset in the pack, and returns whether it could. Several threads may call it at once.
    std::function<bool(std::uint64_t offset, std::span<std::byte> bytes)> read;
};

/// An open `.kpack` archive. Most games use it only through `Mounts`. Copies share the open file, and any thread may
/// read it.
///
/// Opening reads only the header, and each entry is checked when it is accessed, so neither takes longer for a large
/// pack. Replace an open pack by renaming a new file over it, as kiln does.
class Pack {
public:
    /// Opens a pack. Fails if the file cannot be read, is damaged, is not a pack, or is from a newer kiln.
    [[nodiscard]] static Result<Pack> open(const std::string& path, Trust trust = Trust::Checked);
    /// Opens a pack that is in memory. Its entries are used in place if it is aligned to 16, and else copied.
    [[nodiscard]] static Result<Pack> open(const Blob& bytes, Trust trust = Trust::Checked);
    /// Opens a pack through the game's own function. `name` is for error messages.
    [[nodiscard]] static Result<Pack> open(PackReader reader, const std::string& name, Trust trust = Trust::Checked);

    /// Returns the trust that it was opened with.
    [[nodiscard]] Trust trust() const;
    /// Returns the path or the name that it was opened by.
    [[nodiscard]] const std::string& path() const;
    /// Returns the size of the pack's file.
    [[nodiscard]] std::uint64_t size_bytes() const;
    /// Returns the version of the pack format that the file has.
    [[nodiscard]] std::uint32_t version() const;
    /// Returns whether it holds only the differences from other packs, and must be mounted after them.
    [[nodiscard]] bool is_patch() const;
    /// Returns whether it was written with `--compress`.
    [[nodiscard]] bool is_compressed() const;
    /// Returns a number that identifies the pack's content. Compression does not change it.
    [[nodiscard]] std::uint64_t id() const;
    /// For a patch, returns the `id()` of the pack that it was made for.
    [[nodiscard]] std::uint64_t base_id() const;

    /// Returns the number of entries.
    [[nodiscard]] std::size_t entry_count() const;
    /// Returns the entry at `index`. Entries are sorted bytewise by name. Fails if its record is damaged.
    [[nodiscard]] Result<PackEntry> entry(std::size_t index) const;
    /// Returns the entry with this plain name, or the error `NotFound`.
    [[nodiscard]] Result<PackEntry> find(std::string_view name) const;

    /// Returns an entry's bytes, which stay valid after the pack is destroyed. They are used in place unless they are
    /// compressed. Unless the pack is trusted they are checked against their hash: here, or for a cooked file when it
    /// is opened.
    [[nodiscard]] Result<Blob> read(const PackEntry& entry) const;

private:
    struct State;
    explicit Pack(std::shared_ptr<const State> state) : state_(std::move(state)) {}

    std::shared_ptr<const State> state_;
};

} // namespace kiln
