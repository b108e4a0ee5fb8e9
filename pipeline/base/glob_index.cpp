#include "base/glob_index.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace kiln::pipeline {
namespace {

constexpr std::size_t longest_gram = 16;
/// So few patterns are tried faster than they are looked up.
constexpr std::size_t few_patterns = 16;

/// Lengths are powers of two, so that a look-up has at most five to try at each place in the text.
std::vector<std::string_view> grams_of(const Glob& glob) {
    std::vector<std::string_view> grams;
    for (const std::string_view literal : glob.literals()) {
        std::size_t length = longest_gram;
        while (length > literal.size()) {
            length /= 2;
        }
        for (std::size_t start = 0; start + length <= literal.size(); ++start) {
            grams.push_back(literal.substr(start, length));
        }
    }
    return grams;
}

template <class Value>
void sort_unique(std::vector<Value>& values) {
    std::sort(values.begin(), values.end());
    values.erase(std::unique(values.begin(), values.end()), values.end());
}

} // namespace

GlobIndex::GlobIndex(std::span<const Glob> globs) {
    for (const Glob& glob : globs) {
        entries_.push_back({entries_.size(), glob});
    }
    build();
}

void GlobIndex::build() {
    std::unordered_map<std::string_view, std::size_t> counts;
    for (const Match& entry : entries_) {
        for (const std::string_view gram : grams_of(entry.glob)) {
            ++counts[gram];
        }
    }
    for (std::size_t place = 0; place < entries_.size(); ++place) {
        const std::vector<std::string_view> grams = grams_of(entries_[place].glob);
        if (grams.empty() || entries_.size() <= few_patterns) {
            unfiled_.push_back(place);
            continue;
        }
        const std::string_view rarest =
            *std::min_element(grams.begin(), grams.end(), [&counts](std::string_view left, std::string_view right) {
                return std::pair(counts[left], right.size()) < std::pair(counts[right], left.size());
            });
        by_gram_[std::hash<std::string_view>()(rarest)].push_back(place);
        gram_lengths_.push_back(rarest.size());
    }
    sort_unique(gram_lengths_);
}

std::vector<std::size_t> GlobIndex::matching_entries(std::string_view text) const {
    if (entries_.empty()) {
        return {};
    }
    const std::string folded = fold(trim(text));
    std::vector<std::size_t> places = unfiled_;
    for (const std::size_t length : gram_lengths_) {
        for (std::size_t start = 0; start + length <= folded.size(); ++start) {
            const std::string_view gram = std::string_view(folded).substr(start, length);
            if (const auto filed = by_gram_.find(std::hash<std::string_view>()(gram)); filed != by_gram_.end()) {
                places.insert(places.end(), filed->second.begin(), filed->second.end());
            }
        }
    }
    std::erase_if(places, [&](std::size_t place) { return !entries_[place].glob.matches_folded(folded); });
    sort_unique(places);
    return places;
}

std::vector<std::size_t> GlobIndex::matching_items(std::string_view text) const {
    std::vector<std::size_t> items = matching_entries(text);
    std::transform(items.begin(), items.end(), items.begin(),
                   [this](std::size_t place) { return entries_[place].item; });
    sort_unique(items);
    return items;
}

} // namespace kiln::pipeline
