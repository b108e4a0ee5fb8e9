#pragma once

#include <string>

#include "level/fields.hpp"

namespace kiln::editing {

/// The field's value as a level file has it, in the shortest form that reads back as the same.
[[nodiscard]] std::string to_text(const pipeline::Field& field);
[[nodiscard]] std::string to_text(const pipeline::SourceProperty& property);

/// From what a user typed: a value as a level file has it if it is one, and else that text.
[[nodiscard]] pipeline::SourceProperty to_property(const std::string& name, const std::string& typed);
/// What to type for it.
[[nodiscard]] std::string to_typed(const pipeline::SourceProperty& property);

/// Of two fields with the same key.
[[nodiscard]] bool have_same_value(const pipeline::Field& one, const pipeline::Field& other);

/// The nearest byte in sRGB.
[[nodiscard]] std::uint32_t to_srgb_byte(float linear);

} // namespace kiln::editing
