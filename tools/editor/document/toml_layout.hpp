#pragma once

#include "settings/toml.hpp"

#include "editor/document/toml_text.hpp"

namespace kiln::editing {

/// Where the parts of a TOML text are, in bytes. The text must outlive it.
class TomlLayout {
public:
    enum class Style {
        /// A number, a string or the like, or a list or a table in its brackets.
        Value,
        /// A table under its own heading, or the top of the file.
        Headed,
        /// A table or a list that has no text of its own, and is implied by the headings of its members.
        Implied,
        Dotted,
    };

    struct Found {
        /// Null if it is not there.
        const toml::node* node = nullptr;
        /// Null for a list's entry.
        const toml::key* key = nullptr;
        /// Whether it is within brackets or braces.
        bool is_enclosed = false;
    };

    explicit TomlLayout(std::string_view text);

    [[nodiscard]] Found find(const Path& path) const;
    [[nodiscard]] std::vector<Found> children(const Found& parent) const;
    [[nodiscard]] Style style_of(const toml::node& node) const;
    /// Returns the last value under a table's own heading or dotted keys.
    [[nodiscard]] Found last_value(const Found& table) const;

    [[nodiscard]] std::size_t offset_of(const toml::source_position& position) const;
    [[nodiscard]] std::size_t begin_of(const Found& found) const { return offset_of(found.node->source().begin); }
    [[nodiscard]] std::size_t end_of(const Found& value) const { return offset_of(value.node->source().end); }
    /// Where a value's keys start: at the start of the line, or in braces at the first of them.
    [[nodiscard]] std::size_t start_of_keys(const Found& found) const;
    /// Returns the offset after the last line that holds any part of it. With `own`, members that have their own
    /// headings do not count.
    [[nodiscard]] std::size_t end_of_lines(const Found& found, bool own) const;

    [[nodiscard]] std::size_t line_start(std::size_t offset) const;
    /// Returns the offset after the line break of the line that holds `offset`.
    [[nodiscard]] std::size_t line_end(std::size_t offset) const;

private:
    std::string_view text_;
    toml::table root_;
    std::vector<std::size_t> line_starts_;
};

} // namespace kiln::editing
