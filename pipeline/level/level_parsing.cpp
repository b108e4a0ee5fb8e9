// A level file to a SourceLevel.

#include <algorithm>
#include <unordered_map>

#include "base/text.hpp"
#include "level/field_reading.hpp"

namespace kiln::pipeline {
namespace {

/// A list's entries by their names.
class Names {
public:
    explicit Names(std::string_view kind) : kind_(kind) {}

    /// Returns false if an earlier one has it.
    bool add(const std::string& name, std::size_t index) {
        return name.empty() || numbers_.emplace(name, index).second;
    }

    void find(NamedReference& mention, Diagnostics& diagnostics) const {
        // Later errors are not shown, and a hint takes time.
        constexpr std::size_t most_hints = 20;
        if (const auto found = numbers_.find(mention.text); found != numbers_.end()) {
            mention.entry = found->second;
        } else if (!mention.text.empty()) {
            std::vector<std::string_view> known;
            if (diagnostics.all().size() < most_hints) {
                std::transform(numbers_.begin(), numbers_.end(), std::back_inserter(known),
                               [](const auto& entry) { return std::string_view(entry.first); });
                std::sort(known.begin(), known.end());
            }
            diagnostics.error(
                Code::Level,
                fmt::format(
                    "there is no {} named '{}'; {}", kind_, excerpt(mention.text),
                    known.empty() ? "add one" : fmt::format("did you mean '{}'?", nearest(mention.text, known))),
                {.line = mention.line});
        }
    }

private:
    std::string_view kind_;
    std::unordered_map<std::string, std::size_t> numbers_;
};

class LevelReader : TableReader {
public:
    explicit LevelReader(Diagnostics& diagnostics) : TableReader(diagnostics, Code::Level), diagnostics_(diagnostics) {}

    SourceLevel read(const toml::table& root) && {
        const auto single = [this](Section section) {
            return Keys::value_type(table_name(section),
                                    [this, section](const toml::node& node) { read_entry(node, {section}); });
        };
        read_entry(root, {},
                   {{table_name(Section::Object), [this](const toml::node& node) { read_objects(node); }},
                    list(Section::Placement, level_.placements),
                    list(Section::Light, level_.lights),
                    list(Section::Room, level_.rooms),
                    list(Section::Portal, level_.portals),
                    {table_name(Section::Emitter),
                     [this](const toml::node& node) {
                         each_table(node, [this](const toml::node& table) { read_emitter(table); });
                     }},
                    {table_name(Section::Terrain), [this](const toml::node& node) { read_terrain(node); }},
                    single(Section::Sun),
                    single(Section::Sky),
                    single(Section::Fog),
                    {table_name(Section::Camera), [this](const toml::node& node) {
                         level_.camera.emplace();
                         read_entry(node, {Section::Camera});
                         check(diagnostics_.failed() || level_.camera->position != level_.camera->target,
                               node.source().begin.line, "the camera's target is its position; move one");
                     }}});
        for (const auto& [section, line] :
             {std::pair(Section::Sun, &level_.sun_line), {Section::Fog, &level_.fog_line}}) {
            const toml::node* table = root.get(table_name(section));
            *line = table != nullptr ? table->source().begin.line : 0;
        }
        join_placements();
        join_rooms();
        return std::move(level_);
    }

private:
    void check(bool holds, std::size_t line, std::string_view message) {
        if (!holds) {
            diagnostics_.error(Code::Level, std::string(message), {.line = line});
        }
    }

    void read_entry(const toml::node& table, EntryId id, Keys keys = {}) {
        const std::vector<Field> fields = fields_of(level_, id);
        keys.reserve(keys.size() + fields.size());
        for (const Field& field : fields) {
            keys.emplace_back(field.key, [&field](const toml::node& node) { read_field(field, node); });
        }
        read_keys(table, keys);
        for (const Field& field : fields) {
            if (field.required) {
                require_key(table, field.key);
            }
        }
    }

    template <class Entry>
    Keys::value_type list(Section section, std::vector<Entry>& entries) {
        return {table_name(section), [this, section, &entries](const toml::node& node) {
                    each_table(node, [&](const toml::node& table) {
                        entries.emplace_back().line = table.source().begin.line;
                        read_entry(table, {section, entries.size() - 1});
                    });
                }};
    }

