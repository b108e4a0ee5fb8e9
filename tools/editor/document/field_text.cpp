#include "editor/document/field_text.hpp"

#include <algorithm>
#include <cmath>

#include "base/portable_math.hpp"
#include "editor/document/toml_text.hpp"

namespace kiln::editing {
namespace {

using namespace pipeline;

template <class Number>
std::string number_text(Number number) {
    return fmt::format("{}", number == 0 ? 0 : number);
}

template <class Values, class ToText>
std::string list_text(const Values& values, ToText text_of) {
    std::string text;
    for (const auto& value : values) {
        text.append(text.empty() ? "" : ", ").append(text_of(value));
    }
    return fmt::format("[{}]", text);
}

std::string numbers_text(std::span<const float> numbers, bool one_for_all) {
    const bool is_one = one_for_all && std::count(numbers.begin(), numbers.end(), numbers[0]) == std::ssize(numbers);
    return is_one ? number_text(numbers[0]) : list_text(numbers, number_text<float>);
}

std::string color_text(const glm::vec4& color) {
    const std::span<const float> channels(&color[0], color.a == 1.0F ? 3 : 4);
    std::string text = "#";
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
        const float value = channels[channel];
        const auto byte =
            channel < 3 ? to_srgb_byte(value) : static_cast<std::uint32_t>(std::lround(std::min(value, 1.0F) * 255));
        if (value != (channel < 3 ? portable::from_srgb(byte) : static_cast<float>(byte) / 255)) {
            return numbers_text(channels, false);
        }
        text += fmt::format("{:02x}", byte);
    }
    return toml_string(text);
}

struct Writer {
    Form form;

    std::string operator()(const bool* member) const { return *member ? "true" : "false"; }
    std::string operator()(const float* member) const { return number_text(*member); }
    std::string operator()(const std::uint32_t* member) const { return number_text(*member); }
    std::string operator()(const std::string* member) const { return toml_string(*member); }
    std::string operator()(const NamedReference* member) const { return toml_string(member->text); }
    std::string operator()(const Choice& choice) const { return toml_string(choice.names[*choice.value]); }
    std::string operator()(const glm::vec2* member) const { return numbers_text({&member->x, 2}, form == Form::Range); }
    std::string operator()(const glm::vec3* member) const {
        if (form == Form::Rotation && member->x == 0.0F && member->z == 0.0F) {
            return number_text(member->y);
        }
        return form == Form::Color ? color_text({*member, 1.0F}) : numbers_text({&member->x, 3}, form == Form::Scale);
    }
    std::string operator()(const std::vector<float>* member) const {
        return numbers_text(*member, member->size() == 1);
    }
    std::string operator()(const std::vector<glm::vec4>* member) const {
        return member->size() == 1 ? color_text(member->front()) : list_text(*member, color_text);
    }
    std::string operator()(const std::vector<Burst>* member) const {
        return list_text(*member, [](const Burst& burst) { return fmt::format("[{}, {}]", burst.time, burst.count); });
    }
    std::string operator()(const std::vector<SourceProperty>* member) const {
        Members members(member->size());
        std::transform(member->begin(), member->end(), members.begin(),
                       [](const SourceProperty& property) { return std::pair(property.name, to_text(property)); });
        return inline_table(members);
    }
};

} // namespace

std::string to_text(const Field& field) {
    return std::visit(Writer{field.form}, field.member);
}

std::string to_text(const SourceProperty& property) {
    if (property.is_flag) {
        return property.numbers[0] != 0.0 ? "true" : "false";
    }
    return property.numbers.empty()       ? toml_string(property.text)
           : property.numbers.size() == 1 ? number_text(property.numbers[0])
                                          : list_text(property.numbers, number_text<double>);
}

SourceProperty to_property(const std::string& name, const std::string& typed) {
    Diagnostics unsaid("");
    const SourceLevel level = parse_level(fmt::format("properties.value = {}", typed), unsaid);
    SourceProperty property = unsaid.failed() ? SourceProperty{.text = typed} : level.properties[0];
    property.name = name;
    return property;
}

std::string to_typed(const SourceProperty& property) {
    return property.numbers.empty() && to_property(property.name, property.text) == property ? property.text
                                                                                             : to_text(property);
}

bool have_same_value(const Field& one, const Field& other) {
    // Most of a large level is these, which are slow to write.
    if (const auto* const* triple = std::get_if<glm::vec3*>(&one.member)) {
        return **triple == *std::get<glm::vec3*>(other.member);
    }
    return to_text(one) == to_text(other);
}

std::uint32_t to_srgb_byte(float linear) {
    const double value = std::clamp<double>(linear, 0.0, 1.0);
    return static_cast<std::uint32_t>(
        std::lround(255 * (value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055)));
}

} // namespace kiln::editing
