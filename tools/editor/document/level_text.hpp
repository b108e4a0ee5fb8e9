#pragma once

#include "editor/document/toml_text.hpp"
#include "level/fields.hpp"

namespace kiln::editing {

using pipeline::EntryId;
using pipeline::Section;
using pipeline::SourceLevel;

/// Edits a level's text entry by entry. Ids refer to the level as it was parsed, so change a list from its end to its
/// start.
class LevelText {
public:
    /// `level` must be the result of parsing `text`.
    LevelText(std::string text, SourceLevel level) : text_(std::move(text)), level_(std::move(level)) {}

    /// Writes each value in which `draft` differs. Entries past the ends of the level's lists are left for `add`.
    void change(SourceLevel& draft);
    /// Adds an entry of `draft` after the entry `after`, with only the values that differ from the defaults. A copy has
    /// all the keys of the entry that it follows, spelled as they are there.
    void add(SourceLevel& draft, EntryId id, std::optional<std::size_t> after, bool is_copy = false);
    void remove(EntryId id);

    [[nodiscard]] std::vector<Patch> finish() && { return std::move(text_).finish(); }

private:
    [[nodiscard]] Path path_of(EntryId id) const;
    void change_entry(SourceLevel& draft, EntryId id);
    void change_properties(const Path& entry, const pipeline::Field& was, const pipeline::Field& now);

    TomlText text_;
    SourceLevel level_;
};

} // namespace kiln::editing
