#include "editor/ui/inspector.hpp"

#include <imgui.h>

#include "base/portable_math.hpp"
#include "base/text.hpp"
#include "editor/document/arranging.hpp"
#include "editor/document/field_text.hpp"
#include "editor/document/property_changes.hpp"
#include "kiln-gl/preview/widgets.hpp"

namespace kiln::tool {
namespace {

constexpr float label_width = 102.0F;

bool edit_text(const char* id, std::string& value) {
    std::string buffer = value + std::string(256, '\0');
    const bool changed = ImGui::InputText(id, buffer.data(), buffer.size());
    value = buffer.substr(0, buffer.find('\0'));
    return changed;
}

bool edit_color(std::span<float> channels) {
    glm::vec4 shown(1.0F);
    for (int channel = 0; channel < std::ssize(channels); ++channel) {
        shown[channel] =
            channel < 3 ? static_cast<float>(editing::to_srgb_byte(channels[channel])) / 255 : channels[channel];
    }
    if (!ImGui::ColorEdit4("##color", &shown.x,
                           ImGuiColorEditFlags_DisplayHex | (channels.size() == 3 ? ImGuiColorEditFlags_NoAlpha : 0))) {
        return false;
    }
    for (int channel = 0; channel < std::ssize(channels); ++channel) {
        const auto byte = static_cast<std::uint32_t>(std::lround(std::clamp(shown[channel], 0.0F, 1.0F) * 255));
        channels[channel] = channel < 3 ? pipeline::portable::from_srgb(byte) : static_cast<float>(byte) / 255;
    }
    return true;
}

/// The list that a key names an entry of.
std::optional<Section> section_named_by(std::string_view key) {
    return key == "object"                ? std::optional(Section::Object)
           : key == "from" || key == "to" ? std::optional(Section::Room)
           : key == "on"                  ? std::optional(Section::Placement)
           : key == "like"                ? std::optional(Section::Emitter)
                                          : std::nullopt;
}

/// Each call shows a member, and returns whether it was changed.
struct Widget {
    const SourceLevel& level;
    const pipeline::Field& field;

    [[nodiscard]] bool numbers(std::span<float> values) const {
        const auto least = static_cast<float>(field.least);
        const auto most = static_cast<float>(field.most);
        const float speed =
            field.form == pipeline::Form::Rotation ? 0.5F : std::clamp(std::abs(values[0]) / 200, 0.01F, 0.25F);
        const std::vector<float> before(values.begin(), values.end());
        const bool changed =
            ImGui::DragScalarN("##numbers", ImGuiDataType_Float, values.data(), static_cast<int>(values.size()), speed,
                               &least, &most, "%.7g", ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat);
        // Only what is dragged is rounded: not what is typed, nor the numbers beside it.
        for (std::size_t index = 0; ImGui::IsMouseDown(0) && index < values.size(); ++index) {
            if (values[index] != before[index]) {
                values[index] = std::clamp(editing::snapped(values[index]), least, most);
            }
        }
        return changed;
    }

    /// A line for each entry, and buttons for more and fewer.
    template <class Entry, class Edit>
    bool rows(std::vector<Entry>& entries, std::size_t least, std::size_t most, Entry more, Edit edit) const {
        bool changed = false;
        ImGui::BeginGroup();
        for (std::size_t index = 0; index < entries.size(); ++index) {
            ImGui::PushID(static_cast<int>(index));
            if (entries.size() > least && ImGui::SmallButton("-")) {
                entries.erase(entries.begin() + static_cast<std::ptrdiff_t>(index));
                changed = true;
            } else {
                entries.size() > least ? ImGui::SameLine() : void();
                changed |= edit(entries[index]);
            }
            ImGui::PopID();
        }
        if (entries.size() < most && ImGui::SmallButton("+")) {
            entries.push_back(std::move(more));
            changed = true;
        }
        ImGui::EndGroup();
        return changed;
    }

