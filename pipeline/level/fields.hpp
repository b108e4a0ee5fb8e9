#pragma once

// The keys of a level file, for whatever reads, writes or shows them.

#include <span>
#include <utility>
#include <variant>

#include "level/source_level.hpp"

namespace kiln::pipeline {

/// The sections of a level file. Those up to `Layer` can have many entries.
enum class Section : std::uint8_t {
    Object,
    Placement,
    Light,
    Room,
    Portal,
    Emitter,
    Layer,
    Terrain,
    Sun,
    Sky,
    Fog,
    Camera,
    Top
};

struct EntryId {
    Section section = Section::Top;
    std::size_t index = 0;

    friend auto operator<=>(const EntryId&, const EntryId&) = default;
};

struct Choice {
    std::uint8_t* value = nullptr;
    std::span<const std::string_view> names;
};

/// What a pair or a triple stands for.
enum class Form : std::uint8_t {
    Plain,
    /// The least and the most; one number is both.
    Range,
    /// One number is for all axes.
    Scale,
    /// One number is about Y.
    Rotation,
    /// Linear, or as text "#rrggbb" in sRGB.
    Color,
};

/// A key, and the member that it sets.
struct Field {
    std::string_view key;
    std::variant<bool*, float*, std::uint32_t*, std::string*, NamedReference*, Choice, glm::vec2*, glm::vec3*,
                 std::vector<float>*, std::vector<glm::vec4>*, std::vector<Burst>*, std::vector<SourceProperty>*>
        member;
    /// Of each of its numbers.
    double least = -1e6;
    double most = 1e6;
    Form form = Form::Plain;
    bool required = false;
};

/// Returns a section's name as in its heading, such as "terrain.layer". It is empty for the top of the file.
[[nodiscard]] std::string_view table_name(Section section);
[[nodiscard]] inline bool is_list(Section section) {
    return section <= Section::Layer;
}

[[nodiscard]] std::size_t count_of(const SourceLevel& level, Section section);
/// The entry must be there.
[[nodiscard]] std::vector<Field> fields_of(SourceLevel& level, EntryId id);
/// Returns an entry's position and rotation, or null if it has none.
[[nodiscard]] const PlacedEntry* spot_of(const SourceLevel& level, EntryId id);
[[nodiscard]] inline PlacedEntry* spot_of(SourceLevel& level, EntryId id) {
    return const_cast<PlacedEntry*>(spot_of(std::as_const(level), id));
}

} // namespace kiln::pipeline
