#pragma once

// Small files in the rarer formats, for tests and as fuzz seeds.

#include <string>

namespace kiln::test {

/// A square of side 4 with a hole of side 1, skinned to a joint that jumps by 3 along X at half a second.
[[nodiscard]] std::string busy_collada();
/// A triangle of area 3. `form` is the word in the header's format line.
[[nodiscard]] std::string small_ply(const std::string& form);

/// A DDS of 4 by 4 texels with a four-letter code, or of 2 by 2 BGRA texels if that is empty.
[[nodiscard]] std::string small_dds(const std::string& code, const std::string& data);
/// Images of 2 by 2: red and green, then blue and white.
[[nodiscard]] std::string four_color_psd(bool run_length_coded);
[[nodiscard]] std::string four_color_tiff(short orientation = 1);

} // namespace kiln::test
