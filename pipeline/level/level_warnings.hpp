#pragma once

#include "level/source_level.hpp"

namespace kiln::pipeline {

/// Warns of what a level may have, but is hardly what was meant. It must have been read without an error.
void warn_of_likely_mistakes(const SourceLevel& level, Diagnostics& diagnostics);

} // namespace kiln::pipeline
