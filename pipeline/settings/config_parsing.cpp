// kiln.toml to a Config. The only file that knows toml++.

#include <algorithm>
#include <limits>
#include <set>

#include <toml++/toml.h>

#include "base/text.hpp"
#include "settings/config.hpp"

namespace kiln::pipeline {
namespace {

/// The keys that a table may have, each with what reads it.
using Keys = std::vector<std::pair<std::string_view, std::function<void(const toml::node&)>>>;

SettingValue value_of(const toml::node& node) {
    if (node.is_boolean()) {
        return node.value_or(false);
    }
    if (node.is_number()) {
        return node.is_integer() ? static_cast<double>(node.value_or(std::int64_t{0})) : node.value_or(0.0);
    }
    if (node.is_string()) {
        return node.value_or(std::string());
    }
    std::vector<std::string> texts;
    std::vector<double> numbers;
    const toml::array* array = node.as_array();
    for (std::size_t index = 0; array != nullptr && index < array->size(); ++index) {
        if (const toml::node& element = (*array)[index]; element.is_string()) {
            texts.push_back(element.value_or(std::string()));
        } else if (element.is_number()) {
            numbers.push_back(element.value_or(0.0));
        }
    }
    if (array != nullptr && texts.size() == array->size()) {
        return texts;
    }
    return array != nullptr && numbers.size() == array->size() ? SettingValue(numbers) : SettingValue();
}

float to_factor(const toml::node& node, double least = 0, double most = 1) {
    return static_cast<float>(to_number(value_of(node), least, most));
}

std::vector<double> to_color(const toml::node& node, std::size_t most_channels, double brightest) {
    const SettingValue value = value_of(node);
    const auto* numbers = std::get_if<std::vector<double>>(&value);
    if (numbers == nullptr || numbers->size() < 3 || numbers->size() > most_channels ||
        !std::all_of(numbers->begin(), numbers->end(),
                     [=](double number) { return number >= 0 && number <= brightest; })) {
        throw BadValue(fmt::format("must be [red, green, blue], each from 0 to {}", brightest));
    }
    return *numbers;
}

glm::vec3 to_rgb(const std::vector<double>& color) {
    return {color[0], color[1], color[2]};
}

std::int32_t to_frame(const toml::node& node) {
    using Range = std::numeric_limits<std::int32_t>;
    return static_cast<std::int32_t>(to_integer(value_of(node), Range::min(), Range::max()));
}

std::vector<Glob> to_path_globs(const toml::node& node) {
    std::vector<Glob> globs;
    for (const std::string& pattern : to_list(value_of(node))) {
        globs.push_back(Glob::for_paths(pattern));
    }
    return globs;
}

SourceProperty to_property(std::string_view name, const SettingValue& value) {
    SourceProperty property{.name = std::string(name)};
    if (const auto* text = std::get_if<std::string>(&value)) {
        property.text = *text;
    } else if (const auto* numbers = std::get_if<std::vector<double>>(&value)) {
        property.numbers = *numbers;
    } else if (const auto* number = std::get_if<double>(&value)) {
        property.numbers = {*number};
    } else if (const auto* flag = std::get_if<bool>(&value)) {
        property.numbers = {*flag ? 1.0 : 0.0};
    } else {
        throw BadValue("must be text, true or false, a number, or a list of numbers");
    }
    return property;
}

class ConfigReader {
public:
    explicit ConfigReader(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

    Config read(const toml::table& root) {
        Config config{.file = diagnostics_.file()};
        Keys keys = general_keys(config.general);
        keys.emplace_back("exclude", [&](const toml::node& node) { config.exclude = to_path_globs(node); });
        keys.emplace_back("rule", [&](const toml::node& node) {
            each_table(node, [&](const toml::node& table) { config.rules.push_back(read_rule(table)); });
        });
        read_keys(root, keys);
        return config;
    }

private:
    void error(const toml::source_region& where, std::string message) {
        diagnostics_.error(Code::Config, std::move(message), {.line = where.begin.line});
    }

    /// In the order of the file, so that errors are too.
    void each_key(const toml::node& node, const std::function<void(std::string_view, const toml::node&)>& read) {
        const toml::table* table = node.as_table();
        if (table == nullptr) {
            throw BadValue("must be a table, as in { key = value }");
        }
        std::vector<std::pair<const toml::key*, const toml::node*>> entries;
        for (const auto& [key, value] : *table) {
            entries.emplace_back(&key, &value);
        }
        std::sort(entries.begin(), entries.end(), [](const auto& left, const auto& right) {
            return left.first->source().begin < right.first->source().begin;
        });
        for (const auto& [key, value] : entries) {
            try {
                read(key->str(), *value);
            } catch (const BadValue& bad) {
                error(key->source(), fmt::format("'{}' {}", key->str(), bad.what()));
            }
        }
    }

    void read_keys(const toml::node& table, const Keys& keys, std::initializer_list<std::string_view> required = {}) {
        each_key(table, [&keys](std::string_view name, const toml::node& value) {
            std::vector<std::string_view> known;
            for (const auto& [key, read] : keys) {
                if (key == name) {
                    read(value);
                    return;
                }
                known.push_back(key);
            }
            if (name == "exclude") {
                throw BadValue("belongs at the top of the file, before the first [[rule]]");
            }
            throw BadValue(fmt::format("is an unknown key here; did you mean '{}'?", nearest(name, known)));
        });
        for (const std::string_view key : required) {
            if (!table.as_table()->contains(key)) {
                error(table.source(), fmt::format("this entry needs a '{}'", key));
            }
        }
    }

    static void each_table(const toml::node& node, const std::function<void(const toml::node&)>& read) {
        const toml::array* array = node.as_array();
        if (array == nullptr || !(array->empty() || array->is_array_of_tables())) {
            throw BadValue("must be a list of tables: write [[name]] with two brackets, or name = [{ ... }]");
        }
        std::for_each(array->begin(), array->end(), read);
    }

    /// What both the top of the file and a rule may set.
    Keys general_keys(std::vector<Change>& changes) {
        Keys keys;
        for (const PlainSetting& setting : plain_settings()) {
            keys.emplace_back(setting.name,
                              [&](const toml::node& node) { changes.push_back(change_of(setting, value_of(node))); });
        }
        for (const auto& entry : {std::make_pair("limits", &limit_change), std::make_pair("budget", &budget_change),
                                  std::make_pair("diagnostics", &severity_change)}) {
            keys.emplace_back(entry.first, [this, &changes, make = entry.second](const toml::node& table) {
                each_key(table, [&](std::string_view name, const toml::node& node) {
                    changes.push_back(make(name, value_of(node)));
                });
            });
        }
        return keys;
    }

    Rule read_rule(const toml::node& table) {
        Rule rule{.line = table.source().begin.line};
        Keys keys = general_keys(rule.changes);
        keys.emplace_back("match", [&](const toml::node& node) { rule.match = to_path_globs(node); });
        keys.emplace_back("clips", [&](const toml::node& node) {
            rule.changes.emplace_back([cuts = read_cuts(node)](Settings& settings) { settings.animation.cuts = cuts; });
        });
        keys.emplace_back("materials", [&](const toml::node& node) {
            each_table(node, [&](const toml::node& entry) {
                rule.changes.emplace_back([material = read_material(entry)](Settings& settings) {
                    settings.scene.materials.push_back(material);
                });
            });
        });
        read_keys(table, keys, {"match"});
        rule.has_image_settings =
            std::any_of(plain_settings().begin(), plain_settings().end(), [&](const PlainSetting& setting) {
                return is_for_images(setting) && table.as_table()->contains(setting.name);
            });
        return rule;
    }

    std::vector<ClipCut> read_cuts(const toml::node& list) {
        std::vector<ClipCut> cuts;
        std::set<std::string> names;
        each_table(list, [&](const toml::node& table) {
            ClipCut& cut = cuts.emplace_back();
            read_keys(table,
                      {{"name", [&](const toml::node& node) { cut.name = to_text(value_of(node)); }},
                       {"first", [&](const toml::node& node) { cut.first = to_frame(node); }},
                       {"last", [&](const toml::node& node) { cut.last = to_frame(node); }},
                       {"take", [&](const toml::node& node) { cut.take = to_text(value_of(node)); }}},
                      {"name"});
            if (cut.first && cut.last && *cut.first > *cut.last) {
                error(table.source(), fmt::format("clip '{}' has its first frame after its last", cut.name));
            }
            if (!names.insert(cut.name).second) {
                error(table.source(), fmt::format("there are two clips named '{}'; rename one", cut.name));
            }
        });
        return cuts;
    }

    MaterialRule read_material(const toml::node& table) {
        constexpr double brightest = 1e6;
        MaterialRule rule;
        Keys textures;
        for (std::size_t role = 0; role < texture_role_count; ++role) {
            textures.emplace_back(to_string(static_cast<TextureRole>(role)), [&rule, role](const toml::node& node) {
                rule.textures[role] = to_text(value_of(node));
            });
        }
        const auto read_base_color = [&](const toml::node& node) {
            const std::vector<double> color = to_color(node, 4, 1);
            rule.base_color = to_rgb(color);
            rule.opacity = color.size() == 4 ? static_cast<float>(color[3]) : rule.opacity;
        };
        const auto read_property = [&](std::string_view name, const toml::node& node) {
            rule.properties.push_back(to_property(name, value_of(node)));
        };
        read_keys(table,
                  {{"match", [&](const toml::node& node) { rule.match = to_name_globs(value_of(node)); }},
                   {"base_color", read_base_color},
                   {"opacity", [&](const toml::node& node) { rule.opacity = to_factor(node); }},
                   {"emissive", [&](const toml::node& node) { rule.emissive = to_rgb(to_color(node, 3, brightest)); }},
                   {"specular", [&](const toml::node& node) { rule.specular = to_rgb(to_color(node, 3, 1)); }},
                   {"metallic", [&](const toml::node& node) { rule.metallic = to_factor(node); }},
                   {"roughness", [&](const toml::node& node) { rule.roughness = to_factor(node); }},
                   {"normal_scale", [&](const toml::node& node) { rule.normal_scale = to_factor(node, -100, 100); }},
                   {"alpha", [&](const toml::node& node) { rule.alpha = to_alpha_mode(value_of(node)); }},
                   {"alpha_cutoff", [&](const toml::node& node) { rule.alpha_cutoff = to_factor(node); }},
                   {"two_sided", [&](const toml::node& node) { rule.two_sided = to_bool(value_of(node)); }},
                   {"textures", [&](const toml::node& node) { read_keys(node, textures); }},
                   {"properties", [&](const toml::node& node) { each_key(node, read_property); }}},
                  {"match"});
        return rule;
    }

    Diagnostics& diagnostics_;
};

} // namespace

Config parse_config(std::string_view content, Diagnostics& diagnostics) {
    std::string storage;
    const std::string text = to_utf8(decode_text(content, storage));
    try {
        return ConfigReader(diagnostics).read(toml::parse(text));
    } catch (const toml::parse_error& error) {
        diagnostics.error(Code::Config, fmt::format("this is not valid TOML: {}", error.description()),
                          {.line = error.source().begin.line});
        return {};
    }
}

} // namespace kiln::pipeline
