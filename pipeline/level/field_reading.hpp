#pragma once

#include "level/fields.hpp"
#include "settings/table_reader.hpp"

namespace kiln::pipeline {

/// Sets the field's member, or throws BadValue.
void read_field(const Field& field, const toml::node& node);

} // namespace kiln::pipeline
