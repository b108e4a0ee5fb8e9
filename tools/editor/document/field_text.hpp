#pragma once

#include <string>

#include "level/fields.hpp"

namespace kiln::editing {

/// The field's value as a level file has it, in the shortest form that reads back as the same.
[[nodiscard]] std::string to_text(const pipeline::Field& field);
[[nodiscard]] std::string to_text(const pipeline::SourceProperty& property);

/// Parses what a user typed as a property. If it is not a TOML value, it is taken as plain text.
[[nodiscard]] pipeline::SourceProperty to_property(const std::string& name, const std::string& typed);
/// Returns the text that `to_property` would parse as this property.
[[nodiscard]] std::string to_typed(const pipeline::SourceProperty& property);

/// Returns whether two fields with the same key have the same value.
[[nodiscard]] bool have_same_value(const pipeline::Field& one, const pipeline::Field& other);

/// Returns the nearest sRGB byte to a linear value.
[[nodiscard]] std::uint32_t to_srgb_byte(float linear);

} // namespace kiln::editing
