#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "kiln/cooked_file.hpp"

namespace kiln {

struct PackEntry {
    /// It points into the pack.
    std::string_view name;
    std::size_t index = 0;
    std::uint64_t size = 0;
    /// Where its bytes are in the pack, and how many. Entries of equal content have them in one place.
    std::uint64_t offset = 0;
    std::uint64_t stored_size = 0;
    /// Of all its bytes.
    Hash hash;
    bool compressed = false;
    /// In a patch: there is no such file any more.
    bool removed = false;
};

/// An open `.kpack`. Most games leave it to `Mounts`. Copies share it, and any thread may read it.
///
/// Opening reads only the head, and each entry is checked when it is looked at, so neither depends on the pack's size.
/// Replace an open pack by renaming a new one over it, as kiln does.
class Pack {
public:
    [[nodiscard]] static Result<Pack> open(const std::string& path, Trust trust = Trust::Checked);

    [[nodiscard]] const std::string& path() const;
    [[nodiscard]] std::uint64_t size_bytes() const;
    [[nodiscard]] std::uint32_t version() const;
    /// Whether it holds only what differs from other packs, over which it is mounted.
    [[nodiscard]] bool is_patch() const;
    [[nodiscard]] bool is_compressed() const;
    /// It follows from the content, compressed or not. A patch has that of the pack that it was made for as its base's.
    [[nodiscard]] std::uint64_t id() const;
    [[nodiscard]] std::uint64_t base_id() const;

    [[nodiscard]] std::size_t entry_count() const;
    /// In byte order of their names.
    [[nodiscard]] Result<PackEntry> entry(std::size_t index) const;
    [[nodiscard]] Result<PackEntry> find(std::string_view name) const;

    /// The entry's bytes, in place unless they are compressed; they outlive the pack. Unless the pack is trusted they
    /// are checked against their hash: here, or for a cooked file when that is opened.
    [[nodiscard]] Result<Blob> read(const PackEntry& entry) const;

private:
    struct State;
    explicit Pack(std::shared_ptr<const State> state) : state_(std::move(state)) {}

    std::shared_ptr<const State> state_;
};

} // namespace kiln
