#pragma once

// The second layer: records as objects, with their properties and the connections between them.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "import/fbx/records.hpp"
#include "source/source_material.hpp"

namespace kiln::pipeline::fbx {

/// An object's properties, with those of its kind's template behind them.
class Properties {
public:
    Properties() = default;
    Properties(Record owner, Record template_owner) : own_(list_of(owner)), template_(list_of(template_owner)) {}

    /// Returns a property's values, or none if there is no such property.
    [[nodiscard]] std::span<const Value> find(std::string_view name) const;
    /// Whether the object itself has it, and not only its template.
    [[nodiscard]] bool has_own(std::string_view name) const { return !find_in(own_, name).empty(); }
    [[nodiscard]] double real(std::string_view name, double fallback) const;
    [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t fallback) const;
    /// A single number stands for all three.
    [[nodiscard]] glm::dvec3 vector(std::string_view name, const glm::dvec3& fallback) const;
    [[nodiscard]] std::string_view text(std::string_view name) const;

    /// The record whose children are the object's own properties.
    [[nodiscard]] Record own() const { return own_; }
    /// Returns the properties that the artist added.
    [[nodiscard]] std::vector<Record> of_user() const;
    [[nodiscard]] static std::span<const Value> values_of(Record property);

private:
    [[nodiscard]] static Record list_of(Record owner);
    [[nodiscard]] static std::span<const Value> find_in(Record list, std::string_view name);

    Record own_;
    Record template_;
};

struct Object;

struct Link {
    const Object* object = nullptr;
    /// The parent's property that the child is connected to, if it is to one.
    std::string_view property;
};

struct Object {
    /// Its place among the document's objects.
    std::uint32_t index = 0;
    Record record;
    /// As in "Model" and "LimbNode".
    std::string_view kind;
    std::string_view subtype;
    /// As the file has it, with its class; FBX 6 refers to objects by this.
    std::string_view full_name;
    Properties properties;
    /// In the order of the file's connections.
    std::vector<Link> children;
    std::vector<Link> parents;

    /// An empty subtype stands for any.
    [[nodiscard]] bool is(std::string_view wanted_kind, std::string_view wanted_subtype = "") const {
        return kind == wanted_kind && (wanted_subtype.empty() || subtype == wanted_subtype);
    }
    [[nodiscard]] std::vector<const Object*> children_of(std::string_view wanted_kind,
                                                         std::string_view wanted_subtype = "") const;
    [[nodiscard]] const Object* child(std::string_view wanted_kind, std::string_view wanted_subtype = "") const;
};

/// The programs that give some of the format's fields meanings of their own.
enum class Exporter { Blender, Max, Other };

/// The objects of an FBX file and their connections. It points into the record tree, which must outlive it.
class Document {
public:
    explicit Document(const RecordTree& tree);
    Document(const Document&) = delete;

    [[nodiscard]] const RecordTree& tree() const { return tree_; }
    /// FBX 6, which has meshes inside their models, names for ids, and takes in place of curve objects.
    [[nodiscard]] bool is_old() const { return tree_.version < 7000; }
    [[nodiscard]] Exporter exporter() const { return exporter_; }
    [[nodiscard]] const std::vector<Object>& objects() const { return objects_; }
    [[nodiscard]] const Properties& settings() const { return settings_; }
    /// The objects that a connection ties to one which the file does not have.
    [[nodiscard]] const std::vector<const Object*>& loose_ends() const { return loose_ends_; }
    /// Finds an object by its full name, which only FBX 6 uses to refer to objects.
    [[nodiscard]] const Object* find(std::string_view full_name) const;

    /// Returns the text in UTF-8, with the escapes of ASCII FBX undone.
    [[nodiscard]] std::string to_text(std::string_view raw) const;
    /// Returns an object's name as the artist sees it, without its class.
    [[nodiscard]] std::string name_of(const Object& object) const;
    [[nodiscard]] std::vector<SourceProperty> user_properties(const Object& object) const;

private:
    void read_objects();
    void read_connections();
    [[nodiscard]] Object* find(const Value& id);

    const RecordTree& tree_;
    Exporter exporter_;
    Properties settings_;
    std::vector<Object> objects_;
    std::vector<const Object*> loose_ends_;
    std::unordered_map<std::int64_t, std::uint32_t> by_id_;
    std::unordered_map<std::string_view, std::uint32_t> by_name_;
};

} // namespace kiln::pipeline::fbx
