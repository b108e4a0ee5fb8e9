#pragma once

#include <functional>

#include "base/diagnostics.hpp"
#include "settings/setting_value.hpp"
#include "settings/toml.hpp"
#include "source/source_material.hpp"

namespace kiln::pipeline {

/// The keys that a table may have, each with what reads it.
using Keys = std::vector<std::pair<std::string_view, std::function<void(const toml::node&)>>>;

/// Parses a text file in any encoding. If it is not TOML, that is an error with its line, and the table is empty.
[[nodiscard]] toml::table parse_toml(std::string_view content, Code code, Diagnostics& diagnostics);

[[nodiscard]] SettingValue value_of(const toml::node& node);
[[nodiscard]] SourceProperty to_property(std::string_view name, const SettingValue& value);

/// Walks TOML tables. A BadValue that a key's reader throws becomes an error with that key's line.
class TableReader {
public:
    TableReader(Diagnostics& diagnostics, Code code) : diagnostics_(diagnostics), code_(code) {}

    void error(const toml::source_region& where, std::string message);
    /// Calls `read` with each key of a table, in the order of the file, so that errors come in that order too.
    void each_key(const toml::node& node, const std::function<void(std::string_view, const toml::node&)>& read);
    /// An unknown key is an error that names the nearest known one.
    void read_keys(const toml::node& table, const Keys& keys, std::initializer_list<std::string_view> required = {});
    void require_key(const toml::node& table, std::string_view key);
    static void each_table(const toml::node& node, const std::function<void(const toml::node&)>& read);

private:
    Diagnostics& diagnostics_;
    Code code_;
};

} // namespace kiln::pipeline
