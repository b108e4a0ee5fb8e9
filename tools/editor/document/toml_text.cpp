#include "editor/document/toml_text.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "editor/document/toml_layout.hpp"

namespace kiln::editing {
namespace {

using Found = TomlLayout::Found;
using Style = TomlLayout::Style;

std::string toml_key(std::string_view key) {
    constexpr std::string_view bare = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
    return !key.empty() && key.find_first_not_of(bare) == std::string_view::npos ? std::string(key) : toml_string(key);
}

std::string heading_of(const Path& path) {
    std::string heading;
    for (const auto& step : path) {
        if (const auto* key = std::get_if<std::string>(&step)) {
            heading.append(heading.empty() ? "" : ".").append(toml_key(*key));
        }
    }
    return heading;
}

Path parent_of(const Path& path) {
    return {path.begin(), path.end() - 1};
}

bool is_blank(std::string_view text) {
    return text.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

void splice(const Patch& patch, std::string& text, bool forwards) {
    std::string result;
    std::size_t read = 0;
    for (const Splice& one : patch) {
        // Offsets are those of the text before the patch.
        const std::size_t kept = one.offset - (forwards ? read : result.size());
        result.append(text, read, kept).append(forwards ? one.inserted : one.removed);
        read += kept + (forwards ? one.removed : one.inserted).size();
    }
    text = std::move(result.append(text, read));
}

} // namespace

class TomlText::Editor {
public:
    explicit Editor(std::string text)
        : text_(std::move(text)), layout_(text_), break_(text_.find("\r\n") == std::string::npos ? "\n" : "\r\n") {}

    [[nodiscard]] bool has(const Path& path) const { return layout_.find(path).node != nullptr; }

    [[nodiscard]] std::optional<std::string> written(const Path& path) const {
        const Found found = layout_.find(path);
        if (found.node == nullptr || layout_.style_of(*found.node) != Style::Value) {
            return std::nullopt;
        }
        return between(layout_.begin_of(found), layout_.end_of(found));
    }

    void set(const Path& path, const std::string& key, const std::string& value) {
        if (const Found old = layout_.find(path / key); old.node != nullptr) {
            replace_value(old, value);
            return;
        }
        const std::string pair = fmt::format("{} = {}", toml_key(key), value);
        const Found table = layout_.find(path);
        const Style style = table.node != nullptr ? layout_.style_of(*table.node) : Style::Implied;
        if (style == Style::Implied) {
            add_lines(text_.size(), fmt::format("{0}[{1}]{2}{3}{2}", gap_at_end(), heading_of(path), break_, pair));
            flush();
        } else if (const Found last = layout_.last_value(table); last.node != nullptr) {
            const std::string line = prefix_in(table) + pair;
            last.is_enclosed ? add(layout_.end_of(last), ", " + line)
                             : add_lines(layout_.end_of_lines(last, true), line + break_);
        } else if (style == Style::Value) {
            replace(layout_.begin_of(table), layout_.end_of(table), inline_table({{key, value}}));
            flush();
        } else {
            add_lines(path.empty() ? end_of_opening_comment() : layout_.end_of_lines(table, true), pair + break_);
        }
    }

    void rename(const Path& path, const std::string& key, const std::string& name) {
        erase_members();
        flush();
        const Found found = layout_.find(path / key);
        const std::size_t begin = layout_.offset_of(found.key->source().begin);
        const std::string old = between(begin, layout_.offset_of(found.key->source().end));
        replace(begin, begin + old.size(), toml_key(name));
        rename_before(found, old, toml_key(name), layout_.style_of(*found.node) == Style::Dotted);
        flush();
    }

    void erase(const Path& path) {
        if (const Found found = layout_.find(path); found.is_enclosed && found.key != nullptr) {
            unwanted_members_.push_back(path);
            return;
        }
        // Their paths may lead through a list that this shortens.
        if (std::holds_alternative<std::size_t>(path.back())) {
            erase_members();
        }
        erase_lines(layout_.find(path));
    }

    void insert(const Path& path, std::optional<std::size_t> after, const Members& members) {
        erase_members();
        const Found list = layout_.find(path);
        const Found owner = layout_.find(parent_of(path));
        if (list.node == nullptr && (owner.is_enclosed || layout_.style_of(*owner.node) == Style::Value)) {
            set(parent_of(path), std::get<std::string>(path.back()), fmt::format("[{}]", inline_table(members)));
        } else if (list.node == nullptr || layout_.style_of(*list.node) != Style::Value) {
            std::string lines = fmt::format("{}[[{}]]{}", after ? break_ : gap_at_end(), heading_of(path), break_);
            for (const auto& [key, value] : members) {
                lines += fmt::format("{} = {}{}", toml_key(key), value, break_);
            }
            add_lines(after ? layout_.end_of_lines(layout_.find(path / *after), false) : text_.size(), lines);
        } else if (after) {
            insert_after(layout_.find(path / *after), inline_table(members));
        } else {
            add(layout_.begin_of(list) + 1, inline_table(members));
        }
        if (!after) {
            flush();
        }
    }

