// kiln.toml to a Config.

#include <algorithm>
#include <limits>
#include <set>

#include "base/cooked_names.hpp"
#include "base/text.hpp"
#include "kiln/names.hpp"
#include "settings/config.hpp"
#include "settings/table_reader.hpp"

namespace kiln::pipeline {
namespace {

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
        globs.emplace_back(Glob::for_paths(pattern)).line = node.source().begin.line;
    }
    return globs;
}

void set_lines(std::vector<Glob>& globs, std::size_t line) {
    for (Glob& glob : globs) {
        glob.line = line;
    }
}

std::vector<Glob> read_name_globs(const toml::node& node) {
    std::vector<Glob> globs = to_name_globs(value_of(node));
    set_lines(globs, node.source().begin.line);
    return globs;
}

glm::vec3 to_vector(const toml::node& node) {
    constexpr double largest = 1e6;
    const SettingValue value = value_of(node);
    const auto* numbers = std::get_if<std::vector<double>>(&value);
    if (numbers == nullptr || numbers->size() != 3 ||
        !std::all_of(numbers->begin(), numbers->end(), [](double number) { return std::abs(number) <= largest; })) {
        throw BadValue("must be [x, y, z]");
    }
    return to_rgb(*numbers);
}

bool names_one_file(const toml::node& rule) {
    const std::string match = rule.as_table()->at_path("match").value_or(std::string("*"));
    return match.find_first_of("*?") == std::string::npos && !match.ends_with('/');
}

RootMotion to_root_motion(const SettingValue& value) {
    if (const bool* flag = std::get_if<bool>(&value)) {
        return *flag ? RootMotion::Travel : RootMotion::Keep;
    }
    return to_enum<RootMotion>(value, {"keep", "travel", "turn"});
}

/// The name of a set or a cube, without its suffix.
std::string to_output_name(const toml::node& node, std::string_view suffix,
                           const std::map<std::string, std::size_t>& earlier) {
    std::string name = to_text(value_of(node));
    name.resize(name.size() - (name.ends_with(suffix) ? suffix.size() : 0));
    if (!is_plain_name(name) || name.starts_with('.') || name.find('\\') != std::string::npos) {
        throw BadValue("must be a path inside the output folder, as in heroes/moves");
    }
    if (earlier.contains(name)) {
        throw BadValue("is that of an earlier one; rename one");
    }
    return name;
}

class ConfigReader : TableReader {
public:
    using TableReader::TableReader;

