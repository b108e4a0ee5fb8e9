#include "import/gltf/value.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace kiln::pipeline::gltf {
namespace {

using Json = nlohmann::json;

void add_properties(const std::string& name, const Json& json, std::size_t depth, std::vector<SourceProperty>& all) {
    // Each level repeats the names above it.
    constexpr std::size_t deepest = 16;
    constexpr std::size_t longest_name = 1024;
    const auto to_number = [](const Json& one) {
        return one.is_boolean() ? static_cast<double>(one.get<bool>()) : one.get<double>();
    };
    const auto is_number = [](const Json& one) { return one.is_number() || one.is_boolean(); };
    if (json.is_string()) {
        all.push_back({.name = name, .text = json.get<std::string>()});
    } else if (is_number(json) || (json.is_array() && std::all_of(json.begin(), json.end(), is_number))) {
        all.push_back({.name = name});
        std::transform(json.begin(), json.end(), std::back_inserter(all.back().numbers), to_number);
    } else if (json.is_structured() && depth < deepest && name.size() < longest_name) {
        for (const auto& item : json.items()) {
            add_properties(depth == 0 && json.is_object() ? item.key() : name + "." + item.key(), item.value(),
                           depth + 1, all);
        }
    }
}

} // namespace

std::string Value::place() const {
    return fmt::format("{}{}{}{}", excerpt(list_), index_ ? fmt::format("[{}]", *index_) : "", key_.empty() ? "" : ".",
                       excerpt(key_));
}

void Value::fail_here(std::string_view fault) const {
    fail(Code::FileMalformed, "the glTF is damaged: {} {}; export it again", list_.empty() ? "the whole" : place(),
         fault);
}

Value Value::operator[](std::string_view key) const {
    Value member = *this;
    (index_ ? member.key_ : member.list_) = key;
    if (json_ != nullptr && !json_->is_object()) {
        fail_here("is not an object");
    }
    if (json_ != nullptr) {
        const auto found = json_->find(key);
        member.json_ = found == json_->end() || found->is_null() ? nullptr : &*found;
    }
    return member;
}

std::vector<std::string_view> Value::keys() const {
    std::vector<std::string_view> names;
    if (json_ != nullptr && json_->is_object()) {
        for (const auto& [key, member] : json_->get_ref<const Json::object_t&>()) {
            names.emplace_back(key);
        }
    }
    return names;
}

std::size_t Value::size() const {
    if (json_ != nullptr && !json_->is_array()) {
        fail_here("is not an array");
    }
    return json_ == nullptr ? 0 : json_->size();
}

Value Value::element(std::size_t index) const {
    Value one = *this;
    one.json_ = index < size() ? &(*json_)[index] : nullptr;
    one.index_ = index_.value_or(index);
    return one;
}

std::vector<Value> Value::elements() const {
    std::vector<Value> all(size());
    for (std::size_t index = 0; index < all.size(); ++index) {
        all[index] = element(index);
    }
    return all;
}

double Value::number(std::optional<double> fallback) const {
    if (json_ == nullptr && !fallback) {
        fail_here("is missing");
    }
    // JSON has no NaN, so exporters write null or a text for one.
    if (json_ != nullptr && !json_->is_number()) {
        fail(Code::NotANumber, "the glTF's {} is not a number; repair it and export again", place());
    }
    return json_ == nullptr ? *fallback : json_->get<double>();
}

std::size_t Value::whole(std::optional<std::size_t> fallback) const {
    constexpr double largest = 0x1p48;
    const double value = number(fallback ? std::optional(static_cast<double>(*fallback)) : std::nullopt);
    if (value < 0 || value > largest || value != std::floor(value)) {
        fail_here(fmt::format("is {}, which is out of range for a count or an index", value));
    }
    return static_cast<std::size_t>(value);
}

std::size_t Value::index_into(const Value& list) const {
    const std::size_t index = whole();
    if (index >= list.size()) {
        fail_here(fmt::format("has an index out of range: it is {}, and {} has {}", index, list.place(), list.size()));
    }
    return index;
}

bool Value::flag(bool fallback) const {
    return json_ == nullptr ? fallback : json_->is_boolean() ? json_->get<bool>() : number() != 0.0;
}

std::string_view Value::text(std::string_view fallback) const {
    if (json_ != nullptr && !json_->is_string()) {
        fail_here("is not text");
    }
    return json_ == nullptr ? fallback : json_->get_ref<const std::string&>();
}

void Value::read(std::span<double> values) const {
    if (json_ != nullptr && size() != values.size()) {
        fail_here(fmt::format("has {} numbers, and needs {}", size(), values.size()));
    }
    for (std::size_t index = 0; index < size(); ++index) {
        values[index] = element(index).number();
    }
}

std::vector<SourceProperty> Value::properties() const {
    std::vector<SourceProperty> all;
    if (json_ != nullptr) {
        add_properties("extras", *json_, 0, all);
    }
    return all;
}

std::vector<std::string_view> Value::extension_names() const {
    std::set<std::string_view> names;
    std::vector<const Json*> waiting = {json_};
    while (!waiting.empty()) {
        const Json& next = *waiting.back();
        waiting.pop_back();
        for (auto member = next.begin(); member != next.end(); ++member) {
            if (next.is_object() && member.key() == "extensions") {
                const std::vector<std::string_view> own = Value(*member).keys();
                names.insert(own.begin(), own.end());
            }
            if (member->is_structured() && !(next.is_object() && member.key() == "extras")) {
                waiting.push_back(&*member);
            }
        }
    }
    return {names.begin(), names.end()};
}

} // namespace kiln::pipeline::gltf