    std::vector<Patch> finish() && {
        erase_members();
        close_patch();
        return std::move(patches_);
    }

private:
    [[nodiscard]] std::string between(std::size_t begin, std::size_t end) const {
        return text_.substr(begin, end - begin);
    }

    void replace(std::size_t begin, std::size_t end, std::string with) {
        waiting_.push_back({begin, between(begin, end), std::move(with)});
    }
    void add(std::size_t offset, std::string more) { replace(offset, offset, std::move(more)); }

    /// At the start of a line, or at the end of a last line that has no break.
    void add_lines(std::size_t offset, const std::string& lines) {
        const bool is_open = offset > 0 && text_[offset - 1] != '\n';
        add(offset, is_open ? break_ + lines.substr(0, lines.size() - break_.size()) : lines);
    }

    [[nodiscard]] std::string gap_at_end() const {
        return text_.empty() || is_blank(text_.substr(layout_.line_start(text_.size() - 1))) ? "" : break_;
    }

    /// Comments that touch the first heading are about that.
    [[nodiscard]] std::size_t end_of_opening_comment() const {
        std::size_t end = 0;
        while (end < text_.size() && text_[end] == '#') {
            end = layout_.line_end(end);
        }
        return end < text_.size() && text_[end] == '[' ? 0 : end;
    }

    /// What comes before a key of that table on its line: blanks, and the keys of any dotted tables that it is in.
    [[nodiscard]] std::string prefix_in(const Found& table) const {
        const std::vector<Found> children = layout_.children(table);
        const Found& sibling = *std::find_if(children.begin(), children.end(), [this](const Found& child) {
            const Style style = layout_.style_of(*child.node);
            return style == Style::Value || style == Style::Dotted;
        });
        return between(layout_.start_of_keys(sibling), layout_.offset_of(sibling.key->source().begin));
    }

    /// After the comma that follows, or else `end` itself.
    [[nodiscard]] std::size_t past_comma(std::size_t end) const {
        const std::size_t next = text_.find_first_not_of(" \t", end);
        return text_[next] == ',' ? next + 1 : end;
    }

    /// Whether a list's entry has nothing beside it but its comma and a comment.
    [[nodiscard]] bool has_own_lines(const Found& entry) const {
        const std::size_t begin = layout_.begin_of(entry);
        const char next = text_[text_.find_first_not_of(" \t", past_comma(layout_.end_of(entry)))];
        return is_blank(between(layout_.line_start(begin), begin)) && (next == '#' || next == '\r' || next == '\n');
    }

    void insert_after(const Found& entry, const std::string& table) {
        const std::size_t begin = layout_.begin_of(entry);
        const std::size_t end = layout_.end_of(entry);
        if (!has_own_lines(entry)) {
            add(end, ", " + table);
            return;
        }
        if (past_comma(end) == end && comma_added_ != end) {
            add(end, ",");
            comma_added_ = end;
        }
        add(layout_.line_end(end), fmt::format("{}{},{}", between(layout_.line_start(begin), begin), table, break_));
    }

    /// In the headings of all that is in a table, and with `is_dotted` also in the keys of its values.
    void rename_before(const Found& table, const std::string& old, const std::string& name, bool is_dotted) {
        for (const Found& child :
             layout_.style_of(*table.node) == Style::Value ? std::vector<Found>() : layout_.children(table)) {
            const Style style = layout_.style_of(*child.node);
            if (style == Style::Headed || (style == Style::Value && is_dotted)) {
                const std::size_t start = layout_.start_of_keys(child);
                const std::size_t at = between(start, layout_.offset_of(child.key->source().begin)).rfind(old + '.');
                if (at != std::string::npos) {
                    replace(start + at, start + at + old.size(), name);
                }
            }
            rename_before(child, old, name, is_dotted && style == Style::Dotted);
        }
    }

    /// With a comma: the one after it, or else the one before.
    [[nodiscard]] std::pair<std::size_t, std::size_t> span_of_member(const Found& value) const {
        const std::size_t begin = layout_.start_of_keys(value);
        const std::size_t end = layout_.end_of(value);
        const std::size_t before = text_.find_last_not_of(" \t", begin - 1);
        return past_comma(end) != end ? std::pair(begin, text_.find_first_not_of(" \t", past_comma(end)))
                                      : std::pair(text_[before] == ',' ? before : before + 1, end);
    }

    /// Which comma goes with a member depends on what else is left between its braces, so neighbours take turns.
    void erase_members() {
        while (!unwanted_members_.empty()) {
            flush();
            std::erase_if(unwanted_members_, [this](const Path& path) { return !has(path); });
            std::set<std::pair<std::size_t, std::size_t>> spans;
            for (const Path& path : unwanted_members_) {
                const Found left = layout_.find(path);
                spans.insert(
                    span_of_member(layout_.style_of(*left.node) == Style::Value ? left : layout_.last_value(left)));
            }
            for (const auto& [begin, end] : spans) {
                if (waiting_.empty() || begin > waiting_.back().offset + waiting_.back().removed.size()) {
                    replace(begin, end, "");
                }
            }
        }
    }

