#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/glob.hpp"

namespace kiln::pipeline {

/// Finds which of many patterns match a text without trying them all. It is an n-gram index: each pattern is filed
/// under its rarest run of plain characters, and is tried only on texts that contain that run. Thread-safe.
class GlobIndex {
public:
    /// A pattern that matched, and the number of the item whose list it is in.
    struct Match {
        std::size_t item = 0;
        Glob glob;
    };

    GlobIndex() = default;
    /// Makes each pattern an item of its own.
    explicit GlobIndex(std::span<const Glob> globs);
    /// Indexes the member `patterns` of each item. The patterns are copied.
    template <class Item>
    GlobIndex(const std::vector<Item>& items, std::vector<Glob> Item::* patterns) {
        for (std::size_t item = 0; item < items.size(); ++item) {
            for (const Glob& glob : items[item].*patterns) {
                entries_.push_back({item, glob});
            }
        }
        build();
    }

    /// Every pattern with its item, in the order in which they were given.
    [[nodiscard]] const std::vector<Match>& entries() const { return entries_; }
    /// Returns the places in `entries()` of the patterns that match `text`, rising.
    [[nodiscard]] std::vector<std::size_t> matching_entries(std::string_view text) const;
    /// Returns the numbers of the items that have such a pattern, rising and each once.
    [[nodiscard]] std::vector<std::size_t> matching_items(std::string_view text) const;

private:
    void build();

    std::vector<Match> entries_;
    /// From the hash of an n-gram to the entries that are filed under it.
    std::unordered_map<std::size_t, std::vector<std::size_t>> by_gram_;
    /// The lengths that those n-grams have.
    std::vector<std::size_t> gram_lengths_;
    /// Entries that are tried on every text.
    std::vector<std::size_t> unfiled_;
};

} // namespace kiln::pipeline
