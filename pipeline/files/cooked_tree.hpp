#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/path.hpp"
#include "kiln/pack.hpp"

namespace kiln::pipeline {

/// The files that an argument stands for: a folder's, a pack's, or one file or `pack:entry` with all that it may refer
/// to.
class CookedTree {
public:
    /// Fails if there is nothing at that path.
    explicit CookedTree(const std::string& argument);

    /// Whether the argument was one file or entry.
    [[nodiscard]] bool is_single() const { return single_; }
    /// Returns the pack that holds the files, or null if they are in a folder.
    [[nodiscard]] const Pack* pack() const { return pack_ ? &*pack_ : nullptr; }
    /// How much of the argument is that one's path.
    [[nodiscard]] std::size_t pack_path_size() const { return pack_path_size_; }
    /// Returns the files' names in byte order. It leaves out hidden files, and packs that lie in a folder.
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

    /// Takes one of the names, or what a reference in such a file leads to. The blob's name is for messages.
    [[nodiscard]] Result<Blob> open(const std::string& name) const;

    /// The file of a single one.
    [[nodiscard]] Blob file() const;

private:
    std::string prefix_;
    std::optional<Pack> pack_;
    std::vector<std::string> names_;
    std::size_t pack_path_size_ = std::string::npos;
    bool single_ = true;
};

/// Fails unless the entry's bytes have its hash, whatever kind of file it is.
[[nodiscard]] Blob read_checked(const Pack& pack, const PackEntry& entry);

/// Returns the names of the files in a folder that a pack takes: all but hidden files, packs and the file `pack`.
/// Fails if the folder cannot be listed.
[[nodiscard]] std::vector<std::string> packable_files(const Path& folder, const Path& pack);

} // namespace kiln::pipeline
