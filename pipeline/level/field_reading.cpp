#include "level/field_reading.hpp"

#include <algorithm>
#include <charconv>

#include "base/portable_math.hpp"

namespace kiln::pipeline {
namespace {

/// A single number is a list of one. Empty unless all are within the field's range.
std::vector<double> numbers_of(const Field& field, const toml::node& node) {
    const SettingValue value = value_of(node);
    const auto* one = std::get_if<double>(&value);
    const auto* list = std::get_if<std::vector<double>>(&value);
    std::vector<double> numbers = one != nullptr ? std::vector{*one} : list != nullptr ? *list : std::vector<double>();
    const bool within = std::all_of(numbers.begin(), numbers.end(),
                                    [&field](double number) { return number >= field.least && number <= field.most; });
    return within ? numbers : std::vector<double>();
}

[[noreturn]] void refuse(const Field& field, std::string_view shape) {
    throw BadValue(fmt::format("must be {}, with numbers from {} to {}", shape, field.least, field.most));
}

glm::vec4 to_color(const Field& field, const toml::node& node, bool with_opacity) {
    const std::string text = node.value_or(std::string());
    std::uint32_t bits = 0;
    if (text.starts_with('#') && (text.size() == 7 || (with_opacity && text.size() == 9)) &&
        std::from_chars(text.data() + 1, text.data() + text.size(), bits, 16).ptr == text.data() + text.size()) {
        bits = text.size() == 7 ? bits << 8U | 255U : bits;
        return {portable::from_srgb(bits >> 24U), portable::from_srgb(bits >> 16U & 255U),
                portable::from_srgb(bits >> 8U & 255U), static_cast<float>(bits & 255U) / 255};
    }
    const std::vector<double> numbers = numbers_of(field, node);
    if (numbers.size() != 3 && (!with_opacity || numbers.size() != 4)) {
        refuse(field, with_opacity ? "\"#rrggbbaa\" or [red, green, blue, opacity], or a list of such"
                                   : "\"#rrggbb\" or [red, green, blue]");
    }
    return {numbers[0], numbers[1], numbers[2], numbers.size() == 4 ? numbers[3] : 1.0};
}

struct Reader {
    const Field& field;
    const toml::node& node;

    void operator()(bool* member) const { *member = to_bool(value_of(node)); }
    void operator()(float* member) const {
        *member = static_cast<float>(to_number(value_of(node), field.least, field.most));
    }
    void operator()(std::uint32_t* member) const {
        *member = static_cast<std::uint32_t>(
            to_integer(value_of(node), static_cast<std::int64_t>(field.least), static_cast<std::int64_t>(field.most)));
    }
    void operator()(std::string* member) const {
        *member = to_text(value_of(node));
        if (field.required && member->empty()) {
            throw BadValue("must not be empty");
        }
    }
    void operator()(NamedReference* member) const {
        member->line = node.source().begin.line;
        (*this)(&member->text);
    }
    void operator()(const Choice& choice) const {
        *choice.value = static_cast<std::uint8_t>(to_choice(value_of(node), choice.names));
    }

    void operator()(glm::vec2* member) const {
        const std::vector<double> numbers = numbers_of(field, node);
        if (field.form == Form::Range ? numbers.empty() || numbers.size() > 2 || numbers.front() > numbers.back()
                                      : numbers.size() != 2) {
            refuse(field, field.form == Form::Range ? "one number or [least, most]" : "[width, height]");
        }
        *member = {numbers.front(), numbers.back()};
    }

    void operator()(glm::vec3* member) const {
        const std::vector<double> numbers = numbers_of(field, node);
        if (field.form == Form::Color) {
            *member = to_color(field, node, false);
        } else if (numbers.size() == 3) {
            *member = {numbers[0], numbers[1], numbers[2]};
        } else if (numbers.size() == 1 && field.form != Form::Plain) {
            *member = field.form == Form::Rotation ? glm::dvec3(0.0, numbers[0], 0.0) : glm::dvec3(numbers[0]);
        } else {
            refuse(field, field.form == Form::Plain ? "[x, y, z]" : "one number or [x, y, z]");
        }
    }

    void operator()(std::vector<float>* member) const {
        const std::vector<double> numbers = numbers_of(field, node);
        if (numbers.empty() || numbers.size() > EmitterSettings::most_keys) {
            refuse(field, fmt::format("one number or a list of up to {}", EmitterSettings::most_keys));
        }
        member->assign(numbers.begin(), numbers.end());
    }

    void operator()(std::vector<glm::vec4>* member) const {
        const toml::array* list = node.as_array();
        if (list == nullptr || list->empty() || list->front().is_number()) {
            *member = {to_color(field, node, true)};
            return;
        }
        if (list->size() > EmitterSettings::most_keys) {
            throw BadValue(fmt::format("may have {} colours at most", EmitterSettings::most_keys));
        }
        member->resize(list->size());
        std::transform(list->begin(), list->end(), member->begin(),
                       [this](const toml::node& one) { return to_color(field, one, true); });
    }

    void operator()(std::vector<Burst>* member) const {
        const toml::array* list = node.as_array();
        member->resize(list != nullptr ? list->size() : 1);
        for (std::size_t index = 0; index < member->size(); ++index) {
            const std::vector<double> numbers =
                list != nullptr ? numbers_of(field, (*list)[index]) : std::vector<double>();
            if (numbers.size() != 2 || numbers[1] != std::floor(numbers[1])) {
                refuse(field, "a list of [seconds, count], as in [[0, 50]]");
            }
            (*member)[index] = {static_cast<float>(numbers[0]), static_cast<std::uint32_t>(numbers[1])};
        }
    }

    void operator()(std::vector<SourceProperty>* member) const {
        if (!node.is_table()) {
            throw BadValue("must be a table, as in { key = value }");
        }
        for (const auto& [key, value] : *node.as_table()) {
            try {
                member->push_back(to_property(key.str(), value_of(value)));
            } catch (const BadValue& bad) {
                throw BadValue(fmt::format("has '{}', which {}", key.str(), bad.what()));
            }
        }
    }
};

} // namespace

void read_field(const Field& field, const toml::node& node) {
    std::visit(Reader{field, node}, field.member);
}

} // namespace kiln::pipeline
