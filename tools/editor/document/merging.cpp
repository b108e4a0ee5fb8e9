#include "editor/document/merging.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <vector>

#include "base/text.hpp"

namespace kiln::editing {
namespace {

using pipeline::trim;

constexpr std::size_t unmatched = SIZE_MAX;

/// A table, or a line of one: what is merged as a whole unless both sides have changed it.
struct Unit {
    /// As it is written, with the blank lines above it.
    std::string text;
    /// Its lines that are not blank, trimmed.
    std::vector<std::string> lines;
    /// Units of two versions are the same one only if their kinds are equal: a table's heading, or a line's key.
    std::string kind;
    /// A table's `name` line, if it has one.
    std::string name;
};

using Units = std::vector<Unit>;

std::string_view key_of(std::string_view line) {
    return trim(line.substr(0, line.find('=')));
}

/// A line goes with the blank lines above it.
Units split_into_lines(std::string_view text) {
    Units units;
    std::string blanks;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
        text.remove_prefix(line.size());
        blanks += line;
        if (const std::string_view content = trim(line); !content.empty()) {
            blanks += line.ends_with('\n') ? "" : "\n";
            units.push_back({std::exchange(blanks, ""), {std::string(content)}, std::string(key_of(content))});
        }
    }
    return units;
}

/// The name in a heading, as `place` in `[[place]] # a post`; empty for any other line.
std::string_view heading_of(std::string_view line) {
    const std::size_t start = line.find_first_not_of("[ \t");
    const bool is_heading = line.starts_with('[') && start != std::string_view::npos &&
                            std::string_view("0123456789+-.]").find(line[start]) == std::string_view::npos;
    return is_heading ? trim(line.substr(start, line.find(']') - start)) : "";
}

/// An entry of a list goes with its own subtables, as `[place.properties]` does with its `[[place]]`.
Units split_into_tables(std::string_view text) {
    Units tables(1);
    bool is_entry = false;
    for (const Unit& line : split_into_lines(text)) {
        const std::string& content = line.lines.front();
        const std::string_view heading = heading_of(content);
        if (!heading.empty() && !(is_entry && heading.starts_with(tables.back().kind + "."))) {
            tables.push_back({.kind = std::string(heading)});
            is_entry = content.starts_with("[[");
        }
        Unit& table = tables.back();
        table.text += line.text;
        table.lines.push_back(content);
        table.name = line.kind == "name" && table.name.empty() ? content : table.name;
    }
    return tables;
}

/// Which units of one version are which of the base's.
class Alignment {
public:
    Alignment(const Units& base, const Units& side)
        : base_(base), side_(side), in_side_(base.size(), unmatched), in_base_(side.size(), unmatched) {
        match_unique([](const Unit& unit) { return unit.lines; });
        match_unique([](const Unit& unit) { return std::pair(unit.kind, unit.name); });
        match_gaps();
    }

    [[nodiscard]] std::size_t in_side(std::size_t base) const { return in_side_[base]; }
    [[nodiscard]] std::size_t in_base(std::size_t side) const { return in_base_[side]; }

    /// The units that the version adds, by the place in the base of the unit that they follow, plus one.
    [[nodiscard]] std::map<std::size_t, std::vector<const Unit*>> additions() const {
        std::map<std::size_t, std::vector<const Unit*>> added;
        std::size_t anchor = 0;
        for (std::size_t index = 0; index < side_.size(); ++index) {
            in_base_[index] == unmatched ? added[anchor].push_back(&side_[index]) : void(anchor = in_base_[index] + 1);
        }
        return added;
    }

private:
    void match(std::size_t base, std::size_t side) {
        in_side_[base] = side;
        in_base_[side] = base;
    }

