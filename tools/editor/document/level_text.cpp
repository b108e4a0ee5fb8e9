#include "editor/document/level_text.hpp"

#include <algorithm>

#include "base/unique_names.hpp"
#include "editor/document/field_text.hpp"
#include "editor/document/property_changes.hpp"

namespace kiln::editing {
namespace {

using pipeline::Field;
using Properties = PropertyChanges::Properties;

/// The fields of an entry that has no keys.
std::vector<Field> usual_fields(Section section) {
    static SourceLevel usual{.objects = {{}},
                             .placements = {{}},
                             .lights = {{}},
                             .rooms = {{}},
                             .portals = {{}},
                             .emitters = {{}},
                             .terrain = pipeline::SourceTerrain{.layers = {{}}},
                             .camera = Viewpoint()};
    return fields_of(usual, {section});
}

Members unusual_members(SourceLevel& level, EntryId id) {
    const std::vector<Field> usual = usual_fields(id.section);
    const std::vector<Field> fields = fields_of(level, id);
    Members members;
    for (std::size_t index = 0; index < fields.size(); ++index) {
        if (fields[index].required || fields[index].key == "position" ||
            !have_same_value(fields[index], usual[index])) {
            members.emplace_back(fields[index].key, to_text(fields[index]));
        }
    }
    return members;
}

/// One with nothing but its model is just that.
std::string object_text(SourceLevel& level, EntryId id) {
    const Members members = unusual_members(level, id);
    return members.size() == 1 ? members.front().second : inline_table(members);
}

Path table_path(Section section) {
    if (section == Section::Layer) {
        return {"terrain", "layer"};
    }
    return section == Section::Top ? Path() : Path{std::string(table_name(section))};
}

} // namespace

Path LevelText::path_of(EntryId id) const {
    const Path table = table_path(id.section);
    return id.section == Section::Object ? table / level_.objects[id.index].name
           : is_list(id.section)         ? table / id.index
                                         : table;
}

void LevelText::change_properties(const Path& entry, const Field& was, const Field& now) {
    const Properties& old = *std::get<Properties*>(was.member);
    const Properties& wanted = *std::get<Properties*>(now.member);
    pipeline::UniqueNames names;
    for (const pipeline::SourceProperty& property : wanted) {
        if (!names.reserve(property.name)) {
            fail(pipeline::Code::Level, "two properties are named '{}'; rename one", property.name);
        }
    }
    const Path path = entry / std::string(now.key);
    if (wanted.empty() || !text_.has(path)) {
        wanted.empty() ? text_.erase(path) : text_.set(entry, std::string(now.key), to_text(now));
        return;
    }
    const PropertyChanges changes(old, wanted);
    for (const pipeline::SourceProperty& property : changes.set) {
        text_.set(path, property.name, to_text(property));
    }
    for (const std::string& name : changes.removed) {
        text_.erase(path / name);
    }
}

void LevelText::change_entry(SourceLevel& draft, EntryId id) {
    const bool is_new = id.index >= count_of(level_, id.section);
    const std::vector<Field> before = is_new ? usual_fields(id.section) : fields_of(level_, id);
    const std::vector<Field> fields = fields_of(draft, id);
    // It is then to stay as it is, so what it took from the other is written out.
    const bool is_unlinked = id.section == Section::Emitter && draft.emitters[id.index].like.text.empty() &&
                             !level_.emitters[id.index].like.text.empty();
    for (std::size_t index = 0; index < fields.size(); ++index) {
        const Field& field = fields[index];
        const std::string key(field.key);
        if (have_same_value(field, before[index]) && !(is_new && field.required) &&
            (!is_unlinked || text_.has(path_of(id) / key) || have_same_value(field, usual_fields(id.section)[index]))) {
            continue;
        }
        const Path path = path_of(id);
        const std::string value = to_text(field);
        if (id.section == Section::Object && !text_.has(path / "model")) {
            text_.set(table_path(id.section), level_.objects[id.index].name, object_text(draft, id));
            return;
        }
        if (std::holds_alternative<Properties*>(field.member)) {
            change_properties(path, before[index], field);
        } else {
            // With no key, it would have the other's again.
            const bool may_inherit =
                id.section == Section::Emitter && key == "texture" && !draft.emitters[id.index].like.text.empty();
            value == toml_string("") && text_.has(path / key) && !may_inherit ? text_.erase(path / key)
                                                                              : text_.set(path, key, value);
        }
    }
}

void LevelText::change(SourceLevel& draft) {
    for (auto number = static_cast<int>(Section::Top); number >= 0; --number) {
        const auto section = static_cast<Section>(number);
        for (std::size_t index = 0; index < count_of(is_list(section) ? level_ : draft, section); ++index) {
            change_entry(draft, {section, index});
        }
    }
    for (std::size_t index = 0; index < level_.objects.size(); ++index) {
        if (std::string& name = level_.objects[index].name; name != draft.objects[index].name) {
            text_.rename(table_path(Section::Object), name, draft.objects[index].name);
            name = draft.objects[index].name;
        }
    }
}

void LevelText::add(SourceLevel& draft, EntryId id, std::optional<std::size_t> after, bool is_copy) {
    if (id.section == Section::Object) {
        text_.set(table_path(id.section), draft.objects[id.index].name, object_text(draft, id));
        return;
    }
    Members members = is_copy ? Members() : unusual_members(draft, id);
    if (is_copy) {
        const EntryId original{id.section, after.value()};
        const std::vector<Field> before = fields_of(level_, original);
        const std::vector<Field> fields = fields_of(draft, id);
        for (std::size_t index = 0; index < fields.size(); ++index) {
            const Path path = path_of(original) / std::string(fields[index].key);
            if (const bool is_same = have_same_value(fields[index], before[index]); !is_same || text_.has(path)) {
                members.emplace_back(fields[index].key,
                                     (is_same ? text_.written(path) : std::nullopt).value_or(to_text(fields[index])));
            }
        }
    }
    text_.insert(table_path(id.section), after, members);
}

void LevelText::remove(EntryId id) {
    text_.erase(path_of(id));
}

} // namespace kiln::editing
