#pragma once

#include "level/source_level.hpp"

namespace kiln::pipeline {

/// Warns of likely mistakes, such as a portal outside any wall. The level must have been parsed without an error.
void warn_of_likely_mistakes(const SourceLevel& level, Diagnostics& diagnostics);

} // namespace kiln::pipeline