    void read_objects(const toml::node& table) {
        each_key(table, [this](std::string_view name, const toml::node& node) {
            const EntryId id{Section::Object, level_.objects.size()};
            objects_.add(level_.objects.emplace_back(SourceObject{std::string(name)}).name, id.index);
            if (name.empty()) {
                throw BadValue("is no name; give it one");
            }
            node.is_table() ? read_entry(node, id) : read_field(fields_of(level_, id).front(), node);
        });
    }

    void read_terrain(const toml::node& table) {
        SourceTerrain& terrain = level_.terrain.emplace();
        const auto read_layer = [&](const toml::node& layer) {
            terrain.layers.emplace_back().line = layer.source().begin.line;
            read_entry(layer, {Section::Layer, terrain.layers.size() - 1});
            check(terrain.layers.size() != Ground::most_layers + 1, layer.source().begin.line,
                  fmt::format("a terrain has {} layers at most; remove one", Ground::most_layers));
        };
        read_entry(table, {Section::Terrain},
                   {{"layer", [&](const toml::node& node) { each_table(node, read_layer); }}});
        check_box(terrain.position, terrain.size, table.source().begin.line);
    }

    void check_box(const glm::vec3& position, const glm::vec3& size, std::size_t line) {
        const Box box = standing_box(position, size);
        check(diagnostics_.failed() || glm::all(glm::lessThan(box.min, box.max)), line,
              "its size is too small for a place so far from the origin; make it larger");
    }

    void read_emitter(const toml::node& table) {
        SourceEmitter emitter;
        if (const toml::node* like = table.as_table()->get("like"); like != nullptr && like->is_string()) {
            NamedReference earlier{to_text(value_of(*like)), like->source().begin.line};
            emitters_.find(earlier, diagnostics_);
            if (earlier.entry) {
                emitter.settings = level_.emitters[*earlier.entry].settings;
                emitter.texture = level_.emitters[*earlier.entry].texture;
            }
        }
        emitter.line = table.source().begin.line;
        const EntryId id{Section::Emitter, level_.emitters.size()};
        level_.emitters.push_back(std::move(emitter));
        read_entry(table, id);
        emitters_.add(level_.emitters.back().name, id.index);
    }

    void join_placements() {
        Names placements("placement");
        for (std::size_t index = 0; index < level_.placements.size(); ++index) {
            SourcePlacement& placement = level_.placements[index];
            objects_.find(placement.object, diagnostics_);
            placements.add(placement.name, index);
            check(placement.scale.x != 0.0F && placement.scale.y != 0.0F && placement.scale.z != 0.0F, placement.line,
                  "a scale of 0 leaves nothing of it; give another");
        }
        for (SourceEmitter& emitter : level_.emitters) {
            placements.find(emitter.on, diagnostics_);
            check(emitter.on.text.empty() || !emitter.on_ground, emitter.line,
                  "it has both 'on' and 'on_ground'; leave out one");
            check(emitter.tag.text.empty() ||
                      (emitter.on.entry ? !level_.placements[*emitter.on.entry].object.text.empty()
                                        : !emitter.on.text.empty()),
                  emitter.tag.line, "a 'tag' needs 'on', with the name of a placement that has an object");
        }
    }

    void join_rooms() {
        Names rooms("room");
        for (std::size_t index = 0; index < level_.rooms.size(); ++index) {
            const SourceRoom& room = level_.rooms[index];
            check(rooms.add(room.name, index), room.line, "an earlier room has this name; rename one");
            check_box(room.position, room.size, room.line);
        }
        for (SourcePortal& portal : level_.portals) {
            rooms.find(portal.from, diagnostics_);
            rooms.find(portal.to, diagnostics_);
            check(portal.from.text != portal.to.text, portal.line,
                  "a portal needs two rooms as 'from' and 'to', or one of them and the outside");
        }
    }

    Diagnostics& diagnostics_;
    SourceLevel level_;
    Names objects_{"object in [objects]"};
    Names emitters_{"earlier emitter"};
};

} // namespace

SourceLevel parse_level(std::string_view content, Diagnostics& diagnostics) {
    return LevelReader(diagnostics).read(parse_toml(content, Code::Level, diagnostics));
}

} // namespace kiln::pipeline
