#include "import/fbx/document.hpp"

namespace kiln::pipeline::fbx {
namespace {

/// A property is its name, its type, in FBX 7 a second type, its flags, and then its values.
std::size_t flags_place(Record property) {
    return property.name() == "P" ? 3 : 2;
}

} // namespace

Record Properties::list_of(Record owner) {
    for (const Record child : owner) {
        if (child.name() == "Properties70" || child.name() == "Properties60") {
            return child;
        }
    }
    return {};
}

std::span<const Value> Properties::values_of(Record property) {
    return property.values().subspan(std::min(property.values().size(), flags_place(property) + 1));
}

std::span<const Value> Properties::find_in(Record list, std::string_view name) {
    std::span<const Value> found;
    // Where a name is there twice, the later one holds.
    for (const Record property : list) {
        found = property.text() == name ? values_of(property) : found;
    }
    return found;
}

std::span<const Value> Properties::find(std::string_view name) const {
    const std::span<const Value> own = find_in(own_, name);
    return own.empty() ? find_in(template_, name) : own;
}

double Properties::real(std::string_view name, double fallback) const {
    const std::span<const Value> values = find(name);
    return values.empty() ? fallback : values[0].real();
}

std::int64_t Properties::integer(std::string_view name, std::int64_t fallback) const {
    const std::span<const Value> values = find(name);
    return values.empty() ? fallback : values[0].integer();
}

glm::dvec3 Properties::vector(std::string_view name, const glm::dvec3& fallback) const {
    const std::span<const Value> values = find(name);
    if (values.size() >= 3) {
        return {values[0].real(), values[1].real(), values[2].real()};
    }
    return values.empty() ? fallback : glm::dvec3(values[0].real());
}

std::string_view Properties::text(std::string_view name) const {
    const std::span<const Value> values = find(name);
    return !values.empty() && values[0].is_text() ? values[0].bytes : "";
}

std::vector<Record> Properties::of_user() const {
    std::vector<Record> properties;
    for (const Record property : own_) {
        if (property.text(flags_place(property)).find('U') != std::string_view::npos) {
            properties.push_back(property);
        }
    }
    return properties;
}

} // namespace kiln::pipeline::fbx
