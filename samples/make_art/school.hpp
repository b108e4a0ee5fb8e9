#pragma once

#include <map>
#include <string>

namespace kiln::art {

/// A chair, a desk and a room, with their materials: the files' content by their names.
[[nodiscard]] std::map<std::string, std::string> school_files();

} // namespace kiln::art