    Config read(const toml::table& root, const std::string& file) {
        Config config{.file = file};
        Keys keys = general_keys(config.general);
        keys.emplace_back("exclude", [&](const toml::node& node) { config.exclude = GlobIndex(to_path_globs(node)); });
        keys.emplace_back("rule", [&](const toml::node& node) {
            each_table(node, [&](const toml::node& table) { config.rules.push_back(read_rule(table)); });
        });
        keys.emplace_back("set", [&](const toml::node& node) {
            each_table(node, [&](const toml::node& table) { read_set(table, config); });
        });
        keys.emplace_back("cube", [&](const toml::node& node) {
            each_table(node, [&](const toml::node& table) { read_cube(table, config); });
        });
        keys.emplace_back("profile", [&](const toml::node& tables) {
            each_key(tables, [&](std::string_view name, const toml::node& table) {
                config.profiles[std::string(name)] = read_profile(table);
            });
        });
        read_keys(root, keys);
        config.rule_patterns = GlobIndex(config.rules, &Rule::match);
        return config;
    }

private:
    /// What both the top of the file and a rule may set.
    Keys general_keys(std::vector<Change>& changes) {
        Keys keys;
        for (const PlainSetting& setting : plain_settings()) {
            keys.emplace_back(setting.name, [&](const toml::node& node) {
                changes.push_back(change_of(setting, value_of(node)));
                if (setting.name == "drop_nodes") {
                    changes.emplace_back([line = node.source().begin.line](Settings& settings) {
                        set_lines(settings.scene.drop_nodes, line);
                    });
                }
            });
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
        keys.emplace_back("copy", [&](const toml::node& node) {
            rule.changes.emplace_back([copy = to_bool(value_of(node))](Settings& settings) { settings.copy = copy; });
        });
        keys.emplace_back("clips", [&](const toml::node& node) {
            rule.changes.push_back(read_clips(node, true, names_one_file(table)));
        });
        keys.emplace_back("tags", [&](const toml::node& node) {
            each_table(node, [&](const toml::node& entry) {
                rule.changes.emplace_back(
                    [tag = read_tag(entry)](Settings& settings) { settings.scene.tags.push_back(tag); });
            });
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

    Profile read_profile(const toml::node& table) {
        Profile profile;
        Keys keys = general_keys(profile.general);
        keys.emplace_back("rule", [&](const toml::node& node) {
            each_table(node, [&](const toml::node& rule) { profile.rules.push_back(read_rule(rule)); });
        });
        read_keys(table, keys);
        return profile;
    }

    /// Those of the general keys that are named, and the gates.
    Keys keys_among(std::set<std::string_view> names, std::vector<Change>& changes) {
        Keys keys = general_keys(changes);
        names.insert({"limits", "budget", "diagnostics"});
        std::erase_if(keys, [&names](const auto& key) { return !names.contains(key.first); });
        return keys;
    }

    void read_cube(const toml::node& table, Config& config) {
        CubeRule cube{.rule = config.rules.size()};
        Rule rule{.line = table.source().begin.line, .by_name = true};
        Keys keys = keys_among({"format", "hdr_format", "mips", "max_size", "rdo", "effort"}, rule.changes);
        keys.emplace_back("prefilter", [&](const toml::node& node) {
            rule.changes.emplace_back(
                [is_on = to_bool(value_of(node))](Settings& settings) { settings.texture.prefilter = is_on; });
        });
        keys.emplace_back("rotation", [&](const toml::node& node) {
            rule.changes.emplace_back(
                [degrees = to_factor(node, -360, 360)](Settings& settings) { settings.texture.rotation = degrees; });
        });
        keys.emplace_back("panorama", [&](const toml::node& node) {
            cube.match = to_path_globs(node);
            cube.is_panorama = true;
            if (cube.match.size() != 1 || table.as_table()->contains("match") || table.as_table()->contains("faces")) {
                throw BadValue("must be one image, in place of 'match' or 'faces'");
            }
        });
        keys.emplace_back(
            "name", [&](const toml::node& node) { cube.name = to_output_name(node, cube_suffix, config.cube_rules); });
        keys.emplace_back("match", [&](const toml::node& node) { cube.match = to_path_globs(node); });
        keys.emplace_back("faces", [&](const toml::node& node) {
            cube.faces = to_path_globs(node);
            if (cube.faces.size() != 6 || table.as_table()->contains("match")) {
                throw BadValue("must be six images, for +X, -X, +Y, -Y, +Z and -Z, in place of 'match'");
            }
        });
        const auto has = [&table](std::string_view key) { return table.as_table()->contains(key); };
        read_keys(table, keys, {"name", has("faces") ? "faces" : has("panorama") ? "panorama" : "match"});
        config.cube_rules.emplace(cube.name, cube.rule);
        config.cubes.push_back(std::move(cube));
        config.rules.push_back(std::move(rule));
    }

    void read_set(const toml::node& table, Config& config) {
        SetRule set{.rule = config.rules.size()};
        Rule rule{.line = table.source().begin.line, .by_name = true};
        Keys keys = keys_among({"tolerance", "reach", "curve_tolerance", "retarget_to", "joint_map"}, rule.changes);
        keys.emplace_back(
            "name", [&](const toml::node& node) { set.name = to_output_name(node, set_suffix, config.set_rules); });
        keys.emplace_back("match", [&](const toml::node& node) { set.match = to_path_globs(node); });
        keys.emplace_back("only", [&](const toml::node& node) { set.only = to_bool(value_of(node)); });
        keys.emplace_back("clips",
                          [&](const toml::node& node) { rule.changes.push_back(read_clips(node, false, true)); });
        read_keys(table, keys, {"name", "match"});
        config.set_rules.emplace(set.name, set.rule);
        config.sets.push_back(std::move(set));
        config.rules.push_back(std::move(rule));
    }

    Keys mark_keys(ClipMarks& marks) {
        const auto read_event = [this, &marks](const toml::node& table) {
            ClipEventRule& event = marks.events.emplace_back();
            read_keys(table,
                      {{"name", [&](const toml::node& node) { event.name = to_text(value_of(node)); }},
                       {"frame", [&](const toml::node& node) { event.frame = to_number(value_of(node), -1e9, 1e9); }}},
                      {"name", "frame"});
        };
        return {
            {"loop", [&marks](const toml::node& node) { marks.loop = to_bool(value_of(node)); }},
            {"events", [read_event](const toml::node& node) { each_table(node, read_event); }},
            {"root_motion", [&marks](const toml::node& node) { marks.root_motion = to_root_motion(value_of(node)); }},
            {"root", [&marks](const toml::node& node) { marks.root = to_text(value_of(node)); }}};
    }

    ClipCut read_cut(const toml::node& table) {
        ClipCut cut;
        Keys keys = mark_keys(cut.marks);
        keys.insert(keys.end(), {{"name", [&](const toml::node& node) { cut.name = to_text(value_of(node)); }},
                                 {"first", [&](const toml::node& node) { cut.first = to_frame(node); }},
                                 {"last", [&](const toml::node& node) { cut.last = to_frame(node); }},
                                 {"take", [&](const toml::node& node) { cut.take = to_text(value_of(node)); }}});
        read_keys(table, keys, {"name"});
        if (cut.first && cut.last && *cut.first > *cut.last) {
            error(table.source(), fmt::format("clip '{}' has its first frame after its last", cut.name));
        }
        return cut;
    }

    ClipEdit read_edit(const toml::node& table) {
        ClipEdit edit;
        Keys keys = mark_keys(edit.marks);
        keys.insert(keys.end(), {{"match", [&](const toml::node& node) { edit.match = read_name_globs(node); }},
                                 {"rename", [&](const toml::node& node) { edit.rename = to_text(value_of(node)); }},
                                 {"drop", [&](const toml::node& node) { edit.drop = to_bool(value_of(node)); }}});
        read_keys(table, keys, {"match"});
        return edit;
    }

    /// Cuts replace those of earlier rules, and edits follow theirs.
    Change read_clips(const toml::node& list, bool may_cut, bool must_match) {
        std::vector<ClipCut> cuts;
        std::vector<ClipEdit> edits;
        std::set<std::string> names;
        each_table(list, [&](const toml::node& table) {
            if (!may_cut || table.as_table()->contains("match")) {
                edits.emplace_back(read_edit(table)).must_match = must_match;
            } else if (!names.insert(cuts.emplace_back(read_cut(table)).name).second) {
                error(table.source(), fmt::format("there are two clips named '{}'; rename one", cuts.back().name));
            }
        });
        return [cuts, edits](Settings& settings) {
            AnimationSettings& animation = settings.animation;
            animation.cuts = cuts.empty() && !edits.empty() ? animation.cuts : cuts;
            animation.edits.insert(animation.edits.end(), edits.begin(), edits.end());
        };
    }

    TagRule read_tag(const toml::node& table) {
        TagRule tag;
        read_keys(table,
                  {{"name", [&](const toml::node& node) { tag.name = to_text(value_of(node)); }},
                   {"joint", [&](const toml::node& node) { tag.joint = to_text(value_of(node)); }},
                   {"offset", [&](const toml::node& node) { tag.offset = to_vector(node); }},
                   {"rotation", [&](const toml::node& node) { tag.rotation = to_vector(node); }}},
                  {"name", "joint"});
        return tag;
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
        for (std::size_t role = 0; role < extension_role_count; ++role) {
            textures.emplace_back(format::extension_textures[role].name, [&rule, role](const toml::node& node) {
                rule.extension_textures[role] = to_text(value_of(node));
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
        Keys keys = {
            {"match", [&](const toml::node& node) { rule.match = read_name_globs(node); }},
            {"base_color", read_base_color},
            {"occlusion_strength", [&](const toml::node& node) { rule.occlusion_strength = to_factor(node); }},
            {"unlit", [&](const toml::node& node) { rule.unlit = to_bool(value_of(node)); }},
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
            {"properties", [&](const toml::node& node) { each_key(node, read_property); }}};
        for (std::size_t index = 0; index < format::extension_numbers.size(); ++index) {
            const auto& field = format::extension_numbers[index];
            keys.emplace_back(field.name, [&rule, &field, index](const toml::node& node) {
                rule.extension_numbers[index] = to_factor(node, field.least, field.most);
            });
        }
        for (std::size_t index = 0; index < format::extension_colors.size(); ++index) {
            const auto& field = format::extension_colors[index];
            keys.emplace_back(field.name, [&rule, &field, index](const toml::node& node) {
                rule.extension_colors[index] = to_rgb(to_color(node, 3, field.most));
            });
        }
        read_keys(table, keys, {"match"});
        return rule;
    }
};

} // namespace

Config parse_config(std::string_view content, Diagnostics& diagnostics) {
    return ConfigReader(diagnostics, Code::Config)
        .read(parse_toml(content, Code::Config, diagnostics), diagnostics.file());
}

} // namespace kiln::pipeline