    /// Matches units whose key no other unit of either version has, wherever they have moved.
    template <class KeyOf>
    void match_unique(const KeyOf& key_for) {
        std::map<decltype(key_for(Unit())), std::array<std::vector<std::size_t>, 2>> places;
        for (const std::size_t version : {0U, 1U}) {
            const Units& units = version == 0 ? base_ : side_;
            for (std::size_t index = 0; index < units.size(); ++index) {
                places[key_for(units[index])][version].push_back(index);
            }
        }
        for (const auto& [key, both] : places) {
            if (both[0].size() == 1 && both[1].size() == 1 && in_side_[both[0][0]] == unmatched &&
                in_base_[both[1][0]] == unmatched) {
                match(both[0][0], both[1][0]);
            }
        }
    }

    /// Pairs each run of the base's units that are left with the run that follows the same unit in the version.
    void match_gaps() {
        for (std::size_t start = 0, end = 0; start < base_.size(); start = end + 1) {
            for (end = start; end < base_.size() && in_side_[end] == unmatched;) {
                ++end;
            }
            const std::size_t side_start = start == 0 ? 0 : in_side_[start - 1] + 1;
            std::size_t side_end = side_start;
            while (end > start && side_end < side_.size() && in_base_[side_end] == unmatched) {
                ++side_end;
            }
            match_runs(start, end, side_start, side_end);
        }
    }

    [[nodiscard]] std::size_t likeness(std::size_t base, std::size_t side) const {
        const Unit& one = base_[base];
        const Unit& other = side_[side];
        const auto shared = std::count_if(one.lines.begin(), one.lines.end(), [&other](const std::string& line) {
            return std::find(other.lines.begin(), other.lines.end(), line) != other.lines.end();
        });
        // Two tables that share little besides their heading are different entries, not one that was edited.
        const std::ptrdiff_t keys = std::max(std::ssize(one.lines), std::ssize(other.lines)) - 1;
        const bool is_renamed = !one.name.empty() && !other.name.empty() && one.name != other.name;
        const bool is_unrelated =
            is_renamed ? 2 * (shared - 1) <= keys - 1 : one.name.empty() && keys > 1 && shared <= 1;
        return one.kind == other.kind && !is_unrelated ? 1 + static_cast<std::size_t>(shared) : 0;
    }

    void match_runs(std::size_t start, std::size_t end, std::size_t side_start, std::size_t side_end) {
        constexpr std::size_t most_pairs = 10'000;
        for (; start < end && side_start < side_end && base_[start].lines == side_[side_start].lines; ++start) {
            match(start, side_start++);
        }
        while (start < end && side_start < side_end && base_[end - 1].lines == side_[side_end - 1].lines) {
            match(--end, --side_end);
        }
        // A pair must be more alike than either is to any other. A wrong guess would move an edit to another object,
        // while no guess at worst makes the merge fail.
        const bool is_in_step = end - start == side_end - side_start;
        const bool is_small = (end - start) * (side_end - side_start) <= most_pairs;
        for (std::size_t base = start; base < end && is_small; ++base) {
            for (std::size_t side = side_start; side < side_end && in_side_[base] == unmatched; ++side) {
                const std::size_t score =
                    likeness(base, side) + (is_in_step && base - start == side - side_start ? 1 : 0);
                bool is_best = likeness(base, side) > 0 && in_base_[side] == unmatched;
                for (std::size_t other = start; other < end && is_best; ++other) {
                    is_best = other == base || likeness(other, side) < score;
                }
                for (std::size_t other = side_start; other < side_end && is_best; ++other) {
                    is_best = other == side || likeness(base, other) < score;
                }
                if (is_best) {
                    match(base, side);
                }
            }
        }
    }