    /// A list over several lines is changed entry by entry if it stays as long, so that its comments stay.
    void replace_value(const Found& old, const std::string& value) {
        const std::string line = "new = " + value;
        const std::vector<Found> entries =
            old.node->is_array() && old.node->source().begin.line != old.node->source().end.line ? layout_.children(old)
                                                                                                 : std::vector<Found>();
        if (!entries.empty()) {
            const TomlLayout other(line);
            if (const std::vector<Found> wanted = other.children(other.find({"new"}));
                wanted.size() == entries.size()) {
                for (std::size_t index = 0; index < entries.size(); ++index) {
                    const std::size_t begin = other.begin_of(wanted[index]);
                    replace(layout_.begin_of(entries[index]), layout_.end_of(entries[index]),
                            line.substr(begin, other.end_of(wanted[index]) - begin));
                }
                return;
            }
        }
        replace(layout_.begin_of(old), layout_.end_of(old), value);
    }

    void erase_lines(const Found& found) {
        if (found.node == nullptr) {
            return;
        }
        const Style style = layout_.style_of(*found.node);
        const std::size_t begin = layout_.line_start(layout_.begin_of(found));
        if (found.is_enclosed && !has_own_lines(found)) {
            replace(layout_.begin_of(found), text_.find_first_not_of(" \t", past_comma(layout_.end_of(found))), "");
        } else if (style == Style::Value) {
            replace(begin, layout_.end_of_lines(found, true), "");
        } else if (style == Style::Headed) {
            // With the blank line that sets it off.
            const std::size_t above = begin == 0 ? 0 : layout_.line_start(begin - 1);
            replace(is_blank(between(above, begin)) ? above : begin, layout_.end_of_lines(found, true), "");
        }
        for (const Found& child : style == Style::Value ? std::vector<Found>() : layout_.children(found)) {
            erase_lines(child);
        }
    }

    /// Orders what waits, and leaves out what is within a part that goes as a whole.
    void close_patch() {
        std::multimap<std::pair<std::size_t, bool>, Splice> ordered;
        for (Splice& one : std::exchange(waiting_, {})) {
            ordered.emplace(std::pair(one.offset, !one.removed.empty()), std::move(one));
        }
        Patch patch;
        for (auto& [place, one] : ordered) {
            if (patch.empty() || one.offset >= patch.back().offset + patch.back().removed.size()) {
                patch.push_back(std::move(one));
            }
        }
        if (!patch.empty()) {
            editing::apply(patches_.emplace_back(std::move(patch)), text_);
        }
        comma_added_ = 0;
    }

    void flush() {
        if (!waiting_.empty()) {
            close_patch();
            layout_ = TomlLayout(text_);
        }
    }

    std::string text_;
    TomlLayout layout_;
    std::string break_;
    Patch waiting_;
    /// Keys between braces that wait to be erased.
    std::vector<Path> unwanted_members_;
    std::size_t comma_added_ = 0;
    std::vector<Patch> patches_;
};

void apply(const Patch& patch, std::string& text) {
    splice(patch, text, true);
}

void revert(const Patch& patch, std::string& text) {
    splice(patch, text, false);
}

std::string toml_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        if (code < ' ' || code == 0x7F) {
            quoted += fmt::format("\\u{:04X}", code);
        } else {
            quoted.append(letter == '"' || letter == '\\' ? 1 : 0, '\\').push_back(letter);
        }
    }
    return quoted + '"';
}

std::string inline_table(const Members& members) {
    std::string text;
    for (const auto& [key, value] : members) {
        text += fmt::format("{} {} = {}", text.empty() ? "{" : ",", toml_key(key), value);
    }
    return text.empty() ? "{}" : text + " }";
}

TomlText::TomlText(std::string text) : editor_(std::make_unique<Editor>(std::move(text))) {}
TomlText::~TomlText() = default;

bool TomlText::has(const Path& path) const {
    return editor_->has(path);
}

std::optional<std::string> TomlText::written(const Path& path) const {
    return editor_->written(path);
}

void TomlText::set(const Path& table, const std::string& key, const std::string& value) {
    editor_->set(table, key, value);
}

void TomlText::rename(const Path& table, const std::string& key, const std::string& name) {
    editor_->rename(table, key, name);
}

void TomlText::erase(const Path& path) {
    editor_->erase(path);
}

void TomlText::insert(const Path& list, std::optional<std::size_t> after, const Members& members) {
    editor_->insert(list, after, members);
}

std::vector<Patch> TomlText::finish() && {
    return std::move(*editor_).finish();
}

} // namespace kiln::editing
