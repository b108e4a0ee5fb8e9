#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace kiln::editing {

/// A replacement of part of a text, with the old text so that it can be undone.
struct Splice {
    std::size_t offset = 0;
    std::string removed;
    std::string inserted;
};

/// Splices of one text that are applied together. They are in rising order, and do not overlap.
using Patch = std::vector<Splice>;

void apply(const Patch& patch, std::string& text);
void revert(const Patch& patch, std::string& text);

/// The keys and list indices that lead from the top of a file to a value.
using Path = std::vector<std::variant<std::string, std::size_t>>;

[[nodiscard]] inline Path operator/(Path path, Path::value_type step) {
    path.push_back(std::move(step));
    return path;
}

/// Keys, and their values as they are written.
using Members = std::vector<std::pair<std::string, std::string>>;

[[nodiscard]] std::string toml_string(std::string_view text);
[[nodiscard]] std::string inline_table(const Members& members);

/// Edits TOML in UTF-8 and leaves all other text as it is, whether its tables have headings, braces or dotted keys.
///
/// Edits are gathered, so that many cost one reading of the text. A list's places may or may not count the edits that
/// came before, so change a list from its end to its start. A text that is not TOML, or stops being so, is a Failure.
class TomlText {
public:
    explicit TomlText(std::string text);
    ~TomlText();

    [[nodiscard]] bool has(const Path& path) const;
    /// A value as it is written; nothing for a table or list that has headings or dotted keys.
    [[nodiscard]] std::optional<std::string> written(const Path& path) const;

    /// Sets a key of a table. A table that is missing is added at the end of the file.
    void set(const Path& table, const std::string& key, const std::string& value);
    void rename(const Path& table, const std::string& key, const std::string& name);
    /// Removes a value, a table or a list's entry, if it exists. Comments on the lines above it stay.
    void erase(const Path& path);
    /// Adds a table to a list, after the entry `after`. Without that, the list must be empty or missing.
    void insert(const Path& list, std::optional<std::size_t> after, const Members& members);

    /// Ends the editing, and returns the patches that turn the original text into the edited one, in order.
    [[nodiscard]] std::vector<Patch> finish() &&;

private:
    class Editor;
    std::unique_ptr<Editor> editor_;
};

} // namespace kiln::editing