    const Units& base_;
    const Units& side_;
    std::vector<std::size_t> in_side_;
    std::vector<std::size_t> in_base_;
};

/// Merges a unit that both sides have changed in different ways.
using MergeUnit = std::optional<std::string> (*)(const Unit& base, const Unit& mine, const Unit& theirs);

std::optional<std::string> merge_units(const Units& base, const Units& mine, const Units& theirs,
                                       MergeUnit merge_both) {
    const Alignment my(base, mine);
    const Alignment their(base, theirs);
    auto my_additions = my.additions();
    const auto their_additions = their.additions();
    std::set<std::vector<std::string>> added_by_them;
    for (const auto& [anchor, units] : their_additions) {
        std::for_each(units.begin(), units.end(), [&](const Unit* unit) { added_by_them.insert(unit->lines); });
    }
    // What I have added goes after the nearest unit before it that they have kept.
    std::map<std::size_t, std::string> added_after;
    std::size_t anchor = 0;
    std::size_t my_anchor = 0;
    for (std::size_t index = 0; index <= base.size(); ++index) {
        if (index > 0) {
            const Unit& unit = base[index - 1];
            const std::size_t in_mine = my.in_side(index - 1);
            const std::size_t in_theirs = their.in_side(index - 1);
            anchor = in_theirs == unmatched ? anchor : in_theirs + 1;
            my_anchor = in_mine == unmatched ? my_anchor : index;
            // Gone from both, with something new in its place in mine: it may be one unit that both have changed.
            const bool is_unclear = in_mine == unmatched && in_theirs == unmatched &&
                                    my_additions.contains(my_anchor) &&
                                    !added_by_them.contains(my_additions[my_anchor].front()->lines);
            if (is_unclear ||
                (in_mine == unmatched && in_theirs != unmatched && theirs[in_theirs].lines != unit.lines) ||
                (in_theirs == unmatched && in_mine != unmatched && mine[in_mine].lines != unit.lines)) {
                return std::nullopt;
            }
        }
        for (const Unit* unit : my_additions.contains(index) ? my_additions[index] : std::vector<const Unit*>()) {
            added_after[anchor] += added_by_them.contains(unit->lines) ? "" : unit->text;
        }
    }
    std::string merged = added_after[0];
    for (std::size_t index = 0; index < theirs.size(); ++index) {
        const std::size_t in_base = their.in_base(index);
        const Unit& unit = theirs[index];
        if (in_base == unmatched) {
            merged += unit.text;
        } else if (my.in_side(in_base) != unmatched) {
            const Unit& own = mine[my.in_side(in_base)];
            const std::optional<std::string> text =
                own.lines == base[in_base].lines || own.lines == unit.lines ? unit.text
                : unit.lines == base[in_base].lines                         ? own.text
                                                                            : merge_both(base[in_base], own, unit);
            if (!text) {
                return std::nullopt;
            }
            merged += *text;
        }
        merged += added_after[index + 1];
    }
    return merged;
}

std::optional<std::string> merge_tables(const Unit& base, const Unit& mine, const Unit& theirs) {
    return merge_units(split_into_lines(base.text), split_into_lines(mine.text), split_into_lines(theirs.text),
                       [](const Unit&, const Unit&, const Unit&) { return std::optional<std::string>(); });
}

} // namespace

std::optional<std::string> merge_texts(std::string_view base, std::string_view mine, std::string_view theirs) {
    if (mine == base || mine == theirs || theirs == base) {
        return std::string(theirs == base ? mine : theirs);
    }
    return merge_units(split_into_tables(base), split_into_tables(mine), split_into_tables(theirs), merge_tables);
}

std::optional<Raster> merge_rasters(const Raster& base, const Raster& mine, const Raster& theirs) {
    if (mine == base || mine == theirs) {
        return theirs;
    }
    if (mine.size() != base.size() || theirs.size() != base.size()) {
        return std::nullopt;
    }
    std::vector<std::uint16_t> values(theirs.values().begin(), theirs.values().end());
    const std::size_t channels = base.channels();
    for (std::size_t first = 0; first < values.size(); first += channels) {
        const auto old = base.values().subspan(first, channels);
        const auto own = mine.values().subspan(first, channels);
        const auto other = std::span(values).subspan(first, channels);
        if (std::ranges::equal(own, old)) {
            continue;
        }
        if (!std::ranges::equal(other, old) && !std::ranges::equal(other, own)) {
            return std::nullopt;
        }
        std::ranges::copy(own, other.begin());
    }
    return Raster(base.kind(), base.size(), std::move(values));
}

} // namespace kiln::editing
