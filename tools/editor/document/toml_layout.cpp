#include "editor/document/toml_layout.hpp"

#include <algorithm>

#include "base/diagnostics.hpp"

namespace kiln::editing {

TomlLayout::TomlLayout(std::string_view text) : text_(text) {
    try {
        root_ = toml::parse(text);
    } catch (const toml::parse_error& error) {
        throw pipeline::Failure(pipeline::Code::Level,
                                fmt::format("the file is written in a way that this change would break ({}); make it "
                                            "in a text editor",
                                            error.description()),
                                {.line = error.source().begin.line});
    }
    for (std::size_t start = 0; start < text.size(); start = line_end(start)) {
        line_starts_.push_back(start);
    }
}

TomlLayout::Found TomlLayout::find(const Path& path) const {
    Found found{&root_};
    for (const auto& step : path) {
        const bool is_enclosed = found.is_enclosed || style_of(*found.node) == Style::Value;
        const toml::table* table = found.node->as_table();
        const toml::array* list = found.node->as_array();
        const auto* key = std::get_if<std::string>(&step);
        found = {};
        if (key != nullptr && table != nullptr && table->contains(*key)) {
            found = {table->get(*key), &table->find(*key)->first, is_enclosed};
        } else if (key == nullptr && list != nullptr) {
            found = {list->get(std::get<std::size_t>(step)), nullptr, is_enclosed};
        }
        if (found.node == nullptr) {
            break;
        }
    }
    return found;
}

std::vector<TomlLayout::Found> TomlLayout::children(const Found& parent) const {
    const bool is_enclosed = parent.is_enclosed || style_of(*parent.node) == Style::Value;
    std::vector<Found> found;
    if (const toml::table* table = parent.node->as_table()) {
        for (const auto& [key, value] : *table) {
            found.push_back({&value, &key, is_enclosed});
        }
    } else if (const toml::array* list = parent.node->as_array()) {
        for (const toml::node& entry : *list) {
            found.push_back({&entry, nullptr, is_enclosed});
        }
    }
    return found;
}

TomlLayout::Style TomlLayout::style_of(const toml::node& node) const {
    if (&node == &root_) {
        return Style::Headed;
    }
    // What is implied starts where the heading of its first part does.
    const auto starts_here = [&node](const toml::node& part) { return part.source().begin == node.source().begin; };
    if (const toml::array* list = node.as_array()) {
        return !list->empty() && starts_here(list->front()) ? Style::Implied : Style::Value;
    }
    const toml::table* table = node.as_table();
    const char first = text_[offset_of(node.source().begin)];
    if (table == nullptr || first == '{') {
        return Style::Value;
    }
    if (first != '[') {
        return Style::Dotted;
    }
    for (const auto& [key, value] : *table) {
        if (starts_here(value)) {
            return Style::Implied;
        }
    }
    return Style::Headed;
}

TomlLayout::Found TomlLayout::last_value(const Found& table) const {
    Found last;
    for (const Found& child : children(table)) {
        const Style style = style_of(*child.node);
        const Found value = style == Style::Value ? child : style == Style::Dotted ? last_value(child) : Found();
        if (value.node != nullptr && (last.node == nullptr || last.node->source().begin < value.node->source().begin)) {
            last = value;
        }
    }
    return last;
}

std::size_t TomlLayout::offset_of(const toml::source_position& position) const {
    if (position.line > line_starts_.size()) {
        return text_.size();
    }
    // Columns count characters.
    std::size_t offset = line_starts_[position.line - 1];
    for (std::size_t column = 1; column < position.column && offset < text_.size(); ++column) {
        do {
            ++offset;
        } while (offset < text_.size() && (static_cast<unsigned char>(text_[offset]) & 0xC0U) == 0x80U);
    }
    return offset;
}

std::size_t TomlLayout::start_of_keys(const Found& found) const {
    const std::size_t key = offset_of(found.key->source().begin);
    return found.is_enclosed ? text_.find_first_not_of(" \t", text_.find_last_of("{,", key) + 1) : line_start(key);
}

std::size_t TomlLayout::end_of_lines(const Found& found, bool own) const {
    const Style style = style_of(*found.node);
    if (style == Style::Value) {
        return line_end(end_of(found) - 1);
    }
    std::size_t end = found.node == &root_ ? 0 : line_end(begin_of(found));
    for (const Found& child : children(found)) {
        const Style inner = style_of(*child.node);
        if (!own || inner == Style::Value || inner == Style::Dotted) {
            end = std::max(end, end_of_lines(child, own));
        }
    }
    return end;
}

std::size_t TomlLayout::line_start(std::size_t offset) const {
    return offset == 0 ? 0 : text_.rfind('\n', offset - 1) + 1;
}

std::size_t TomlLayout::line_end(std::size_t offset) const {
    return std::min(text_.find('\n', offset), text_.size() - 1) + 1;
}

} // namespace kiln::editing
