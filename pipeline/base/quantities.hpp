#pragma once

// Numbers with their units, for people to read.

#include <cstdint>
#include <string>
#include <string_view>

namespace kiln::pipeline {

/// Returns text such as "1 mesh" or "2 meshes".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);
/// Returns text such as "1,234".
[[nodiscard]] std::string grouped(std::uint64_t number);
/// Returns text such as "1,234 triangles".
[[nodiscard]] std::string triangles_text(std::uint64_t count);
/// Returns text such as "1.5 kB" or "20.0 MB".
[[nodiscard]] std::string readable_size(std::uint64_t bytes);
/// Returns text such as "0.42 mm" or "1.30 m".
[[nodiscard]] std::string readable_length(float metres);

} // namespace kiln::pipeline