    bool operator()(bool* member) const { return ImGui::Checkbox("##flag", member); }
    bool operator()(float* member) const { return numbers({member, 1}); }
    bool operator()(std::uint32_t* member) const { return ImGui::InputScalar("##count", ImGuiDataType_U32, member); }
    bool operator()(std::string* member) const { return edit_text("##text", *member); }
    bool operator()(glm::vec2* member) const { return numbers({&member->x, 2}); }
    bool operator()(glm::vec3* member) const {
        return field.form == pipeline::Form::Color ? edit_color({&member->x, 3}) : numbers({&member->x, 3});
    }

    /// A list that drops down, of those names that are not empty.
    static std::optional<std::size_t> choose(std::string_view chosen, std::size_t count,
                                             const std::function<std::string(std::size_t)>& name_of) {
        std::optional<std::size_t> clicked;
        if (ImGui::BeginCombo("##choice", pipeline::printable(chosen).c_str())) {
            for (std::size_t index = 0; index < count; ++index) {
                const std::string name = name_of(index);
                ImGui::PushID(static_cast<int>(index));
                clicked = !name.empty() && choice(name, name == chosen) ? index : clicked;
                ImGui::PopID();
            }
            ImGui::EndCombo();
        }
        return clicked;
    }

    bool operator()(pipeline::NamedReference* member) const {
        const std::optional<Section> section = section_named_by(field.key);
        if (!section) {
            return edit_text("##text", member->text);
        }
        const std::string none = section == Section::Room ? "(outside)" : "(none)";
        const auto name_of = [&](std::size_t line) {
            return line == 0 ? none : editing::name_of(level, {*section, line - 1});
        };
        const auto line = choose(member->text.empty() ? none : member->text, count_of(level, *section) + 1, name_of);
        if (line) {
            *member = {*line == 0 ? "" : name_of(*line)};
            member->entry = *line == 0 || section == Section::Emitter ? std::nullopt : std::optional(*line - 1);
        }
        return line.has_value();
    }

    bool operator()(const pipeline::Choice& member) const {
        const auto line = choose(member.names[*member.value], member.names.size(),
                                 [&member](std::size_t index) { return std::string(member.names[index]); });
        *member.value = static_cast<std::uint8_t>(line.value_or(*member.value));
        return line.has_value();
    }

    bool operator()(std::vector<float>* member) const {
        return rows(*member, 1, EmitterSettings::most_keys, member->back(),
                    [this](float& size) { return numbers({&size, 1}); });
    }

    bool operator()(std::vector<glm::vec4>* member) const {
        return rows(*member, 1, EmitterSettings::most_keys, member->back(),
                    [](glm::vec4& color) { return edit_color({&color.x, 4}); });
    }

    bool operator()(std::vector<Burst>* member) const {
        return rows(*member, 0, SIZE_MAX, Burst{0.0F, 20}, [this](Burst& burst) {
            glm::vec2 pair(burst.time, burst.count);
            const bool changed = numbers({&pair.x, 2});
            burst = {pair.x, static_cast<std::uint32_t>(std::lround(pair.y))};
            return changed;
        });
    }

