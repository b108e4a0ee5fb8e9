#pragma once

#include <functional>

#include <toml++/toml.h>

#include "base/diagnostics.hpp"
#include "settings/setting_value.hpp"

namespace kiln::pipeline {

/// The keys that a table may have, each with what reads it.
using Keys = std::vector<std::pair<std::string_view, std::function<void(const toml::node&)>>>;

[[nodiscard]] SettingValue value_of(const toml::node& node);

/// Walks TOML tables. A BadValue that a key's reader throws becomes an error with that key's line.
class TableReader {
public:
    explicit TableReader(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

    void error(const toml::source_region& where, std::string message);
    /// In the order of the file, so that errors are too.
    void each_key(const toml::node& node, const std::function<void(std::string_view, const toml::node&)>& read);
    /// An unknown key is an error that names the nearest known one.
    void read_keys(const toml::node& table, const Keys& keys, std::initializer_list<std::string_view> required = {});
    static void each_table(const toml::node& node, const std::function<void(const toml::node&)>& read);

private:
    Diagnostics& diagnostics_;
};

} // namespace kiln::pipeline
