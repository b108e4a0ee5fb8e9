#include "import/fbx/document.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "base/text.hpp"

namespace kiln::pipeline::fbx {
namespace {

using namespace std::string_view_literals;

std::string replace_all(std::string_view text, std::string_view old, char with) {
    std::string result;
    for (std::size_t at = text.find(old); at != std::string_view::npos; at = text.find(old)) {
        result.append(text.substr(0, at)).push_back(with);
        text.remove_prefix(at + old.size());
    }
    return result.append(text);
}

/// Autodesk's programs write a character that they think unsafe in a name as FBXASC and three decimal digits.
std::string without_ascii_codes(std::string_view name) {
    constexpr std::string_view marker = "FBXASC";
    constexpr std::size_t digits = 3;
    std::string result;
    while (!name.empty()) {
        const std::string_view number = name.starts_with(marker) ? name.substr(marker.size(), digits) : "";
        std::uint8_t code = 0;
        const bool coded =
            number.size() == digits &&
            std::from_chars(number.data(), number.data() + number.size(), code).ptr == number.data() + digits &&
            code != 0;
        result += coded ? static_cast<char>(code) : name[0];
        name.remove_prefix(coded ? marker.size() + digits : 1);
    }
    return result;
}

Exporter exporter_of(Record header) {
    if (header["Creator"].text().starts_with("Blender (stable")) {
        return Exporter::Blender;
    }
    return Properties(header["SceneInfo"], {}).text("Original|ApplicationName") == "3ds Max" ? Exporter::Max
                                                                                             : Exporter::Other;
}

} // namespace

std::vector<const Object*> Object::children_of(std::string_view wanted_kind, std::string_view wanted_subtype) const {
    std::vector<const Object*> found;
    for (const Link& link : children) {
        if (link.object->is(wanted_kind, wanted_subtype)) {
            found.push_back(link.object);
        }
    }
    return found;
}

const Object* Object::child(std::string_view wanted_kind, std::string_view wanted_subtype) const {
    const auto found = std::find_if(children.begin(), children.end(),
                                    [&](const Link& link) { return link.object->is(wanted_kind, wanted_subtype); });
    return found == children.end() ? nullptr : found->object;
}

Document::Document(const RecordTree& tree) : tree_(tree), exporter_(exporter_of(tree.root()["FBXHeaderExtension"])) {
    const Record settings = tree.root()["GlobalSettings"];
    settings_ = {settings ? settings : tree.root()["Objects"]["GlobalSettings"], {}};
    read_objects();
    read_connections();
}

void Document::read_objects() {
    std::map<std::string_view, Record> templates;
    for (const Record definition : tree_.root()["Definitions"]) {
        templates.emplace(definition.text(), definition["PropertyTemplate"]);
    }
    const std::size_t name_place = is_old() ? 0 : 1;
    for (const Record record : tree_.root()["Objects"]) {
        const auto index = static_cast<std::uint32_t>(objects_.size());
        const auto kind_template = templates.find(record.name());
        const Object& object = objects_.emplace_back(
            Object{index, record, record.name(), record.text(name_place + 1), record.text(name_place),
                   Properties(record, kind_template == templates.end() ? Record() : kind_template->second)});
        if (is_old()) {
            by_name_.emplace(object.full_name, index);
        } else if (record.integer() != 0) {
            by_id_.emplace(record.integer(), index);
        }
    }
}

const Object* Document::find(std::string_view full_name) const {
    const auto found = by_name_.find(full_name);
    return found == by_name_.end() ? nullptr : &objects_[found->second];
}

Object* Document::find(const Value& id) {
    if (is_old()) {
        const Object* named = id.is_text() ? find(id.bytes) : nullptr;
        return named == nullptr ? nullptr : &objects_[named->index];
    }
    const auto found = by_id_.find(id.integer());
    return found == by_id_.end() ? nullptr : &objects_[found->second];
}

/// The scene's root is no object, so what is connected to it has no parent.
void Document::read_connections() {
    for (const Record connection : tree_.root()["Connections"]) {
        const std::span<const Value> values = connection.values();
        const bool from_object = values.size() >= 3 && (connection.text() == "OO" || connection.text() == "OP");
        Object* child = from_object ? find(values[1]) : nullptr;
        Object* parent = from_object ? find(values[2]) : nullptr;
        if (child != nullptr && parent != nullptr) {
            parent->children.push_back({child, connection.text(3)});
            child->parents.push_back({parent, connection.text(3)});
        } else if (parent != nullptr && (is_old() || values[1].integer() != 0)) {
            loose_ends_.push_back(parent);
        } else if (child != nullptr && !is_old() && values[2].integer() != 0) {
            loose_ends_.push_back(child);
        }
    }
}

std::string Document::to_text(std::string_view raw) const {
    if (tree_.binary) {
        return to_utf8(raw.substr(0, raw.find('\0')));
    }
    return to_utf8(replace_all(replace_all(replace_all(raw, "&quot;", '"'), "&cr;", '\r'), "&lf;", '\n'));
}

std::string Document::name_of(const Object& object) const {
    std::string_view name = object.full_name;
    if (const std::size_t end = name.find("\0\1"sv); end != std::string_view::npos) {
        name = name.substr(0, end);
    } else if (const std::size_t start = name.find("::"); start != std::string_view::npos) {
        name = name.substr(start + 2);
    }
    return to_text(without_ascii_codes(name));
}

std::vector<SourceProperty> Document::user_properties(const Object& object) const {
    std::vector<SourceProperty> properties;
    for (const Record record : object.properties.of_user()) {
        SourceProperty& property =
            properties.emplace_back(SourceProperty{.name = to_text(without_ascii_codes(record.text()))});
        std::span<const Value> values = Properties::values_of(record);
        // A single number may be followed by its range, or by the names of its choices.
        const std::string type = fold(record.text(1));
        const bool several = type.starts_with("vector") || type.starts_with("color") || type.starts_with("lcl");
        for (const Value& value : values.first(several ? values.size() : std::min<std::size_t>(values.size(), 1))) {
            if (value.is_text()) {
                property.text = to_text(value.bytes);
            } else {
                property.numbers.push_back(value.real());
            }
        }
    }
    return properties;
}

} // namespace kiln::pipeline::fbx