    bool operator()(std::vector<pipeline::SourceProperty>* member) const {
        pipeline::UniqueNames names;
        std::for_each(member->begin(), member->end(),
                      [&names](const pipeline::SourceProperty& one) { names.reserve(one.name); });
        return rows(*member, 0, SIZE_MAX, pipeline::SourceProperty{names.claim("key")},
                    [](pipeline::SourceProperty& property) {
                        ImGui::SetNextItemWidth(scaled(70.0F));
                        const bool renamed = edit_text("##key", property.name);
                        ImGui::SameLine();
                        std::string value = editing::to_typed(property);
                        if (!edit_text("##value", value)) {
                            return renamed;
                        }
                        property = editing::to_property(property.name, value);
                        return true;
                    });
    }
};

/// Gives `other` what has changed from `before` to `after`, and leaves the rest of it.
template <class Value>
void carry_over(const Value& before, const Value& after, Value& other) {
    if constexpr (std::is_same_v<Value, glm::vec2> || std::is_same_v<Value, glm::vec3>) {
        other = glm::mix(other, after, glm::notEqual(before, after));
    } else if constexpr (std::is_same_v<Value, std::vector<pipeline::SourceProperty>>) {
        editing::PropertyChanges(before, after).apply_to(other);
    } else {
        other = after;
    }
}

/// Shows a field, and takes a change to it to the same field of others. Returns whether there was one.
bool edit_field(const SourceLevel& level, const pipeline::Field& field,
                const std::function<std::vector<pipeline::Field>()>& others) {
    return std::visit(
        [&]<class Member>(const Member& member) {
            const auto value_of = [](const Member& own) -> auto& {
                if constexpr (std::is_same_v<Member, pipeline::Choice>) {
                    return *own.value;
                } else {
                    return *own;
                }
            };
            // As a copy, since the widget changes the member.
            const std::tuple before(value_of(member));
            const bool changed = Widget{level, field}(member);
            for (const pipeline::Field& other : changed ? others() : std::vector<pipeline::Field>()) {
                auto& value = value_of(std::get<Member>(other.member));
                field.form == pipeline::Form::Color ? void(value = value_of(member))
                                                    : carry_over(std::get<0>(before), value_of(member), value);
            }
            return changed;
        },
        field.member);
}

void show_inherited(const SourceLevel& level, const pipeline::SourcePlacement& placement) {
    if (placement.object.entry && !level.objects[*placement.object.entry].properties.empty()) {
        ImGui::TextDisabled("From its object:");
        for (const pipeline::SourceProperty& property : level.objects[*placement.object.entry].properties) {
            text(pipeline::printable(fmt::format("  {} = {}", property.name, editing::to_text(property))));
        }
    }
}

} // namespace

std::string title_of(const SourceLevel& level, EntryId id) {
    constexpr auto kinds =
        std::to_array<std::string_view>({"Object", "Marker", "Light", "Room", "Portal", "Emitter", "Terrain layer",
                                         "Terrain", "Sun", "Sky", "Fog", "Camera", "Level"});
    const std::string_view object =
        id.section == Section::Placement ? std::string_view(level.placements[id.index].object.text) : "";
    const std::string name = editing::name_of(level, id);
    return fmt::format("{} {}", object.empty() ? kinds[static_cast<std::size_t>(id.section)] : object,
                       id.section == Section::Layer ? std::to_string(id.index + 1) : name);
}

void show_inspector(EditorState& state) {
    const EntryId id = *state.selection.begin();
    // So that what is being typed for one entry never goes into the next.
    ImGui::PushID(static_cast<int>(id.index * 16 + static_cast<std::size_t>(id.section)));
    ImGui::PushItemWidth(-1.0F);
    std::vector<pipeline::Field> fields = fields_of(state.draft, id);
    const std::size_t own = fields.size();
    if (id.section == Section::Object) {
        fields.push_back({"name", &state.draft.objects[id.index].name});
    }
    for (std::size_t index = 0; index < fields.size(); ++index) {
        const pipeline::Field& field = fields[index];
        ImGui::PushID(static_cast<int>(index));
        ImGui::AlignTextToFramePadding();
        ImGui::TextDisabled("%s", std::string(field.key).c_str());
        ImGui::SameLine(label_width);
        const auto others = [&] {
            std::vector<pipeline::Field> found;
            for (const EntryId other : state.selection) {
                if (other != id && other.section == id.section && index < own && field.key != "name") {
                    found.push_back(fields_of(state.draft, other)[index]);
                }
            }
            return found;
        };
        if (edit_field(state.draft, field, others)) {
            state.drafted(fmt::format("Change {}", field.key));
            if (!ImGui::GetIO().WantTextInput) {
                id.section == Section::Placement&& std::holds_alternative<glm::vec3*>(field.member)
                    ? state.preview().show_moved(state.draft, state.selection)
                    : state.preview().show(state.draft);
            }
        }
        ImGui::PopID();
    }
    if (id.section == Section::Placement) {
        show_inherited(state.draft, state.draft.placements[id.index]);
    }
    ImGui::PopItemWidth();
    ImGui::PopID();
}

} // namespace kiln::tool
