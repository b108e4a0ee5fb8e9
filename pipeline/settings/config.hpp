#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/glob_index.hpp"
#include "settings/plain_settings.hpp"

namespace kiln::pipeline {

struct Rule {
    std::vector<Glob> match;
    std::vector<Change> changes;
    std::size_t line = 0;
    bool has_image_settings = false;
    /// It has the settings of a set or a cube, and matches no path.
    bool by_name = false;
};

/// Many files' clips as one animation set.
struct SetRule {
    /// In the output folder, without `.kanim`.
    std::string name;
    std::vector<Glob> match;
    /// Its files are not also cooked each by itself.
    bool only = false;
    /// The number of the rule, which matches no path, that has its settings.
    std::size_t rule = 0;
};

/// Six images, or one panorama, as one cube texture.
struct CubeRule {
    /// In the output folder, without `.cube.ktex`.
    std::string name;
    /// A panorama, or images whose names tell their faces; or, in place of that, one for each face.
    std::vector<Glob> match;
    std::vector<Glob> faces;
    std::size_t rule = 0;
    /// Whether `match` must be one panorama.
    bool is_panorama = false;
};

/// What is applied on top of the rest of a kiln.toml, for one target.
struct Profile {
    std::vector<Change> general;
    std::vector<Rule> rules;
};

/// A kiln.toml and the flags. Paths here are relative to the file's folder.
struct Config {
    /// For messages; empty if there is no file.
    std::string file;
    GlobIndex exclude;
    /// Applied to every file in this order: `general`, the rules that match, `flags`. The chosen profile's own
    /// settings come before the first of its rules.
    std::vector<Change> general;
    std::vector<Rule> rules;
    std::vector<Change> flags;
    std::vector<SetRule> sets;
    std::vector<CubeRule> cubes;
    /// The patterns of `rules`.
    GlobIndex rule_patterns;
    /// From the name of a set, and of a cube, to the number of the rule that has its settings.
    std::map<std::string, std::size_t> set_rules;
    std::map<std::string, std::size_t> cube_rules;

    /// By name, as the file has them.
    std::map<std::string, Profile> profiles;
    /// The chosen profile's settings, and the number in `rules` from which its rules follow the file's.
    std::vector<Change> profile_general;
    std::size_t first_profile_rule = SIZE_MAX;

    /// Applies the built-in profile of that name, if there is one, and then the file's. It fails if neither exists.
    void choose_profile(const std::string& name);

    /// Their numbers, rising.
    [[nodiscard]] std::vector<std::size_t> rules_for(std::string_view path) const;
    [[nodiscard]] Settings settings_by(std::span<const std::size_t> rule_numbers) const;
    [[nodiscard]] Settings settings_for(std::string_view path) const { return settings_by(rules_for(path)); }
    /// The numbers of the patterns of `exclude` that match the path, or a folder above it.
    [[nodiscard]] std::vector<std::size_t> excludes_for(std::string_view path) const;
    /// Whether there are any such.
    [[nodiscard]] bool excludes(std::string_view path) const;
};

/// Reads a kiln.toml's content. Every mistake in it is an error in `diagnostics`, with its line.
[[nodiscard]] Config parse_config(std::string_view content, Diagnostics& diagnostics);

} // namespace kiln::pipeline
